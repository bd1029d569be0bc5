"""Well-known wrong solutions of the plain game, to recognise them by their answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from guesscost.inputs.options import GAME_ANSWERS, Source, state
from guesscost.solvers.planning import plan_for

MOST_VALUES = 300  # Past it, working out what a mistake would answer takes a while.

Roots = dict[tuple[int, int], int]
Guesses = Callable[[int, int, Roots], Iterable[int]]


class Mistake(NamedTuple):
    name: str
    what: str  # To follow "a solution that".
    remedy: str


MIDDLE = Mistake(
    "middle", "always guesses the middle", "The expensive side must be shorter: try every guess."
)
KNUTH = Mistake(
    "knuth",
    "takes the best guess to lie between those of two shorter ranges, as in Knuth's speed-up",
    "Here the best guess can jump back: try every guess.",
)
LAST_GUESS = Mistake("last_guess", "pays for the last guess", "One number left costs nothing.")
PERFECT = Mistake(
    "perfect_sides",
    "tries only the guesses n - (2^k - 1)",
    "That pattern breaks at n = 124: try every guess.",
)
OFF_BY_ONE = Mistake("off_by_one", "has one number too few or too many", "The numbers are 1 to n.")


def least_cost(n: int, hit_cost: str = "0") -> int:
    statement = state(GAME_ANSWERS, Source(max(n, 1)), {"hit_cost": hit_cost}, None)
    return int(statement.money(plan_for(statement, "worst").solution.worst))


def mistake_behind(answers: Mapping[int, object]) -> Mistake | None:
    """The mistake that gives every one of these answers, by n."""
    if max(answers) > MOST_VALUES:
        return None
    for mistake, answer_for in _wrong_solutions():
        if all(answer_for(n) == answer for n, answer in answers.items()):
            return mistake
    return None


def _wrong_solutions() -> Iterator[tuple[Mistake, Callable[[int], int]]]:
    yield LAST_GUESS, partial(least_cost, hit_cost="x")
    yield OFF_BY_ONE, lambda n: least_cost(n - 1)
    yield OFF_BY_ONE, lambda n: least_cost(n + 1)
    yield MIDDLE, _Restricted(lambda lo, hi, _: [(lo + hi) // 2])
    yield MIDDLE, _Restricted(lambda lo, hi, _: [(lo + hi + 1) // 2])
    yield MIDDLE, _Restricted(lambda lo, hi, _: [lo if hi - lo == 1 else (lo + hi + 1) // 2])
    yield KNUTH, _Restricted(_between_roots)
    yield KNUTH, _Restricted(lambda lo, hi, roots: reversed(_between_roots(lo, hi, roots)))
    yield PERFECT, _Restricted(_under_perfect_sides)


class _Restricted:
    """The recurrence on lo..hi, ends included, over some guesses only. Ties go to the first."""

    def __init__(self, guesses: Guesses) -> None:
        self._guesses, self._filled = guesses, 0
        self._costs: dict[tuple[int, int], int] = {}
        self._roots: Roots = {}

    def __call__(self, n: int) -> int:
        for hi in range(self._filled + 1, n + 1):
            self._roots[hi, hi] = self._filled = hi
            for lo in reversed(range(1, hi)):
                cost = partial(self._after, lo, hi)
                self._roots[lo, hi] = best = min(self._guesses(lo, hi, self._roots), key=cost)
                self._costs[lo, hi] = cost(best)
        return self._costs.get((1, n), 0)

    def _after(self, lo: int, hi: int, x: int) -> int:
        return x + max(self._costs.get((lo, x - 1), 0), self._costs.get((x + 1, hi), 0))


def _between_roots(lo: int, hi: int, roots: Roots) -> range:
    first, last = sorted((roots[lo, hi - 1], roots[lo + 1, hi]))
    return range(first, last + 1)


def _under_perfect_sides(lo: int, hi: int, _: Roots) -> list[int]:
    return [hi - (2**k - 1) for k in range(1, (hi - lo + 1).bit_length())]
