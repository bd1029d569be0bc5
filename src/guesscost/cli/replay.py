import time
from typing import Any

import click

from guesscost.cli.problem_options import (
    make_plan,
    make_statement,
    problem_options,
    split_list,
)
from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import PATIENCE, say, strong, working
from guesscost.core import progress
from guesscost.core.ledger import Ledger
from guesscost.display.exact_json import to_json
from guesscost.explaining.documents import replay_document
from guesscost.explaining.path_text import path_lines, turn_line
from guesscost.explaining.paths import Turn, path_of, turn_of
from guesscost.explaining.replay_text import review_lines, verdict_lines
from guesscost.explaining.replayed import played, replay_of, review_of, to_outcome
from guesscost.solvers.planning import Solved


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
        own_guesses = guesses is not None
        if as_json or own_guesses:
            ledger = played(solved, outcome, None if guesses is None else split_list(guesses))
        else:
            ledger = _begun(solved, outcome)
        review = None if as_json else review_of(solved, ledger, own_guesses)
        game = review.replay if review else replay_of(solved, ledger, own_guesses)
    if review is None:
        say(to_json(replay_document(game, solved.solution.exact)))
    elif game.won or own_guesses:
        say(*review_lines(review, strong))
    else:
        _show_as_it_goes(solved, ledger, outcome)


def _begun(solved: Solved, outcome: int) -> Ledger:
    """The plan's game, as far as it gets before the user would wonder."""
    ledger = Ledger(solved.statement.problem)
    solved.solution.move(ledger, outcome)
    deadline = time.monotonic() + PATIENCE
    with progress.task("Playing"):
        while time.monotonic() < deadline and solved.solution.move(ledger, outcome):
            pass
    return ledger


def _show_as_it_goes(solved: Solved, ledger: Ledger, outcome: int) -> None:
    statement = solved.statement
    path = path_of(statement, ledger)
    longest = max((turn.guess for turn in path.turns), key=len).rjust(len("guess"))
    dearest = max(turn.cost for turn in path.turns)
    widest = Turn(longest, "answer", dearest, statement.money(solved.solution.worst))
    say(*path_lines(path._replace(turns=[*path.turns, widest]), {})[:-1])
    while solved.solution.move(ledger, outcome):
        say(turn_line(turn_of(statement, ledger.moves[-1]), widest))
    say("", *verdict_lines(review_of(solved, ledger, own_guesses=False), strong))
