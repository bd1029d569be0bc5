"""HTML for a notebook's output cell."""

from collections.abc import Sequence
from html import escape
from typing import Any

from guesscost.core.amounts import show
from guesscost.display.columns import duration
from guesscost.explaining.summary import Summary
from guesscost.explaining.summary_text import (
    MEASURES,
    first_guess_line,
    headline_line,
    show_mean,
    standing_lines,
)

MOST_PROBES = 30
# The classes keep MathJax from reading a label's dollar signs as mathematics.
_NO_MATHS = '<div class="tex2jax_ignore mathjax_ignore">'


def summary_html(summary: Summary) -> str:
    headline, first = summary.headline, first_guess_line(summary)
    headings = "".join(f"<th>{name}</th>" for name in ("", *MEASURES.values()))
    rows = "".join(
        f"<tr><th>{name}</th><td>{show(worst)}</td><td>{show_mean(mean)}</td></tr>"
        for name, (worst, mean) in (("plan", summary.plan), ("bisection", summary.bisection))
    )
    return (
        f"{_NO_MATHS}<p><b>{escape(headline_line(headline))}</b> {escape(first)}</p>"
        f"<table><tr>{headings}</tr>{rows}</table>"
        f"<p>{' '.join(standing_lines(headline.standing))}</p></div>"
    )


def search_html(status: str, reason: str, lines: list[str], probes: Sequence[Sequence[Any]]) -> str:
    """A probe is its value, outcome, cost, seconds and reading. Only the latest are listed."""
    width = 6 if any(reading is not None for *_, reading in probes) else 5

    def row(tag: str, *cells: object) -> str:
        texts = ["" if cell is None else escape(str(cell)) for cell in cells[:width]]
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    rows = [
        row("td", number, value, outcome, show(cost), duration(seconds), reading)
        for number, (value, outcome, cost, seconds, reading) in enumerate(probes, 1)
    ][-MOST_PROBES:]
    table = row("th", "Probe", "Value", "Outcome", "Cost", "Time", "Reading") + "".join(rows)
    title = f"<b>{status.replace('_', ' ').capitalize()}:</b> {escape(reason)}."
    text = "".join(f"<p>{line}</p>" for line in [title, *map(escape, lines)])
    return f"{_NO_MATHS}{text}{f'<table>{table}</table>' if rows else ''}</div>"


def framed(document: str) -> str:
    """A frame keeps the page's style and names apart from the notebook's."""
    return (
        '<iframe title="guesscost" sandbox="allow-scripts" '
        f'style="width: 100%; height: 760px; border: 0" srcdoc="{escape(document)}"></iframe>'
    )
