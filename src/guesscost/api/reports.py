"""`explain` and `replay`."""

from collections.abc import Iterable
from typing import Any

from guesscost.api.plan import Plan, solved_of
from guesscost.explaining.explanation import Explanation, explanation_of
from guesscost.explaining.replayed import Replay, played, replay_of, to_outcome


def explain(plan: Plan, *, every: bool = False) -> Explanation:
    """The first guesses and the most expensive path. Past 200 values, a selection unless `every`.

    >>> import guesscost
    >>> [option.worst_cost for option in explain(guesscost.solve(guesscost.Game(3))).options]
    [3, 2, 4]
    """
    return explanation_of(solved_of(plan), every)


def replay(plan: Plan, secret: Any, guesses: Iterable[Any] | None = None) -> Replay:
    """Price the plan's game against a secret, or a game of your own guesses.

    The secret of a threshold search is the lowest value above the boundary, or None if there
    is no such value.

    >>> import guesscost
    >>> game = replay(guesscost.solve(guesscost.Game(10)), 6, [2, 4, 5, 6])
    >>> game.paid, game.won, game.gave_up
    (11, True, 0)
    """
    solved = solved_of(plan)
    ledger = played(solved, to_outcome(solved.statement, secret), guesses)
    return replay_of(solved, ledger, own_guesses=guesses is not None)
