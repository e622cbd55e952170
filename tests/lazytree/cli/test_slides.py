"""What `lazytree trace` writes for slides, and `lazytree papers`."""

import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

PAPERS = "papers exam --depth 2 --branching 3 --format svg --seed 0"


def files():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def texts(name):
    return set(ElementTree.parse(name).getroot().itertext())


def pages(name):
    return re.findall(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", Path(name).read_bytes())


def test_each_form_is_written_and_may_replace_its_own_kind(run):
    pytest.importorskip("matplotlib")
    assert run("trace --tree 1 --tikz a.tex --png a.png").code == 0
    assert [files()[name][:4] for name in ("a.tex", "a.png")] == [b"% Dr", b"\x89PNG"]
    assert "a.pdf: 3 frames" in run("trace --tree 1 --frames --tikz a.tex --pdf a.pdf").out
    assert (len(pages("a.pdf")), len(set(pages("a.pdf")))) == (3, 1)


@pytest.mark.parametrize(
    ("option", "name", "content"),
    [
        ("--tikz talk.tex", "talk.tex", b"\\documentclass{beamer}"),
        ("--pdf talk.pdf", "talk.pdf", b"%PDF-1.5\n%\xd0\xd4\xc5\xd8\n/Creator (Matplotlib)"),
        ("--frames --svg a.svg", "a-step-002.svg", b"notes"),
    ],
)
def test_a_lecturers_own_file_is_kept_unless_forced(run, option, name, content):
    Path(name).write_bytes(content)
    assert "--force" in run(f"trace --tree 1 {option}").error
    assert files() == {name: content}
    assert run(f"trace --tree 1 --force {option}").code == 0
    assert files().get(name) != content


def test_a_missing_extra_is_named_before_any_file_is_written(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for command in "trace --tree 1 --svg a.svg --png a.png", "papers exam --count 2":
        assert '"plot" extra' in run(command).error
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (
            "trace --tree 1 --tikz a.pdf",
            "--tikz cannot write a.pdf: change its ending, or use --pdf",
        ),
        ("trace --tree 1 --svg a.PNG", "use --png"),
        ("trace --tree 1 --png a.jpg", "convert"),
        ("trace --tree 1 --frames", "--frames needs a file"),
        ("trace --tree 1 --frames --svg a.svg --side-by-side", "does not go with --frames"),
        ("trace othello --depth 5 --frames --svg a.svg --html a.html", "limit of 400 steps"),
        ("papers exam --format svg --count 0", "1 or more, not 0"),
        ("papers exam --format svg --count 1000", "at most 999 papers"),
        ("papers exam --format svg --count 2 --depth 1", "2 to 5 plies"),
        ("papers exam --format svg --count 2 --branching 1", "2 or more, not 1"),
        ("papers exam --format svg --count 2 --branching 3", "3 × 3 × 3 × 3 leaves is too wide"),
        ("papers exam --format svg --count 2 --branching 3,2 --depth 3", "a --depth of 3"),
        ("papers exam --format svg --count 2 --branching many", "as in 3,2,2"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(run, command, words):
    assert words in run(command).error
    assert list(Path().iterdir()) == []


def test_a_quiz_of_a_named_tree_says_what_to_call_the_other_nodes(run):
    out = run("trace --unsolved --tree", "A(B(3, 12), C(2, 4))").out
    assert "A node with no name goes by its moves, as in B.0." in out


def test_papers_are_apart_from_their_keys_and_no_answer_is_printed(run):
    out = run(f"{PAPERS} --count 2 --title", "<Test> & 1").out
    assert sorted(files()) == [
        *("exam/keys/answers.csv", "exam/keys/key-001.svg", "exam/keys/key-002.svg"),
        *("exam/papers/paper-001.svg", "exam/papers/paper-002.svg"),
    ]
    _, value, move, *_ = Path("exam/keys/answers.csv").read_text().splitlines()[2].split(",")
    paper, key = texts("exam/papers/paper-002.svg"), texts("exam/keys/key-002.svg")
    assert {"<Test> & 1", "Paper 2", "Name", "2. Which leaves are evaluated, in order?"} <= paper
    assert {f"{value}, by the move to {move}", "cut", "best line"} <= key - paper
    assert not re.search(r"\d\d", out)


def test_a_set_of_papers_may_grow_but_is_never_lost(run):
    run(f"{PAPERS} --count 2")
    Path("exam/papers/notes.txt").write_text("mine")
    before = files()
    for other in "--count 1", "--count 2 --seed 1":
        assert "--force" in run(f"{PAPERS} {other}").error
    assert files() == before
    assert "only 2 patterns" in run(f"{PAPERS} --count 3").out
    assert files()["exam/papers/paper-002.svg"] == before["exam/papers/paper-002.svg"]
    run(f"{PAPERS} --count 1 --seed 1 --force --format tikz")
    assert sorted(path.name for path in Path("exam/papers").iterdir()) == [
        "notes.txt",
        "paper-001.tex",
    ]


def test_nobody_can_foresee_the_papers_but_their_seed_is_kept(run):
    command = "--count 2 --depth 2 --branching 3 --format svg"
    for folder in "a", "b":
        run(f"papers {folder} {command}")
    one, other = (Path(folder, "keys", "answers.csv").read_text() for folder in "ab")
    run(f"papers c {command} --seed {one.split(',')[-1]}")
    assert Path("c/keys/answers.csv").read_text() == one != other


def test_a_pdf_has_a_page_of_a4_for_each_paper(run):
    run(f"{PAPERS} --count 2 --format pdf")
    sizes = [tuple(round(float(side)) for side in each) for each in pages("exam/papers/papers.pdf")]
    assert sizes == [(595, 842)] * 2
