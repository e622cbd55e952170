"""Bad input: anything at all, and valid examples with a few things wrong, which go deeper."""

import gzip
import json
from functools import reduce

from hypothesis import strategies as st

from lazytree.storage.formats import checksum

NUMBERS = (
    *("0", "-1", "00", "99", "9" * 9, "9" * 20, "9" * 400, "9" * 5000, "1e999", "1e-999", "1/0"),
    *("nan", "inf", ".", "1_0", "²", "½", "①", "\u0663", "\uff15"),
)
LETTERS = "\0", "\ud800", "\udc80", "\ufeff", "\x1c", "\x85", "\u2028", "İ", "ß", "\u017f", "\u212a"
MARKS = *" \t\r\n\"'\\/,;:=#%*~+-−()[]{}", "", "pass", "{[]}", "None"
BYTES = b"\0", b"\xff", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"\x1f\x8b", b"\x13", b"\n"
VALUES = (
    *(None, True, 0, -1, 0.5, 10**30, 10**400, 1e308, 5e-324, float("inf"), float("nan")),
    *("", "x", "nan", "\0", "\ud800", [], [[]], [None], {}, {"": None}),
)

oddities = st.sampled_from(NUMBERS) | st.sampled_from(LETTERS) | st.sampled_from(MARKS)
places = st.integers(0, 9999).map(lambda n: n * 7919)  # or most would be near the start


def texts(seeds):
    """Any text, or one of the `seeds` after a few edits."""
    words = sorted({word for seed in seeds for word in [seed, *seed.split()]})
    pieces = oddities | st.sampled_from(words) | st.characters()
    mutants = _edited(seeds, pieces)
    return _mostly(mutants, st.text() | st.lists(pieces, max_size=8).map("".join))


def contents(seeds):
    """A file's bytes: any, edited as bytes, or edited as text and saved in some encoding."""
    raw = [seed if isinstance(seed, bytes) else seed.encode() for seed in seeds]
    noise = st.binary() | _edited(raw, st.sampled_from(BYTES) | st.binary(max_size=4))
    written = [seed for seed in seeds if isinstance(seed, str)]
    if not written:
        return noise
    encodings = st.sampled_from(["utf-8"] * 5 + ["utf-8-sig", "utf-16", "utf-32"])
    return _mostly(
        st.builds(str.encode, texts(written), encodings, st.just("surrogatepass")), noise
    )


def stored(seeds):
    """A file of JSON lines with other values in it, or else with damaged bytes."""
    changes = st.lists(st.tuples(places, st.sampled_from([*VALUES, ...])), min_size=1, max_size=3)
    changed = st.builds(_with_values, st.sampled_from(seeds), changes)
    packed = [gzip.compress(seed.encode(), mtime=0) for seed in seeds]
    return _mostly(changed, contents([*seeds, *packed]))


def signed(document):
    """As a line of JSON with a true checksum, so that its reader looks further."""
    if isinstance(document, dict) and {"sha256", "game", "positions"} <= document.keys():
        document = document | {"sha256": checksum(document["game"], document["positions"])}
    return f"{json.dumps(document)}\n"


def _mostly(usual, rare):
    return st.sampled_from([usual, usual, usual, rare]).flatmap(lambda chosen: chosen)


def _edited(seeds, pieces):
    cuts, times = (
        st.sampled_from([0, 0, 1, 1, 2, 5, 30, 9999]),
        st.sampled_from([1] * 9 + [2, 2000]),
    )
    edits = st.lists(st.tuples(places, cuts, pieces, times), min_size=1, max_size=3)
    return st.builds(reduce, st.just(_edit), edits, st.sampled_from(seeds))


def _edit(text, edit):
    place, cut, piece, times = edit
    at = place % (len(text) + 1)
    return text[:at] + (piece * times)[:5000] + text[at + cut :]


def _with_values(seed, changes):
    """Each change puts a value in a place, or deletes what is there if the value is `...`."""
    documents = [json.loads(line) for line in seed.splitlines()]
    for place, value in changes:
        if slots := list(_slots(documents)):
            holder, key = slots[place % len(slots)]
            if value is ...:
                del holder[key]
            else:
                holder[key] = json.loads(json.dumps(value))
    return "".join(map(signed, documents)).encode()


def _slots(holder):
    """Only the first items of a long collection, which would crowd out the rest."""
    keys = list(holder) if isinstance(holder, dict) else range(len(holder))
    for key in keys if len(keys) <= 10 else keys[:3]:
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _slots(holder[key])
