"""Judge someone's solution of the plain game by its answers for n = 1, 2, ..."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from guesscost.core.amounts import Exact
from guesscost.reports.mistakes import Mistake, least_cost, mistake_behind

FURTHER = 12  # After a wrong answer, so many more are taken to tell the mistakes apart.

Failure = Literal["crash", "recursion", "timeout", "no_answer"]


class Attempt(NamedTuple):
    n: int
    got: Exact | str | None  # Text, if it returned something that is no number.
    failure: Failure | None = None
    output_tail: tuple[str, ...] = ()


class Check(NamedTuple):
    status: Literal["right", "wrong", "error"]
    attempt: Attempt  # The first that is not right, or else the last.
    expected: int
    mistake: Mistake | None = None
    compared: int = 0  # The mistake gives the same answers up to this n.


def check_of(attempts: Iterable[Attempt]) -> Check:
    """It stops taking attempts once it knows enough."""
    answers: dict[int, object] = {}
    wrong: Attempt | None = None
    for attempt in attempts:
        if attempt.failure and not wrong:
            return Check("error", attempt, least_cost(attempt.n))
        if attempt.failure:
            break
        answers[attempt.n] = attempt.got
        if not wrong and attempt.got != least_cost(attempt.n):
            wrong = attempt
        if wrong and attempt.n == wrong.n + FURTHER:
            break
    if not wrong:
        return Check("right", attempt, least_cost(attempt.n))
    return Check("wrong", wrong, least_cost(wrong.n), mistake_behind(answers), max(answers))
