"""`tree`, and the tree that it gives."""

from functools import cached_property
from typing import Any

from guesscost.api import formats
from guesscost.api.plan import Plan, solved_of
from guesscost.errors import InputError, quoted
from guesscost.explaining.nodes import Node, Outline
from guesscost.inputs.text_files import FilePath


class Tree:
    """Made by `tree`. `nodes` is flat with the root first, and `str` gives it as text."""

    def __init__(self, plan: Plan, depth: int | None) -> None:
        self._plan, self._outline = plan, Outline(solved_of(plan), depth)

    @cached_property
    def nodes(self) -> list[Node]:
        self._require_room("json")
        return self._outline.nodes()

    def save(self, path: FilePath) -> None:
        """Write .html, .txt, .json, .dot, .svg, .png or .pdf. A failure leaves the old file."""
        formats.save(self._outline, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tree, (self._plan, self._outline.depth)

    def __str__(self) -> str:
        self._require_room("txt")
        return formats.as_text(self._outline)

    def __repr__(self) -> str:
        return f"<Tree of {self._plan!r}>"

    def _repr_html_(self) -> str:
        """The page, for Jupyter."""
        from guesscost.explaining.notebook import framed

        return framed(formats.as_page(self._outline))

    def _require_room(self, kind: str) -> None:
        formats.require_room(self._outline.solved.statement.values.count, self._outline.depth, kind)


def tree(plan: Plan, depth: int | None = None) -> Tree:
    """The plan's tree, or its first `depth` levels of guesses.

    >>> import guesscost
    >>> [node[:3] for node in tree(guesscost.solve(guesscost.Game(3))).nodes]
    [(2, 1, 2), (1, None, None), (3, None, None)]
    """
    if depth is not None and (not isinstance(depth, int) or depth < 1):
        raise InputError(f"{quoted(depth)} is no depth; give a whole number of at least 1")
    return Tree(plan, depth)
