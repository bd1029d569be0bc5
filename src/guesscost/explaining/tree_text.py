"""A tree as lines of text."""

from collections.abc import Iterator

from guesscost.core.amounts import show
from guesscost.display.columns import Emphasis, plain
from guesscost.explaining.nodes import Arrow, Box, Diagram, Ending
from guesscost.explaining.summary_text import caveats, headline_line

ASCII_GUIDES = str.maketrans("├└│─", "|`|-")
_ORDER = ("lower", "hit", "higher")


def box_label(box: Box) -> list[str]:
    """The guess; or the range of a cut branch, and what it may still cost."""
    if box.worst_cost is None:
        return [box.text]
    return [box.text, f"up to {show(box.worst_cost)} more"]


def tree_lines(diagram: Diagram, strong: Emphasis = plain) -> Iterator[str]:
    yield headline_line(diagram.headline)
    yield from caveats(diagram.headline.standing)
    yield "Each guess, with the sum paid before it. * marks the most expensive path."
    yield ""
    # Each item is the arrow to a line, that line's guide, and the guide of the lines beneath it.
    pending: list[tuple[Arrow | None, str, str]] = [(None, "", "")]
    while pending:
        arrow, own_guide, guide = pending.pop()
        target = 0 if arrow is None else arrow.target
        if arrow and isinstance(target, Ending):
            words = "found" if arrow.side == "hit" else target.words
            paid, onward = target.paid, []
        else:
            assert isinstance(target, int)
            box = diagram.boxes[target]
            words, paid, onward = ", ".join(box_label(box)), box.paid, box.arrows
        line = f"{words} ({show(paid)})"
        if arrow:
            line = f"{arrow.answer}: {line}"
        yield own_guide + (strong(f"{line} *") if arrow is None or arrow.dearest else line)
        last_first = sorted(onward, key=lambda each: _ORDER.index(each.side), reverse=True)
        for each in last_first:
            fork, below = ("└─ ", "   ") if each is last_first[0] else ("├─ ", "│  ")
            pending.append((each, guide + fork, guide + below))
