"""One game, priced step by step."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from guesscost.api.plan import Plan, require_plan
from guesscost.api.problems import Problem
from guesscost.api.search import Search, Step
from guesscost.core.amounts import Amount
from guesscost.errors import InputError, quoted


class Replay(NamedTuple):
    steps: list[Step]
    paid: Amount
    won: bool
    guarantee: Amount  # The plan's worst case; against your own guesses, the least of any plan.
    gave_up: int | None  # The index of the first step that risked more than the guarantee,
    risked: Amount | None  # and the most that best play could cost from then on, in all.
    wasted: dict[int, str]  # By index, the steps that were "repeated" or "ruled out".


def replay(plan: Plan, secret: Any, guesses: Iterable[Any] | None = None) -> Replay:
    """Price the plan's game against a secret, or a game of your own guesses.

    The secret of a threshold search is the lowest value above the boundary, or None if there
    is no such value.

    >>> import guesscost
    >>> game = replay(guesscost.solve(guesscost.Game(10)), 6, [2, 4, 5, 6])
    >>> game.paid, game.won, game.gave_up
    (11, True, 0)
    """
    require_plan(plan)
    search = played(plan, to_outcome(plan._problem, secret), guesses)
    return review(plan, search, own_guesses=guesses is not None)


def to_outcome(problem: Problem, secret: Any) -> int:
    values = problem._statement.values
    if (
        problem._statement.problem.threshold
        and str(secret).lower() == "none"
        and values.find(secret) is None
    ):
        return values.count
    return values.index(secret)


def played(plan: Plan, outcome: int, guesses: Iterable[Any] | None) -> Search:
    if guesses is None:
        return plan._played(outcome)
    if isinstance(guesses, str) or not isinstance(guesses, Iterable):
        raise InputError("the guesses are not a list; give them like [2, 4, 5]")
    problem, search = plan._problem, plan.start()
    for guess in guesses:
        if search._now.answer == "hit":
            raise InputError(f"the guess {quoted(guess)} comes after the hit; end the list there")
        index = plan._values.index(guess)
        search._tell(
            index, problem._statement.word(problem._statement.problem.side_of(outcome, index))
        )
    return search


def review(plan: Plan, search: Search, own_guesses: bool) -> Replay:
    """Judge a search, finished or not. The plan's own guesses keep its guarantee by definition."""
    judge = plan._safest if own_guesses else plan
    guarantee = judge._worst(0, plan._values.count)
    gave_up = risked = None
    wasted: dict[int, str] = {}
    tried: set[int] = set()
    for step, (before, move) in enumerate(zip(search._moves, search._moves[1:], strict=False)):
        if not before.lo <= move.at < before.hi:
            wasted[step] = "repeated" if move.at in tried else "ruled out"
        tried.add(move.at)
        if own_guesses and gave_up is None:
            if step in wasted:
                most = move.paid + judge._worst(move.lo, move.hi)
            else:
                sides = judge._worst_by_side(move.at, before.lo, before.hi)
                most = before.paid + max(sides.values())
            if most > guarantee:
                gave_up, risked = step, plan._money(most)
    won = search.remaining is None
    return Replay(search.steps, search.spent, won, plan._money(guarantee), gave_up, risked, wasted)
