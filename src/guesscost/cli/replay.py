from typing import Any

import click

from guesscost.api.plan import Plan
from guesscost.api.search import Search
from guesscost.cli.options import RangeCommand, make_plan, make_problem, problem_options, split_list
from guesscost.cli.terminal import say, strong, working
from guesscost.core.amounts import show
from guesscost.render.documents import to_json
from guesscost.render.summary import caveats
from guesscost.render.text import path_lines
from guesscost.reports.replay import Replay, played, review, to_outcome

MOST_TERMS = 8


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
        problem = make_problem(options)
        outcome = to_outcome(problem, secret)
        plan = make_plan(options, problem)
        search = played(plan, outcome, None if guesses is None else split_list(guesses))
        game = review(plan, search, own_guesses=guesses is not None)
        if as_json:
            lines = [to_json(replay_document(plan, game))]
        else:
            notes = {step: [note] for step, note in game.wasted.items()}
            if game.gave_up is not None:
                notes.setdefault(game.gave_up, []).append("gave up the guarantee")
            lines = path_lines(search, {step: ", ".join(each) for step, each in notes.items()})
            lines += ["", *verdict_lines(plan, search, game, guesses is not None)]
    say(*lines)


def replay_document(plan: Plan, game: Replay) -> dict[str, Any]:
    return game._asdict() | {"exact": plan.exact}


def verdict_lines(plan: Plan, search: Search, game: Replay, own_guesses: bool) -> list[str]:
    """What a game cost, beside the guarantee."""
    values, guarantee = plan._values, show(game.guarantee)
    terms = [show(step.cost) for step in game.steps if step.cost]
    paid = (" + ".join(terms) + " = ") * (1 < len(terms) <= MOST_TERMS) + show(game.paid)
    if game.won:
        lines = [strong(f"Paid {paid}: {plan._problem._statement.describe(search._now.lo)}.")]
    else:
        lines = [strong(f"Paid {paid}. Unfinished: {values.span(*search._range)} is left.")]
    judge = plan._safest if own_guesses else plan
    if not own_guesses:
        lines.append(f"The plan never pays more than {guarantee}.")
    else:
        least = "the least sum" if judge.exact else "the best sum found"
        lines.append(f"{guarantee} is {least} that covers every outcome.")
        if game.won and values.count <= 10**30:  # Beyond that, a whole game takes a while.
            planned = plan._played(search._now.lo).spent
            lines.append(f"On this outcome the plan pays {show(planned)}.")
    if game.gave_up is not None and game.risked is not None:
        guess = values.text(search._moves[game.gave_up + 1].at)
        lines.append(
            f"Turn {game.gave_up + 1} gave up the guarantee: "
            f"after guessing {guess}, best play could cost {show(game.risked)}."
        )
    return lines + caveats(judge)
