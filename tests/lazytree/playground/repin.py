"""After a version and its URL have changed in pins.json, running this file writes the hashes."""

import json

from attrs import asdict, evolve

from lazytree.playground.site import PINS, downloaded, fingerprint, pins


def repinned(pin):
    archive = downloaded(pin.url)
    contents = pin.unpacked(archive)
    files = {name: fingerprint(contents[name]) for name in pin.files}
    return evolve(pin, integrity=fingerprint(archive)["integrity"], files=files)


if __name__ == "__main__":
    fields = [asdict(repinned(pin)) for pin in pins()]
    PINS.write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")
