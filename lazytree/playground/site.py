"""Making the files of the playground's site, and writing them into a folder."""

import ast
import json
import os
import re
import tarfile
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha512
from http.client import HTTPException
from importlib.metadata import Distribution, distribution
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from string import Template
from typing import Literal, TypedDict
from urllib.request import urlopen
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from attrs import frozen

from lazytree.course import chapters, exercises
from lazytree.errors import LazytreeError
from lazytree.pictures.pages import step_through
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import from_nested
from lazytree.storage.files import make_folder, remove, write_atomically

WEB, EXAMPLES = Path(__file__).with_name("web"), Path(__file__).with_name("examples")
MANIFEST = "playground.json"
"""This file lists the hash of each file written, so that the next run can tell its own files."""

Site = Mapping[str, bytes]


def site(*, offline: bool = False) -> Site:
    """The site's files by path. An `offline` site includes Pyodide and the editor."""
    files = {path.name: path.read_bytes() for path in WEB.iterdir()}
    files["lazytree.zip"] = archive()
    files["index.html"] = _index(files, offline).encode()
    return files | dict(_third_party() if offline else ())


def require_own(folder: Path, files: Site) -> None:
    """Refuse to replace a file that an earlier run did not write, or that has changed since."""
    earlier = _written_earlier(folder)
    for name, content in files.items():
        path = folder / name
        if path.is_file() and name not in earlier and path.read_bytes() != content:
            raise LazytreeError(f"{path} exists, and is not as a playground left it")
    if (folder / MANIFEST).exists() and not _manifest(folder):
        raise LazytreeError(f"{folder / MANIFEST} exists, and is not a playground's")


def save(folder: Path, files: Site) -> None:
    """Write the files, and remove those of an earlier playground that this one does not have."""
    stale = _written_earlier(folder) - files.keys()
    for name, content in files.items():
        make_folder((folder / name).parent)
        write_atomically(folder / name, content)
    for name in stale:
        remove(folder / name)
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # it still has files
                (folder / parent).rmdir()
    hashes = {name: fingerprint(content)["integrity"] for name, content in sorted(files.items())}
    write_atomically(folder / MANIFEST, json.dumps({"playground": hashes}, indent=1).encode())


def _manifest(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["playground"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def _written_earlier(folder: Path) -> set[str]:
    return {
        name
        for name, integrity in _manifest(folder).items()
        if (path := folder / name).is_file()
        and path.resolve().is_relative_to(folder.resolve())
        and fingerprint(path.read_bytes())["integrity"] == integrity
    }


def _index(files: Site, offline: bool) -> str:
    """The page, with a policy that lets it load only what is pinned and run only its own code."""
    address = Pin.local_address if offline else Pin.public_address
    loaded = [(pin, name, address(pin, name)) for pin in pins() for name in pin.files]
    modules = [(pin, name, url) for pin, name, url in loaded if pin.role == "editor"]
    import_map = _as_json(
        {
            "imports": {pin.name: url for pin, _, url in modules},
            "integrity": {url: pin.files[name]["integrity"] for pin, name, url in modules},
        }
    )
    page = files["index.html"].decode()
    player = step_through([0], from_nested, alphabeta()).html()
    scripts = [import_map, *re.findall(r"(?s)<script>(.*?)</script>", page + player)]
    settings = {
        "downloads": [
            _own_download("worker.js", files),
            _own_download("lazytree.zip", files),
            *({"name": n, "url": url, **p.files[n]} for p, n, url in loaded if p.role != "editor"),
        ],
        "shelves": list(_file_menu()),
        "player": player,
    }
    return Template(page).substitute(
        elsewhere=" ".join(url for *_, url in loaded if url.startswith("https:")),
        hashes=" ".join(f"'{fingerprint(each.encode())['integrity']}'" for each in scripts),
        import_map=import_map,
        settings=_as_json(settings),
    )


def _own_download(name: str, files: Site) -> dict[str, object]:
    """The address changes with the content, so that a browser never uses an old copy."""
    found = fingerprint(files[name])
    version = re.sub(r"\W", "", found["integrity"])[-10:]
    return {"name": name, "url": f"./{name}?{version}", **found}


def _file_menu() -> Iterator[dict[str, object]]:
    """The files that the page offers, under their headings. No model answer is among them."""
    yield {"title": "Examples", "files": list(map(_example, sorted(EXAMPLES.glob("*.py"))))}
    for chapter, title in chapters().items():
        files = [
            {
                "id": f"exercise/{each.number}",
                "title": f"{each.number}. {each.title} ({each.level})",
                "name": each.file,
                "code": each.start,
                "exercise": each.number,
                "task": ast.get_docstring(ast.parse(each.start)),
            }
            for each in exercises()
            if each.chapter == chapter
        ]
        if files:
            yield {"title": f"Chapter {chapter}: {title}", "files": files}


def _example(path: Path) -> dict[str, str]:
    """The number in an example's file name only sets the order. Its docstring gives its title."""
    code, name = path.read_text(encoding="utf-8"), path.name.partition("_")[2]
    title = (ast.get_docstring(ast.parse(code)) or name).splitlines()[0].rstrip(".")
    return {"id": f"example/{name}", "title": title, "name": name, "code": code}


def _as_json(data: object) -> str:
    return json.dumps(data).replace("<", "\\u003c")  # or a `</script>` in it would end the element


# The toolkit's archive

FOR_A_TERMINAL = {"click", "rich"}
METADATA = ("METADATA", "entry_points.txt")
"""Loading a game needs these. The other metadata would reveal the installer's folders."""


def archive() -> bytes:
    """The toolkit, its games and its dependencies, as a zip file for `site-packages`.

    The same installation always gives the same bytes, so that a browser may cache them.
    """
    toolkit = distribution("lazytree")
    contents = dict(_own_files(toolkit))
    for name in _dependencies(toolkit):
        contents |= _installed_files(distribution(name))
    with ZipFile(buffer := BytesIO(), "w") as zipped:
        for name, content in sorted(contents.items()):
            zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _own_files(toolkit: Distribution) -> Iterator[tuple[str, bytes]]:
    """Read the packages where they are imported, since an editable install lists no source."""
    for package in {entry.module.partition(".")[0] for entry in toolkit.entry_points}:
        root = Path(str(files(package)))
        for path in root.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield path.relative_to(root.parent).as_posix(), path.read_bytes()
    yield from (
        (name, content) for name, content in _installed_files(toolkit) if "dist-info" in name
    )


def _dependencies(toolkit: Distribution) -> set[str]:
    always = (each for each in toolkit.requires or () if "extra ==" not in each)
    return {re.split(r"[^\w-]", each)[0] for each in always} - FOR_A_TERMINAL


def _installed_files(installed: Distribution) -> Iterator[tuple[str, bytes]]:
    if installed.files is None:  # as from a system's package manager
        raise LazytreeError(f"{installed.name} does not list its files, so install it with pip")
    for path in installed.files:
        if path.parts[0].endswith(".dist-info"):
            is_wanted = path.name in METADATA or path.name.startswith("LICENSE")
        else:
            is_wanted = path.suffix == ".py" and path.parts[0] != ".."
        if is_wanted:
            yield path.as_posix(), path.read_binary()


# Third-party packages, each pinned by its version and its hashes

PINS = Path(__file__).with_name("pins.json")
CDN = "https://cdn.jsdelivr.net/npm"
TIMEOUT = 30
"""The seconds that a registry may stay silent."""

THIRD_PARTY = """\
These are unchanged files from the packages below. A package's licence is in its folder, or
inside its wheel. Pyodide's package has no licence file: its licence is at
https://mozilla.org/MPL/2.0/ and its source at https://github.com/pyodide/pyodide. It includes
CPython, whose licence is at https://docs.python.org/3/license.html.

"""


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
        """The package's `files`, and its licence if it has one. A wheel is not unpacked."""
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
    """The size of a file, and its hash in the form that both npm and a browser check."""
    digest = b64encode(sha512(content).digest()).decode()
    return {"size": len(content), "integrity": f"sha512-{digest}"}


def fetched(pin: Pin) -> dict[str, bytes]:
    """A package's files, from the user's cache if possible, or else from the registry."""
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
        with urlopen(url, timeout=TIMEOUT) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise LazytreeError(f"cannot download {url}: {getattr(error, 'reason', error)}") from None


def _is_as_pinned(archive: bytes, pin: Pin) -> bool:
    return fingerprint(archive)["integrity"] == pin.integrity


def _third_party() -> Iterator[tuple[str, bytes]]:
    for pin in pins():
        for name, content in fetched(pin).items():
            yield pin.local_address(name).removeprefix("./"), content
    credits = (f"{pin.name} {pin.version}, {pin.licence}, from {pin.url}\n" for pin in pins())
    yield "third-party/README.txt", "".join([THIRD_PARTY, *credits]).encode()
