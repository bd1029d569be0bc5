"""A small chart of readings: as plain lines, and as a picture."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from guesscost.display.columns import columns, drawable

WIDTH = 36  # In characters.
_ROW, _LEFT, _PLOT, _RIGHT = 20, 110, 200, 150  # In pixels.


class ChartRow(NamedTuple):
    """The readings of one value."""

    name: str
    quartiles: Sequence[float]  # Each from 0 to 1. Empty if it times out.
    level: str
    runs: str
    is_step: bool


class Chart(NamedTuple):
    title: str
    rows: list[ChartRow]


def chart_lines(rows: Sequence[ChartRow]) -> list[str]:
    """Draw a line over the middle half of each value's readings, and an o at their median."""

    def cells(row: ChartRow) -> list[str]:
        line = f"{'':{WIDTH}}>"
        if row.quartiles:
            left, middle, right = (round(each * WIDTH) for each in row.quartiles)
            line = f"{' ' * left}{'-' * (middle - left)}o{'-' * (right - middle)}"
        return [row.name, f"|{line:{WIDTH + 1}}|", row.level, row.runs, "<- step" * row.is_step]

    return columns(list(map(cells, rows)), "><>><")


def chart_svg(title: str, rows: Sequence[ChartRow]) -> str:
    """Draw the same as SVG, to stand inside a page that styles it."""
    width, parts = _LEFT + _PLOT + _RIGHT, []
    for place, row in enumerate(rows):
        y = _ROW * place + _ROW // 2
        left, middle, right = (round(_LEFT + _PLOT * x, 1) for x in row.quartiles or (1, 1, 1))
        parts.append(
            f'<g class="{"step" if row.is_step else "other"}">'
            f'<text x="{_LEFT - 12}" y="{y}" text-anchor="end">{escape(drawable(row.name, 13))}'
            f'</text><path class="rule" d="M{_LEFT} {y}h{_PLOT}"/><path d="M{left} {y}H{right}"/>'
            f'<circle cx="{middle}" cy="{y}" r="4"/><text x="{_LEFT + _PLOT + 12}" y="{y}">'
            f"{escape(row.level)}, {escape(row.runs)}</text></g>"
        )
    size = f'viewBox="0 0 {width} {_ROW * len(rows)}"'
    return f'<svg {size} role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'
