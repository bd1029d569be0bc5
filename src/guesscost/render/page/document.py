"""One HTML file that needs nothing else. types.d.ts describes the data that it carries."""

import html
import json
import re
from importlib.resources import files
from typing import Any

from guesscost.core.amounts import show
from guesscost.render.page.listings import listings
from guesscost.render.summary import headline_line, show_mean, standing_lines
from guesscost.reports.page import MOST_IN_FULL, Page, Whole
from guesscost.reports.paths import Turn
from guesscost.reports.sketch import Sketch, Walk
from guesscost.reports.summary import Costs

# Each comes after those that it imports.
SCRIPTS = ("dom", "problem", "play", "grid", "table", "scene", "drawing", "trees", "main")


def document(page: Page) -> str:
    data = json.dumps(_data(page), separators=(",", ":"))
    parts = {
        "title": html.escape(f"guesscost: {page.summary.headline.values}"),
        "headline": html.escape(headline_line(page.summary.headline)),
        "style": _asset("page.css"),
        "data": data.replace("<", r"\u003c"),  # So that no label can close the element.
        "script": "".join(_without_imports(_asset(f"{name}.js")) for name in SCRIPTS),
    }
    return re.sub(r"/\*(\w+)\*/|<!--(\w+)-->", lambda m: parts[m[1] or m[2]], _asset("page.html"))


def _asset(name: str) -> str:
    return files("guesscost.render.page").joinpath(name).read_text(encoding="utf-8")


def _without_imports(script: str) -> str:
    """The modules become one, since a lone file has no others to import."""
    return re.sub(r"(?m)^import [^;]*;\n|^export ", "", script)


def _data(page: Page) -> dict[str, Any]:
    """Amounts are text, which JavaScript's numbers would round."""
    content, headline = page.content, page.summary.headline
    return {
        "threshold": headline.threshold,
        "objective": headline.standing.objective,
        "standing": " ".join(
            [f"The plan for {headline.values}:", *standing_lines(headline.standing)]
        ),
        "words": page.words,
        "plain": page.plain,
        "depth": page.depth,
        "mostInFull": MOST_IN_FULL,
        "costs": list(map(_costs, (page.summary.plan, page.summary.bisection))),
        "listings": listings(page),
        "whole": _whole(content) if isinstance(content, Whole) else None,
        "sketch": _sketch(content) if isinstance(content, Sketch) else None,
    }


def _costs(costs: Costs) -> dict[str, str]:
    return {"worst": show(costs.worst_cost), "mean": show_mean(costs.mean_cost)}


def _spaced(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))


def _whole(whole: Whole) -> dict[str, Any]:
    prefixes = [
        {"costs": [_costs(plan), _costs(bisection)], "guesses": guesses}
        for plan, bisection, guesses in whole.prefixes
    ]
    return whole._asdict() | {
        "unit": _spaced([whole.unit.numerator, whole.unit.denominator]),
        "prices": {side: _spaced(prices) for side, prices in whole.prices.items()},
        "costs": list(map(_spaced, whole.costs)),
        "prefixes": prefixes,
    }


def _sketch(sketch: Sketch) -> dict[str, Any]:
    return sketch._asdict() | {
        "trees": [[branch._asdict() for branch in tree] for tree in sketch.trees],
        "samples": [
            each._asdict() | {"walks": list(map(_walk, each.walks))} for each in sketch.samples
        ],
    }


def _walk(walk: Walk) -> dict[str, Any]:
    turns = [
        *map(_turn, walk.first_turns),
        *filter(None, [walk.omitted]),
        *map(_turn, walk.last_turns),
    ]
    paid = (walk.last_turns or walk.first_turns)[-1].paid
    return {"branches": walk.branches, "turns": turns, "paid": show(paid), "height": walk.height}


def _turn(turn: Turn) -> dict[str, str]:
    return turn._asdict() | {"cost": show(turn.cost), "paid": show(turn.paid)}
