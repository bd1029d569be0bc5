"""What is searched and what it costs: immutable, and validated once.

Inside the package a range is the indexes lo <= i < hi, prices are whole numbers of one unit, and
an answer is named by where the search goes on: lower or higher.
"""

import math
import os
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias

from guesscost.core.amounts import Amount, simplest
from guesscost.core.series import Series
from guesscost.errors import InputError, quoted
from guesscost.inputs.costs import Cost, Points, require_listable, to_series
from guesscost.inputs.values import Values, to_values

ValuesLike: TypeAlias = int | str | Iterable[Any]
Number: TypeAlias = Any  # Any real number, or text that spells one.
FilePath: TypeAlias = str | os.PathLike[str]
Side: TypeAlias = Literal["lower", "higher", "hit"]


class Prices(NamedTuple):
    """The price of each guess by its answer, in whole units."""

    lower: Series
    higher: Series
    hit: Series
    unit: Fraction
    rounded: bool

    def of(self, side: Side, index: int) -> int:
        series: Series = getattr(self, side)
        return series[index]

    def money(self, units: int | Fraction) -> Amount:
        """Units in the user's terms: exact, unless the costs themselves are not."""
        return float(units * self.unit) if self.rounded else simplest(units * self.unit)


class Problem:
    """The common ground of `Game` and `Threshold`."""

    _values: Values
    _prices: Prices
    _weights: Series | None  # One for each outcome, or None if all are equally likely.
    _answers: dict[str, Side]  # What the user may be told, and where each answer leads.
    _gaps: int  # The outcomes of a range beyond one per value: 1 in a threshold search.

    def _build(
        self,
        values: ValuesLike | None,
        step: Number,
        table: Any,
        cost: Cost | None,
        by_side: dict[Side, tuple[str, Cost | None]],
        prior: Cost | None,
    ) -> None:
        columns: dict[str, Cost] = {}
        if table is not None:
            own = [name for name, _ in by_side.values()]
            self._values, columns = _from_table(table, values, step, own)
        elif values is None:
            raise InputError("there is nothing to search; give N, LO..HI, --values or --costs")
        else:
            self._values = to_values(values, step)

        built: dict[int, Series] = {}  # A function given as `cost` is called once for each value.
        chosen: dict[Side, Series] = {"hit": Series.straight(self._values.count, 0, 0)}
        general = columns.get("cost", "x" if self._values.numeric else 1)
        for side, (name, given) in by_side.items():
            fallbacks = [("cost", cost), (name, columns.get(name)), ("cost", general)]
            if side == "hit":
                fallbacks = [(name, columns.get(name, 0))]
            name, given = next(pair for pair in [(name, given), *fallbacks] if pair[1] is not None)
            assert given is not None
            if id(given) not in built:
                built[id(given)] = to_series(given, self._values, "--" + name.replace("_", "-"))
            chosen[side] = built[id(given)]
        self._prices = _in_one_unit(chosen["lower"], chosen["higher"], chosen["hit"])
        self._weights = self._weigh(columns.get("weight", "uniform") if prior is None else prior)

    def _weigh(self, prior: Cost) -> Series | None:
        values = self._values
        if isinstance(prior, str) and prior not in ("uniform", "log"):
            raise InputError(f"{quoted(prior)} is no prior; use uniform or log, or give weights")
        if isinstance(prior, str) and prior == "uniform":
            return None
        require_listable(values, "a prior other than uniform")
        if isinstance(prior, str):
            return _log_uniform(values, self._gaps)
        weights = to_series(prior, values, "the prior", spare=self._gaps)
        if not weights.most:
            raise InputError("every weight of the prior is zero; give some value a chance")
        if weights.constant:
            return None
        last = weights.items[-1:] * (values.count + self._gaps - weights.count)
        return Series.listed(weights.items + last, 1, weights.rounded)

    def _answer(self, side: Side) -> str:
        """The user's word for an answer."""
        return next(answer for answer, leads in self._answers.items() if leads == side)

    def _sides(self, lo: int, hi: int, guess: int) -> dict[Side, tuple[int, int]]:
        """The answers that a guess within the range can get, and the range that each leaves."""
        sides: dict[Side, tuple[int, int]] = {}
        if self._gaps or lo < guess:
            sides["lower"] = (lo, guess)
        if self._gaps or guess + 1 < hi:
            sides["higher"] = (guess + 1, hi)
        if not self._gaps:
            sides["hit"] = (guess, guess)
        return sides

    def _side_of(self, outcome: int, guess: int) -> Side:
        """The true answer. Outcome i of a threshold search has its boundary just below value i."""
        if outcome == guess and not self._gaps:
            return "hit"
        return "lower" if outcome <= guess else "higher"

    def _weight(self, lo: int, hi: int) -> int:
        """The prior's weight on the outcomes of a range."""
        end = hi + self._gaps
        return sum(self._weights.items[lo:end]) if self._weights else end - lo

    def _describe(self, outcome: int) -> str:
        """An outcome in words."""
        values = self._values
        if not self._gaps:
            return f"the secret is {values.text(outcome)}"
        below, above = self._answer("higher"), self._answer("lower")
        if outcome in (0, values.count):
            return "all pass" if (below if outcome else above) == "pass" else "none pass"
        verbs = {"pass": "passes", "fail": "fails"}
        low, high = values.text(outcome - 1), values.text(outcome)
        return f"{low} {verbs[below]} and {high} {verbs[above]}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self._values}>"


class Game(Problem):
    """Find a secret among the values. A guess is too low, too high or a hit.

    By default a wrong guess x costs x (a wrong label costs 1) and the hit is free. A cost is a
    number, a formula in x, a sequence, a mapping, a function of the value, or `Points`.

    >>> Game(range(1, 101), cost="x^2", hit_cost=5)
    <Game on 1..100>
    """

    def __init__(
        self,
        values: ValuesLike | None = None,
        *,
        cost: Cost | None = None,
        low_cost: Cost | None = None,
        high_cost: Cost | None = None,
        hit_cost: Cost | None = None,
        prior: Cost | None = None,
        step: Number = None,
        costs: FilePath | None = None,
    ) -> None:
        self._gaps = 0
        self._answers = {"lower": "lower", "higher": "higher", "hit": "hit"}
        by_side: dict[Side, tuple[str, Cost | None]] = {
            "higher": ("low_cost", low_cost),
            "lower": ("high_cost", high_cost),
            "hit": ("hit_cost", hit_cost),
        }
        self._build(values, step, costs, cost, by_side, prior)


class Threshold(Problem):
    """Find where the values stop passing (or, with `passing="high"`, start). Every probe is paid.

    n values give n + 1 outcomes, as all may pass or none. Costs are given as for `Game`.
    """

    def __init__(
        self,
        values: ValuesLike | None = None,
        *,
        cost: Cost | None = None,
        pass_cost: Cost | None = None,
        fail_cost: Cost | None = None,
        passing: str = "low",
        prior: Cost | None = None,
        step: Number = None,
        costs: FilePath | None = None,
    ) -> None:
        if passing not in ("low", "high"):
            raise InputError(f"{quoted(passing)} is no end of the range; passing is low or high")
        self._gaps = 1
        self._answers = {"pass": "higher", "fail": "lower"}
        if passing == "high":
            self._answers = {"pass": "lower", "fail": "higher"}
        by_side: dict[Side, tuple[str, Cost | None]] = {
            self._answers["pass"]: ("pass_cost", pass_cost),
            self._answers["fail"]: ("fail_cost", fail_cost),
        }
        self._build(values, step, costs, cost, by_side, prior)


def _from_table(
    source: Any, given: ValuesLike | None, step: Number, own: list[str]
) -> tuple[Values, dict[str, Cost]]:
    from guesscost.inputs.tables.cost_table import CostTable, read_cost_table

    table = source if isinstance(source, CostTable) else read_cost_table(source)
    for name in table.columns.keys() - {"cost", "weight", *own}:
        raise InputError(
            f"the table's {name} is for the other kind of search; use {' or '.join(own)}"
        )
    rows = to_values(table.values)
    if given is None and step is None:
        return rows, dict(table.columns)
    if given is None and rows.numeric:
        raise InputError("--step needs a range to step through; give LO..HI with the table")
    values = to_values(table.values if given is None else given, step)
    keys = list(rows.all())
    if rows.numeric and (values.numeric or isinstance(table.values, range)):
        return values, {n: Points(zip(keys, c, strict=True)) for n, c in table.columns.items()}
    return values, {n: dict(zip(keys, c, strict=True)) for n, c in table.columns.items()}


def _in_one_unit(lower: Series, higher: Series, hit: Series) -> Prices:
    distinct = {lower, higher, hit}
    divisors = [series.divisor() for series in distinct]
    unit = Fraction(
        math.gcd(*(divisor.numerator for divisor in divisors)) or 1,
        math.lcm(*(divisor.denominator for divisor in divisors)),
    )
    whole = {series: series.in_units(unit) for series in distinct}
    rounded = any(series.rounded for series in distinct)
    return Prices(whole[lower], whole[higher], whole[hit], unit, rounded)


def _log_uniform(values: Values, gaps: int) -> Series | None:
    """Each outcome weighs the logarithm of the stretch from its value to the next."""
    if values.x.least <= 0:
        raise InputError(f"a log prior needs values above zero, not {values}; start higher")
    if values.count == 1:
        return None
    edges = values.x.items
    last_step = edges[-1] - edges[-2]
    edges = edges + [edges[-1] + last_step * more for more in range(1, gaps + 2)]
    return Series.rounding([math.log1p((high - low) / low) for low, high in pairwise(edges)])
