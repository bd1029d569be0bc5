import sys
from typing import Any

import click

from guesscost.api import trees
from guesscost.cli.options import RangeCommand, make_plan, make_problem, problem_options
from guesscost.cli.terminal import say, strong, working
from guesscost.render.text import ASCII_GUIDES


@click.command(cls=RangeCommand)
@click.option("--depth", type=click.IntRange(min=1), metavar="D", help="Cut after D guesses.")
@click.option("-o", "--output", metavar="FILE", help="Write .txt, .json, .dot, .svg, .png or .pdf.")
@problem_options
def tree(depth: int | None, output: str | None, as_json: bool, **options: Any) -> None:
    """The strategy as text, JSON, DOT or a picture.

    \b
    Examples:
      guesscost tree 10
      guesscost tree 1e18 --depth 3
      guesscost tree 30 -o plan.svg
    """
    shown = "json" if as_json else "txt" if output is None else None
    kinds = filter(None, [shown, None if output is None else trees.kind_of(output)])
    with working():
        problem = make_problem(options)
        for kind in kinds:
            trees.require_room(problem._statement.values.count, depth, kind)
        whole = trees.tree(make_plan(options, problem), depth)
        if output is not None:
            whole.save(output)
        text = whole._text(shown) if shown else ""
    if shown == "txt":
        if "utf" not in sys.stdout.encoding.lower():
            text = text.translate(ASCII_GUIDES)
        say(*(_emphasised(line) for line in text.split("\n")))
    elif shown:
        say(text)


def _emphasised(line: str) -> str:
    words = line.lstrip("├└│─|`- ")
    return line.removesuffix(words) + strong(words, "yellow") if line.endswith(" *") else line
