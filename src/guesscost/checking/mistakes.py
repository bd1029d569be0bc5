"""Well-known wrong solutions of the plain game, to recognise them by their answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import combinations, product
from typing import NamedTuple

from guesscost.checking.outline import without_comments
from guesscost.inputs.terms import GAME_ANSWERS, Source, state
from guesscost.solvers.planning import plan_for

MOST_VALUES = 300  # Past it, working out what a mistake would answer takes a while.

Roots = dict[tuple[int, int], int]
Count = Callable[[int, tuple[int, int], tuple[int, int]], int]
Guesses = Callable[[int, int, Roots], Iterable[int]]


class Mistake(NamedTuple):
    name: str
    what: str  # To follow "a solution that".
    remedy: str
    # A source is cleared of this mistake if it has the first pattern, or lacks the second.
    unless: str | None = None
    needs: str | None = None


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
BOTH_SIDES = Mistake(
    "both_sides",
    "adds the costs of the two sides",
    "The secret lies on one side only: take the larger.",
)
SHIFTED = Mistake(
    "shifted_range",
    "prices a range by the one of its length that starts at 1",
    "Higher numbers cost more, so their best guesses differ: keep both ends of each range.",
)
_MIN, _MAX = r"(?i)(?<![\w:])(std::|f)?min\s*\(", r"(?i)(?<![\w:])(std::|f)?max\s*\("
IGNORES_N = Mistake(
    "ignores_n",
    "ignores n",
    "A function must use its argument, and a command must read its {}.",
    unless=_MIN,
)
STARTS_AT_ZERO = Mistake(
    "starts_at_zero",
    "takes the least of all guesses, starting from 0",
    "Nothing is below 0: start each range's cost at infinity, such as INT_MAX.",
    needs=f"{_MIN}|<",
)
WRONG_ORDER = Mistake(
    "wrong_order",
    "reads cells of its table before they are filled",
    "A range needs all the shorter ones within it: fill by length, or with lo going down.",
    needs=r"(?s)\bfor\b.*\bfor\b.*\bfor\b",
)
CHEAPER_SIDE = Mistake(
    "cheaper_side",
    "takes the cheaper side of a guess, with min in place of max",
    "The secret may lie on either side: be ready for the more expensive one.",
    unless=_MAX,
)
WORST_GUESS = Mistake(
    "worst_guess",
    "takes the most expensive guess, with max in place of min",
    "You choose the guess, so take the cheapest. Only the side is not your choice.",
)


def least_cost(n: int, hit_cost: str = "0") -> int:
    statement = state(GAME_ANSWERS, Source(max(n, 1)), {"hit_cost": hit_cost}, None)
    return int(statement.money(plan_for(statement, "worst").solution.worst))


def mistakes_behind(answers: Mapping[int, object], text: str | None) -> list[Mistake]:
    """Return the mistakes that give every one of these answers, by n.

    Where there are several, the solution's source may clear some of them.
    """
    found = []
    for mistake, answer_for in _wrong_solutions() if max(answers) <= MOST_VALUES else ():
        if mistake not in found and all(answer_for(n) == got for n, got in answers.items()):
            found.append(mistake)
    if len(answers) > 2 and len(set(answers.values())) == 1:
        found.append(IGNORES_N)
    if text is None or len(found) < 2:
        return found
    code = without_comments(text)
    return [each for each in found if _may_be_in(code, each)] or found


def _may_be_in(code: str, mistake: Mistake) -> bool:
    if mistake == WRONG_ORDER and len(re.findall(_MIN, code)) > 1 and not re.search(_MAX, code):
        return False  # It has a min where the max belongs, which explains it as well.
    is_cleared = mistake.unless and re.search(mistake.unless, code)
    return not is_cleared and bool(re.search(mistake.needs or "", code))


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
    yield BOTH_SIDES, _Restricted(lambda lo, hi, _: range(lo, hi + 1), sum)
    for count in _COUNTS_OF_GUESSES:
        yield SHIFTED, partial(_by_length, count)
    for guesses, knows_pairs in product(_USUAL_GUESSES, (False, True)):
        table = _Table(guesses, knows_pairs)
        yield STARTS_AT_ZERO, table._replace(pick=lambda costs: min([0, *costs])).answer
        yield CHEAPER_SIDE, table._replace(join=min).answer
        yield WORST_GUESS, table._replace(pick=max).answer
        yield WORST_GUESS, table._replace(pick=max, join=min).answer
        for order in _WRONG_ORDERS:
            yield WRONG_ORDER, table._replace(order=order).answer


# Right solutions try all the guesses of lo..hi, or leave out one end or both.
_USUAL_GUESSES: list[Callable[[int, int], range]] = [
    lambda lo, hi: range(lo, hi + 1),
    lambda lo, hi: range(lo, hi),
    lambda lo, hi: range(lo + 1, hi) or range(lo, hi),
    lambda lo, hi: range((lo + hi) // 2, hi + 1),
    lambda lo, hi: range((lo + hi) // 2, hi),
]
# Keys by which to sort the ranges: with lo going up; and with both ends going down.
_WRONG_ORDERS: list[Callable[[int, int], tuple[int, int]]] = [
    lambda lo, hi: (lo, hi),
    lambda lo, hi: (-lo, -hi),
]


class _Table(NamedTuple):
    """A table of zeros that is filled in some `order`; if it `knows_pairs`, with those first."""

    guesses: Callable[[int, int], range]
    knows_pairs: bool
    pick: Callable[[Iterable[int]], int] = min
    join: Callable[[int, int], int] = max
    order: Callable[[int, int], tuple[int, int]] = lambda lo, hi: (-lo, hi)

    def answer(self, n: int) -> int:
        pairs = {(lo, lo + 1): lo for lo in range(1, n) if self.knows_pairs}
        costs = defaultdict(int, pairs)
        ranges = [x for x in combinations(range(1, n + 1), 2) if x not in pairs]
        for lo, hi in sorted(ranges, key=lambda ends: self.order(*ends)):
            sides = ((x, costs[lo, x - 1], costs[x + 1, hi]) for x in self.guesses(lo, hi))
            costs[lo, hi] = self.pick(x + self.join(below, above) for x, below, above in sides)
        return costs[1, n]


# Ways to count the wrong guesses in a range: from its length, or from those of its sides, which are
# given as (cost, count).
_COUNTS_OF_GUESSES: list[Count] = [
    lambda length, lower, higher: 0,
    lambda length, lower, higher: length.bit_length() - 1,
    lambda length, lower, higher: 1 + max(lower[1], higher[1]),
    lambda length, lower, higher: 1 + max(lower, higher)[1],
    lambda length, lower, higher: 1 + (higher if higher[0] >= lower[0] else lower)[1],
]


def _by_length(count: Count, n: int) -> int:
    return _with_count(count, n)[0]


@cache
def _with_count(count: Count, n: int) -> tuple[int, int]:
    """The side above x is priced as if it began at 1, plus x for each of its wrong guesses."""
    options = []
    for x in range(1, n + 1) if n > 1 else ():
        lower, (cost, guesses) = _with_count(count, x - 1), _with_count(count, n - x)
        higher = cost + x * guesses, guesses
        options.append((x + max(lower[0], higher[0]), count(n, lower, higher)))
    return min(options, default=(0, 0))


class _Restricted:
    """The recurrence on lo..hi, ends included, over some guesses only. Ties go to the first."""

    def __init__(self, guesses: Guesses, join: Callable[[list[int]], int] = max) -> None:
        self._guesses, self._join, self._filled = guesses, join, 0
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
        return x + self._join([self._costs.get((lo, x - 1), 0), self._costs.get((x + 1, hi), 0)])


def _between_roots(lo: int, hi: int, roots: Roots) -> range:
    first, last = sorted((roots[lo, hi - 1], roots[lo + 1, hi]))
    return range(first, last + 1)


def _under_perfect_sides(lo: int, hi: int, _: Roots) -> list[int]:
    return [hi - (2**k - 1) for k in range(1, (hi - lo + 1).bit_length())]
