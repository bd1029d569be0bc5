from typing import Any

import click

from guesscost.cli.problem_options import make_plan, problem_options
from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import say, strong, working
from guesscost.display.exact_json import to_json
from guesscost.explaining.documents import summary_document
from guesscost.explaining.summary import summary_of
from guesscost.explaining.summary_text import summary_lines


@click.command(cls=RangeCommand)
@problem_options
def solve(as_json: bool, **options: Any) -> None:
    """The least cost and the first guess, beside bisection.

    \b
    Examples:
      guesscost solve 10
      guesscost solve 1e18 --json
      guesscost solve 50..200 --cost '5 + 0.01*x^2'
      guesscost solve 1000 --pass-cost 1 --fail-cost 10
    """
    with working():
        summary = summary_of(make_plan(options))
    if as_json:
        say(to_json(summary_document(summary)))
    else:
        say(*summary_lines(summary, strong))
