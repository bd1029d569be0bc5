"""What a regression search found: in words, and as a chart of the readings."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median, quantiles

from guesscost.core.amounts import counted
from guesscost.render.text import amount, columns
from guesscost.running.conclusions import Step

MOST_ROWS, WIDTH = 12, 36
# How a value compares with another, if its reading is higher and if it is lower.
_HIGHER = {"seconds": "is {}slower than", "bytes": "takes {}more than"}
_LOWER = {"seconds": "takes {}less time than", "bytes": "takes {}less than"}


def change(names: Sequence[str], before: float, after: float, kind: str) -> str:
    """`names` has the earlier value first.

    >>> change(["v1", "v2"], 0.212, 0.278, "seconds")
    'v2 is 31% slower than v1 (212 ms before, 278 ms after)'
    >>> change(["7", "8"], 0, -3, "number")
    '8 reads lower than 7 (0 before, -3 after)'
    """
    words = _HIGHER.get(kind, "reads {}higher than")
    if after < before:
        words = _LOWER.get(kind, "reads {}lower than")
    size = f"{share_words(abs(after / before - 1))} " if before > 0 <= after else ""
    readings = f"{amount(before, kind)} before, {amount(after, kind)} after"
    return f"{names[1]} {words.format(size)} {names[0]} ({readings})"


def share_words(share: float) -> str:
    """
    >>> [share_words(x) for x in (0.0012, 0.025, 0.314, 12)]
    ['0.12%', '2.5%', '31%', '1200%']
    """
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"


def part_of_the_change(step: Step, name: Callable[[int], str]) -> str:
    first, last = map(name, step.ends)
    if not step.share or step.share < 0 or step.share > 10:
        return f"other changes between {first} and {last} undo that"
    part = f"{step.share:.1f} times" if step.share >= 2 else f"{share_words(step.share)} of"
    if abs(step.share - 1) < 0.1:
        part = "all of" if step.share == 1 else "about all of"
    return f"that is {part} the change from {first} to {last}"


def chart(
    readings: Mapping[int, Sequence[float]],
    step_at: int | None,
    name: Callable[[int], str],
    kind: str,
) -> list[str]:
    """A row for each value: a line over the middle half of its readings, and their median."""
    order = sorted(readings)
    needed = {order[0], order[-1]}
    if step_at is not None:
        needed |= {step_at, order[order.index(step_at) - 1]}
    shown = sorted(sorted(order, key=lambda at: (at not in needed, -len(readings[at])))[:MOST_ROWS])
    spans = {at: quantiles([*readings[at]] * 2, method="inclusive") for at in shown}
    low, high = min(x[0] for x in spans.values()), max(x[2] for x in spans.values())

    def row(at: int) -> list[str]:
        left, middle, right = (round((x - low) / (high - low or 1) * WIDTH) for x in spans[at])
        line = f"{' ' * left}{'-' * (middle - left)}o{'-' * (right - middle)}"
        figures = amount(median(readings[at]), kind), counted(len(readings[at]), "run")
        return [name(at), f"|{line:{WIDTH + 1}}|", *figures, "<- step" if at == step_at else ""]

    return columns(list(map(row, shown)), "><>><")
