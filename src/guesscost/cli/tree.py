import sys
from functools import partial
from typing import Any

import click

from guesscost.api import formats
from guesscost.cli.problem_options import make_plan, make_statement, problem_options
from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import say, strong, working
from guesscost.explaining.nodes import Outline
from guesscost.explaining.tree_text import ASCII_GUIDES, tree_lines


@click.command(cls=RangeCommand)
@click.option("--depth", type=click.IntRange(min=1), metavar="D", help="Cut after D guesses.")
@click.option(
    "-o", "--output", metavar="FILE", help="Write .html, .txt, .json, .dot, .svg, .png or .pdf."
)
@problem_options
def tree(depth: int | None, output: str | None, as_json: bool, **options: Any) -> None:
    """The strategy as a web page, text, JSON, DOT or a picture.

    \b
    Examples:
      guesscost tree 30 -o plan.html
      guesscost tree 10
      guesscost tree 1e18 --depth 3
      guesscost tree 30 -o plan.svg
    """
    kinds = []
    if as_json or output is None:
        kinds.append("json" if as_json else "txt")
    if output is not None:
        kinds.append(formats.kind_of(output))
    lines = []
    with working():
        statement = make_statement(options)
        for kind in kinds:
            formats.require_room(statement.values.count, depth, kind)
        outline = Outline(make_plan(options, statement), depth)
        if output is not None:
            formats.save(outline, output)
        if as_json:
            lines = [formats.as_json(outline)]
        elif output is None:
            lines = list(tree_lines(outline.diagram(), partial(strong, colour="yellow")))
            if "utf" not in sys.stdout.encoding.lower():
                lines = [line.translate(ASCII_GUIDES) for line in lines]
    if lines:
        say(*lines)
