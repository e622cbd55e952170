"""`lazytree playground`: what it writes, what it refuses to replace, and how it downloads."""

import json
import subprocess
import sys
import tarfile
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from attrs import evolve

from lazytree.cli.main import main
from lazytree.course import exercises
from lazytree.playground import site


@pytest.fixture(scope="module")
def files():
    return site.site()


@pytest.fixture
def write(files, tmp_path, monkeypatch, capsys):
    """Run the command on `tmp_path / "site"`, and give its error, if any."""
    monkeypatch.setattr(site, "archive", lambda: files["lazytree.zip"])  # which is slow to make
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def write(*options):
        try:
            main(["playground", str(tmp_path / "site"), *options])
        except SystemExit:
            return capsys.readouterr().err
        return None

    return write


@pytest.fixture
def tarball(tmp_path, monkeypatch):
    """The only package that is pinned. Its registry is a file."""
    with tarfile.open(path := tmp_path / "tiny.tgz", "w:gz") as tar:
        for name in ("index.js", "LICENSE", "README.md"):
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(name)
            tar.addfile(member, BytesIO(name.encode()))
    pin = evolve(
        site.pins()[0],
        name="@some/tiny",
        version="1.0",
        url=path.as_uri(),
        integrity=site.fingerprint(path.read_bytes())["integrity"],
        files={"index.js": site.fingerprint(b"index.js")},
    )
    monkeypatch.setattr(site, "pins", lambda: [pin])
    return path


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_archive_is_enough_to_load_a_game_by_name_and_mark_an_exercise(files, tmp_path):
    ZipFile(BytesIO(files["lazytree.zip"])).extractall(tmp_path)
    assert (tmp_path / "typing_extensions.py").is_file()  # a distribution of a single module
    job = {"job": "check", "name": "a.py", "code": exercises()[0].answer, "exercise": "1a"}
    program = (
        "import sys; sys.path.append(sys.argv[1]); from lazytree.playground.jobs import Jobs; "
        "[Jobs(print)(job) for job in sys.argv[2:]]"
    )
    jobs = map(json.dumps, [{"job": "position", "moves": ["f5"]}, job])
    command = [sys.executable, "-I", "-S", "-B", "-c", program, tmp_path, *jobs]
    position, mark = map(json.loads, subprocess.check_output(command).splitlines())
    assert (position["legal"], mark["passed"]) == (["f4", "d6", "f6"], True)


def test_the_site_names_no_folder_of_this_machine_and_is_the_same_each_time(files):
    archive = ZipFile(BytesIO(files["lazytree.zip"]))
    everything = b"".join([*files.values(), *map(archive.read, archive.namelist())])
    assert str(Path(site.__file__).parent).encode() not in everything
    assert not any(
        name.endswith(("direct_url.json", ".pyc", ".pth")) for name in archive.namelist()
    )
    assert site.site() == files


def test_the_page_has_every_exercise_and_no_answer(files):
    page = files["index.html"].decode()
    settings = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
    offered = {file["code"] for shelf in settings["shelves"] for file in shelf["files"]}
    assert {each.start for each in exercises()} <= offered
    assert not {each.answer for each in exercises()} & offered


def test_it_rewrites_its_own_folder_and_leaves_other_files(write, tarball, tmp_path):
    assert write("--offline") is None
    (tmp_path / "site" / "notes.txt").write_text("mine")
    third_party = contents(tmp_path / "site" / "third-party")
    assert set(third_party) == {"README.txt", "some-tiny-1.0/index.js", "some-tiny-1.0/LICENSE"}
    assert write() is None
    assert not (tmp_path / "site" / "third-party").exists()
    assert (tmp_path / "site" / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["index.html", "playground.json"])
@pytest.mark.parametrize("is_a_playground", [False, True])
def test_a_file_that_it_did_not_write_needs_force(write, tmp_path, name, is_a_playground):
    (folder := tmp_path / "site").mkdir()
    if is_a_playground:
        write()
    (folder / name).write_text("[1]")
    before = contents(folder)
    error = write()
    assert (name in error, error.endswith("--force replaces it\n")) == (True, True)
    assert contents(folder) == before
    assert write("--force") is None
    assert (folder / name).read_text() != "[1]"


def test_a_manifest_cannot_have_a_file_outside_the_folder_removed(write, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "thesis.txt").write_bytes(b"")
    hashes = {"../thesis.txt": site.fingerprint(b"")["integrity"]}
    (tmp_path / "site" / "playground.json").write_text(json.dumps({"playground": hashes}))
    assert write() is None
    assert (tmp_path / "thesis.txt").exists()


def test_a_file_in_place_of_the_folder_is_refused(write, tmp_path):
    (tmp_path / "site").write_text("mine")
    assert write("--force").startswith("lazytree: cannot make the folder")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(Path.unlink, "cannot download"), (lambda path: path.write_text("x"), "the hash")],
    ids=["missing", "changed"],
)
def test_a_failed_download_is_one_line_and_loses_nothing(write, tarball, tmp_path, spoil, message):
    write()
    before = contents(tmp_path / "site")
    spoil(tarball)
    (line,) = write("--offline").splitlines()
    assert (message in line, "tiny.tgz" in line) == (True, True)
    assert contents(tmp_path / "site") == before


def test_a_download_is_kept_and_a_damaged_copy_is_replaced(write, tarball, tmp_path):
    write("--offline")
    (kept,) = (tmp_path / "cache" / "lazytree").iterdir()
    kept.write_text("damaged")
    assert write("--offline") is None
    tarball.unlink()
    assert write("--offline") is None


def test_a_cache_that_cannot_be_written_is_done_without(write, tarball, tmp_path):
    (tmp_path / "cache").write_text("a file stops even the superuser")
    assert write("--offline") is None
