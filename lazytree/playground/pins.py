"""The packages of other people that the site loads, each pinned by its version and its hashes."""

import json
import os
import tarfile
from base64 import b64encode
from contextlib import suppress
from hashlib import sha512
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import Literal, TypedDict
from urllib.request import urlopen

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.storage.files import make_folder, write_atomically

PINS = Path(__file__).with_name("pins.json")
CDN = "https://cdn.jsdelivr.net/npm"
PATIENCE = 30
"""The seconds that a registry may stay silent."""


class Fingerprint(TypedDict):
    size: int
    integrity: str


@frozen
class Pin:
    """A tarball from npm or a wheel from PyPI, and those of its `files` that the page loads."""

    name: str
    version: str
    licence: str
    role: Literal["editor", "runtime", "wheel"]
    url: str
    integrity: str
    files: dict[str, Fingerprint]

    def public_address(self, file: str) -> str:
        return self.url if self.role == "wheel" else f"{CDN}/{self.name}@{self.version}/{file}"

    def local_address(self, file: str) -> str:
        return f"./third-party/{self.name.lstrip('@').replace('/', '-')}-{self.version}/{file}"

    def unpacked(self, archive: bytes) -> dict[str, bytes]:
        """Its `files`, and its licence if it has one. A wheel stays whole, licence and all."""
        if self.role == "wheel":
            return dict.fromkeys(self.files, archive)
        with tarfile.open(fileobj=BytesIO(archive)) as tar:
            return {
                name: file.read()
                for member in tar
                if (name := member.name.partition("/")[2]) in (*self.files, "LICENSE")
                and (file := tar.extractfile(member))
            }


def pins() -> list[Pin]:
    return [Pin(**fields) for fields in json.loads(PINS.read_text(encoding="utf-8"))]


def fingerprint(content: bytes) -> Fingerprint:
    """Its size, and its hash in the form that both npm and a browser check."""
    digest = b64encode(sha512(content).digest()).decode()
    return {"size": len(content), "integrity": f"sha512-{digest}"}


def fetched(pin: Pin) -> dict[str, bytes]:
    """Its files, from the user's cache if that has the right archive, or else from the registry."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lazytree")
    kept = cache / f"{pin.name.replace('/', '-')}-{pin.version}{Path(pin.url).suffix}"
    if os.access(kept, os.R_OK) and _is_as_pinned(archive := kept.read_bytes(), pin):
        return pin.unpacked(archive)
    if not _is_as_pinned(archive := downloaded(pin.url), pin):
        raise LazytreeError(f"{pin.url} does not have the hash that is pinned, so it was not used")
    with suppress(LazytreeError):  # with no cache to write, it is fetched again next time
        make_folder(cache)
        write_atomically(kept, archive)
    return pin.unpacked(archive)


def downloaded(url: str) -> bytes:
    try:
        with urlopen(url, timeout=PATIENCE) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise LazytreeError(f"cannot download {url}: {getattr(error, 'reason', error)}") from None


def _is_as_pinned(archive: bytes, pin: Pin) -> bool:
    return fingerprint(archive)["integrity"] == pin.integrity
