import gzip
import json
from pathlib import Path

import pytest

from lazytree.storage import formats

SAMPLES = Path(__file__).parents[1] / "samples"
FORMATS = [each for each in vars(formats).values() if isinstance(each, formats.Format)]


def header(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    stored = json.loads(content.splitlines()[0])
    return stored["format"], stored["version"]


def test_every_version_of_every_format_has_a_sample():
    versions = {(each.name, n) for each in FORMATS for n in range(1, each.version + 1)}
    assert {header(path) for path in SAMPLES.rglob("*.*")} == versions


def test_no_format_is_declared_elsewhere():
    sources = Path(formats.__file__).parents[1].rglob("*.py")
    declaring = [path.name for path in sources if 'Format("' in path.read_text(encoding="utf-8")]
    assert declaring == ["formats.py"]


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.name)
def test_the_manual_lists_the_format_with_its_version(kind):
    page = (SAMPLES.parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    assert f"| `{kind.name}` | {kind.version} |" in page
