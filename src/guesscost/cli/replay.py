from typing import Any

import click

from guesscost.cli.options import (
    RangeCommand,
    make_plan,
    make_statement,
    problem_options,
    split_list,
)
from guesscost.cli.terminal import say, strong, working
from guesscost.render.documents import replay_document, to_json
from guesscost.render.replay import review_lines
from guesscost.reports.replay import played, replay_of, review_of, to_outcome


@click.command(cls=RangeCommand)
@click.option(
    "--secret",
    required=True,
    metavar="S",
    help="The secret; for a threshold, the lowest value above the boundary, or 'none'.",
)
@click.option("--guesses", metavar="A,B,...", help="Your guesses. Default: the plan's.")
@problem_options
def replay(secret: str, guesses: str | None, as_json: bool, **options: Any) -> None:
    """Price one game step by step, yours or the plan's.

    \b
    Examples:
      guesscost replay 10 --secret 6
      guesscost replay 10 --secret 6 --guesses 2,4,5,6
    """
    with working():
        statement = make_statement(options)
        outcome = to_outcome(statement, secret)
        solved = make_plan(options, statement)
        ledger = played(solved, outcome, None if guesses is None else split_list(guesses))
        own_guesses = guesses is not None
        if as_json:
            game = replay_of(solved, ledger, own_guesses)
            lines = [to_json(replay_document(game, solved.solution.exact))]
        else:
            lines = review_lines(review_of(solved, ledger, own_guesses), strong)
    say(*lines)
