"""How a tree and a result show themselves in a notebook.

The pictures stand on both classes, so the hooks are added from up here. They load when first used.
"""

from typing import Any

from lazytree.search.result import Result
from lazytree.tree import Tree


def _tree_as_svg(tree: Tree[Any]) -> str:
    from lazytree.pictures.picture import draw

    return draw(tree, shown=40)._repr_svg_()


def _result_as_html(result: Result) -> str:
    from lazytree.pictures.picture import result_html

    return result_html(result)


Tree._repr_svg_ = _tree_as_svg  # type: ignore[attr-defined]
Result._repr_html_ = _result_as_html  # type: ignore[attr-defined]
