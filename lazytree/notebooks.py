"""How a tree and a result show themselves in a notebook.

The drawing code imports both classes, so their display methods are attached here. Each imports
that code only when it is first called, which keeps `import lazytree` quick.
"""

from lazytree.search.result import Result
from lazytree.tree import Tree


def _tree_as_svg(tree: Tree[object]) -> str:
    from lazytree.pictures.picture import draw

    return draw(tree, shown=40)._repr_svg_()


def _result_as_html(result: Result) -> str:
    from lazytree.pictures.tables import result_html

    return result_html(result)


Tree._repr_svg_ = _tree_as_svg  # type: ignore[attr-defined]
Result._repr_html_ = _result_as_html  # type: ignore[attr-defined]
