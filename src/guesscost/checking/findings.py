"""Judge someone's solution of the plain game by its answers for n = 1, 2, ..."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from guesscost.checking.mistakes import Mistake, least_cost, mistakes_behind
from guesscost.core.amounts import Exact
from guesscost.inputs.terms import GAME_ANSWERS, Source, state
from guesscost.solvers.planning import plan_for

FURTHER = 12  # After a wrong answer, so many more are taken to tell the mistakes apart.
MOST_OTHERS = 9

Failure = Literal["compile", "crash", "index", "recursion", "memory", "timeout", "no_answer"]


class Attempt(NamedTuple):
    n: int
    got: Exact | str | None  # Text, if it returned something that is no number.
    failure: Failure | None = None
    output_tail: tuple[str, ...] = ()
    printed: bool = False  # Whether a function has printed anything so far.


class Proof(NamedTuple):
    """Why the right answer is right: the best first guess, and what the others would need."""

    guess: int
    below: int
    above: int
    others: dict[int, int]  # The nearest, if there are many.


class Check(NamedTuple):
    status: Literal["right", "wrong", "error"]
    attempt: Attempt  # The first that is not right, or else the last.
    expected: int
    mistakes: Sequence[Mistake] = ()
    compared: int = 0  # Each of those gives the same answers up to this n.
    proof: Proof | None = None


def check_of(attempts: Iterable[Attempt], text: str | None = None) -> Check:
    """It stops taking attempts once it knows enough. `text` is the solution's source, if known."""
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
    mistakes, proof = mistakes_behind(answers, text), _proof(wrong.n) if wrong.n > 1 else None
    return Check("wrong", wrong, least_cost(wrong.n), mistakes, max(answers), proof)


def _proof(n: int) -> Proof:
    solution = plan_for(state(GAME_ANSWERS, Source(n), {}, None), "worst").solution

    def sides(guess: int) -> tuple[int, int]:
        return solution.worst_over(0, guess - 1), solution.worst_over(guess, n)

    best = solution.first_guess + 1
    near = range(1, n + 1) if n <= MOST_OTHERS + 1 else range(best - 2, min(best + 2, n) + 1)
    return Proof(best, *sides(best), {x: x + max(sides(x)) for x in near if x != best})
