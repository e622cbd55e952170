"""The optional members of a state are declared in one file, and read only through it."""

import ast
import re
from pathlib import Path

from games.poker import Kuhn
from lazytree import protocols
from lazytree.checks.game import IS_METHOD
from lazytree.hidden.players import face_up
from lazytree.protocols import MEMBERS, HasProbability, HasView, has
from lazytree.states.secrecy import observation_of

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "lazytree"
PROBES = {"getattr", "hasattr", "getattr_static", "attrgetter", "methodcaller"}


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def is_a_probe(node):
    if not isinstance(node, ast.Call) or ast.unparse(node.func).split(".")[-1] not in PROBES:
        return False
    names = {each.value for each in node.args if isinstance(each, ast.Constant)}
    return bool(names & {*MEMBERS.values(), "is_a_mean"})


def test_no_other_file_probes_a_state_for_an_optional_member():
    probing = {path for path in PACKAGE.rglob("*.py") if any(map(is_a_probe, nodes_of(path)))}
    assert probing == {PACKAGE / "protocols.py"}


def test_the_protocols_import_nothing_that_could_import_them():
    imports = (
        each.module if isinstance(each, ast.ImportFrom) else each.names[0].name
        for each in nodes_of(PACKAGE / "protocols.py")
        if isinstance(each, ast.Import | ast.ImportFrom)
    )
    ours = {name for name in imports if name.startswith("lazytree")}
    assert ours <= {"lazytree.errors", "lazytree.wording"}


def test_the_manual_and_the_protocols_name_the_same_methods_and_values():
    page = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"(?m)^\| (.*?) \|", page.partition("## Who wins")[0])
    named = re.findall(r"`([a-z]\w*)(\(?)", " ".join(first_cells))
    required = {"turn": False, "moves": True, "play": True, "outcome": True}
    assert {name: bool(bracket) for name, bracket in named} == required | IS_METHOD


def test_every_protocol_is_public_and_named_after_its_member():
    declared = {name: each for name, each in vars(protocols).items() if re.match("Has[A-Z]", name)}
    assert declared == {f"Has{name.title().replace('_', '')}": p for p, name in MEMBERS.items()}
    assert set(declared) <= set(protocols.__all__)


def test_a_proxy_has_the_members_that_it_passes_on_and_no_others():
    state = Kuhn.parse("Q K")
    assert (has(face_up(state), HasProbability), has(face_up(state), HasView)) == (True, False)
    assert (has(observation_of(state), HasProbability), has(observation_of(state), HasView)) == (
        False,
        True,
    )
