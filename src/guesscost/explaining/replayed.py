"""One game, priced step by step and judged against the guarantee."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from guesscost.core.amounts import Amount
from guesscost.core.ledger import Ledger
from guesscost.core.solution import Solution
from guesscost.errors import InputError, quoted
from guesscost.explaining.paths import Path, Step, path_of, steps_of
from guesscost.explaining.summary import Standing, standing_of
from guesscost.inputs.statement import Statement
from guesscost.solvers.planning import Solved

MOST_VALUES_TO_COMPARE = 10**30  # Beyond that, a whole game of the plan's takes a while.


class Replay(NamedTuple):
    steps: list[Step]
    paid: Amount
    won: bool
    guarantee: Amount  # The plan's worst case; against your own guesses, the least of any plan.
    gave_up: int | None  # The index of the first step that risked more than the guarantee,
    risked: Amount | None  # and the most that best play could cost from then on, in all.
    wasted: dict[int, str]  # By index, the steps that were "repeated" or "ruled out".


class Review(NamedTuple):
    """The replay for people."""

    replay: Replay
    path: Path
    own_guesses: bool
    standing: Standing  # Of the plan whose worst case is the guarantee.
    planned: Amount | None  # Against your own guesses, what the plan pays on the same outcome.


def to_outcome(statement: Statement, secret: Any) -> int:
    """In a threshold search, None or "none" says that no value lies above the boundary."""
    values = statement.values
    says_none = str(secret).lower() == "none" and values.find(secret) is None
    return values.count if says_none and statement.problem.threshold else values.index(secret)


def played(solved: Solved, outcome: int, guesses: Iterable[Any] | None) -> Ledger:
    if guesses is None:
        return solved.solution.played(outcome)
    if isinstance(guesses, str) or not isinstance(guesses, Iterable):
        raise InputError("the guesses are not a list; give them like [2, 4, 5]")
    problem = solved.statement.problem
    ledger = Ledger(problem)
    for guess in guesses:
        if ledger.moves and ledger.moves[-1].answer == "hit":
            raise InputError(f"the guess {quoted(guess)} comes after the hit; end the list there")
        index = solved.statement.values.index(guess)
        ledger.record(index, problem.side_of(outcome, index))
    return ledger


def replay_of(solved: Solved, ledger: Ledger, own_guesses: bool) -> Replay:
    """Judge a search, finished or not. The plan's own guesses keep its guarantee by definition."""
    money, judge = solved.statement.money, _judge(solved, own_guesses)
    gave_up = risked = None
    wasted: dict[int, str] = {}
    tried: set[int] = set()
    lo, hi = 0, ledger.problem.count  # The range before each move.
    for step, move in enumerate(ledger.moves):
        if not lo <= move.at < hi:
            wasted[step] = "repeated" if move.at in tried else "ruled out"
        tried.add(move.at)
        if own_guesses and gave_up is None:
            if step in wasted:
                most = move.paid + judge.worst_over(lo, hi)
            else:
                most = move.paid - move.price + max(judge.worst_by_side(move.at, lo, hi).values())
            if most > judge.worst:
                gave_up, risked = step, money(most)
        lo, hi = move.lo, move.hi
    steps = steps_of(solved.statement, ledger)
    return Replay(steps, money(ledger.paid), lo == hi, money(judge.worst), gave_up, risked, wasted)


def review_of(solved: Solved, ledger: Ledger, own_guesses: bool) -> Review:
    statement, replay = solved.statement, replay_of(solved, ledger, own_guesses)
    planned = None
    if own_guesses and replay.won and statement.problem.count <= MOST_VALUES_TO_COMPARE:
        planned = statement.money(solved.solution.played(ledger.lo).paid)
    standing = standing_of(_judge(solved, own_guesses))
    return Review(replay, path_of(statement, ledger), own_guesses, standing, planned)


def _judge(solved: Solved, own_guesses: bool) -> Solution:
    return solved.safest if own_guesses else solved.solution
