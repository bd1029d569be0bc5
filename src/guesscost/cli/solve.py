from typing import Any

import click

from guesscost.cli.options import RangeCommand, make_plan, problem_options
from guesscost.cli.terminal import say, strong, working
from guesscost.render.documents import summary, to_json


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
        plan = make_plan(options)
        if as_json:
            lines = [to_json(summary(plan))]
        else:
            from guesscost.render.summary import comparison, headline

            first = plan._values.text(plan._strategy.guess(0, plan._values.count))
            verb = "Probe" if plan._problem._statement.problem.threshold else "Guess"
            lines = [strong(headline(plan)), f"{verb} {first} first.", "", *comparison(plan)]
    say(*lines)
