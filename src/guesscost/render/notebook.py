"""HTML for a notebook's output cell."""

from html import escape

from guesscost.core.amounts import show
from guesscost.render.summary import (
    MEASURES,
    first_guess_line,
    headline_line,
    show_mean,
    standing_lines,
)
from guesscost.reports.summary import Summary


def summary_html(summary: Summary) -> str:
    headline, first = summary.headline, first_guess_line(summary)
    headings = "".join(f"<th>{name}</th>" for name in ("", *MEASURES.values()))
    rows = "".join(
        f"<tr><th>{name}</th><td>{show(worst)}</td><td>{show_mean(mean)}</td></tr>"
        for name, (worst, mean) in (("plan", summary.plan), ("bisection", summary.bisection))
    )
    # The classes keep MathJax from reading a label's dollar signs as mathematics.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><b>{escape(headline_line(headline))}</b> {escape(first)}</p>"
        f"<table><tr>{headings}</tr>{rows}</table>"
        f"<p>{' '.join(standing_lines(headline.standing))}</p></div>"
    )


def framed(document: str) -> str:
    """A frame keeps the page's style and names apart from the notebook's."""
    return (
        '<iframe title="guesscost" sandbox="allow-scripts" '
        f'style="width: 100%; height: 760px; border: 0" srcdoc="{escape(document)}"></iframe>'
    )
