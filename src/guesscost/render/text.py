"""Tables, paths and trees as plain lines, which are never wrapped or cropped."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from guesscost.api.search import Search
from guesscost.core.amounts import show
from guesscost.core.problem import Side
from guesscost.render.summary import caveats, headline

if TYPE_CHECKING:
    from guesscost.api.trees import Branch, Tree

ASCII_GUIDES = str.maketrans("├└│─", "|`|-")
_LAST_FIRST: tuple[Side, ...] = ("higher", "hit", "lower")


def columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Rows in columns, each aligned by its character of `align`: '<' or '>'."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(row: Sequence[str]) -> Iterator[str]:
        for cell, width, side in zip(row, widths, align, strict=True):
            gap = " " * (width - _width(cell))
            yield cell + gap if side == "<" else gap + cell

    return ["  ".join(padded(row)).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def path_lines(search: Search, notes: Mapping[int, str] = {}, most: int = 0) -> list[str]:
    """A search step by step. Given `most`, the middle of a longer one is left out."""
    values, money = search._values, search._problem._statement.money
    word = "probe" if search._problem._statement.problem.threshold else "guess"
    steps = list(enumerate(search._priced()))
    omitted = len(steps) - most if 0 < most < len(steps) - 1 else 0
    if omitted:
        del steps[most // 2 : most // 2 + omitted]
    rows = [(word, "answer", "cost", "paid", "")] + [
        (values.text(move.at), move.answer, show(cost), show(money(move.paid)), notes.get(step, ""))
        for step, (move, cost) in steps
    ]
    lines = columns(rows, "><>><")
    if omitted:
        lines.insert(most // 2 + 1, f"  ... {omitted} more ...")
    return lines


def node_label(tree: "Tree", branch: "Branch") -> list[str]:
    """The guess; or the range of a cut branch, and what it may still cost."""
    plan = tree._plan
    if branch.at is not None:
        return [plan._values.text(branch.at)]
    rest = plan._money(plan._worst(branch.lo, branch.hi, branch.paid))
    return [plan._values.span(branch.lo, branch.hi), f"up to {show(rest)} more"]


def tree_lines(tree: "Tree") -> Iterable[str]:
    plan, branches, (dearest, outcome) = tree._plan, tree._branches, tree._dearest
    problem, money = plan._problem, plan._money
    yield headline(plan)
    yield from caveats(plan)
    yield "Each guess, with the sum paid before it. * marks the dearest path."
    yield ""
    # A node by its index, or an ending by its line; with its own guide and that of those below.
    pending: list[tuple[int | str, str, str]] = [(0, "", "")]
    while pending:
        index, lead, guide = pending.pop()
        if isinstance(index, str):
            yield lead + index
            continue
        branch = branches[index]
        what = ", ".join(node_label(tree, branch))
        yield f"{lead}{what} ({show(money(branch.paid))}){' *' * (index in dearest)}"
        below: dict[Side, int | str] = {**branch.children}
        for side, (ending, total) in tree._endings(branch).items():
            if side != "hit" or total > branch.paid:
                words = "found" if side == "hit" else problem._statement.describe(ending)
                below[side] = f"{words} ({show(money(total))}){' *' * (ending == outcome)}"
        sides = [side for side in _LAST_FIRST if side in below]
        for side in sides:
            fork, onward = ("└─ ", "   ") if side == sides[0] else ("├─ ", "│  ")
            pending.append(
                (below[side], f"{guide}{fork}{problem._statement.word(side)}: ", guide + onward)
            )
