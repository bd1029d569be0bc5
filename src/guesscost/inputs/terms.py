"""Put the options of a problem together into a statement, checking them once."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from guesscost.core.amounts import Number, show
from guesscost.core.problem import Prices, Problem, Side
from guesscost.core.series import MOST_LISTED, Series
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.costs import Cost, require_listable, to_series
from guesscost.inputs.points import Points
from guesscost.inputs.statement import Statement
from guesscost.inputs.values.kinds import Tolerance, Values
from guesscost.inputs.values.ranges import ValuesLike, to_values
from guesscost.notes import held, note

# The option that prices each of the user's answers. "higher" follows a guess that was too low.
COST_NAMES = {
    "higher": "low_cost",
    "lower": "high_cost",
    "hit": "hit_cost",
    "pass": "pass_cost",
    "fail": "fail_cost",
}
GAME_ANSWERS: dict[str, Side] = {"lower": "lower", "higher": "higher", "hit": "hit"}


class Source(NamedTuple):
    """Where the values come from, and how to read them. `table` is a path, or a table."""

    values: ValuesLike | None
    step: Number = None
    labels: bool | None = None
    table: Any = None
    value_column: str | int | None = None
    cost_column: str | int | None = None
    tolerance: Number | Tolerance = None  # Of a real search, which alone can take a real range.


class Terms:
    """The values, and each answer's cost as it was given. Nothing is priced yet.

    `costs` holds the option "cost" and that of each answer.
    """

    def __init__(
        self,
        answers: dict[str, Side],
        source: Source,
        costs: dict[str, Cost | None],
        prior: Cost | None,
    ) -> None:
        names = {answers[word]: name for word, name in COST_NAMES.items() if word in answers}
        self.answers, self.threshold = answers, "hit" not in answers
        self.values, columns, unused = _values_and_columns(source, list(names.values()))
        self.prior = columns.get("weight") if prior is None else prior
        self._costs = {
            side: _cost_for(name, costs, columns) or _default(name, self.values, unused)
            for side, name in names.items()
        }

    @property
    def follows_a_rule(self) -> bool:
        """Whether the costs can be worked out for some of the values alone."""
        listed = (
            isinstance(c, Iterable | Series) and not isinstance(c, str)
            for _, c in self._costs.values()
        )
        return self.values.numeric and not any(listed)

    def statement(self) -> Statement:
        prices, unit = _in_one_unit(self.prices(self.values))
        return Statement(
            Problem(prices, self.weights(), self.threshold), self.values, unit, self.answers
        )

    def prices(self, values: Values) -> Prices:
        """Return the prices in the user's money, for these values or a selection of them."""
        built: dict[int, Series] = {}  # A function given as `cost` is called once for each value.
        series: dict[Side, Series] = {"hit": Series.straight(values.count, 0, 0)}
        for side, (name, cost) in self._costs.items():
            if id(cost) not in built:
                built[id(cost)] = to_series(cost, values, option(name))
            series[side] = built[id(cost)]
        return Prices(series["lower"], series["higher"], series["hit"])

    def weights(self) -> Series | None:
        outcomes = self.values.count + 1 if self.threshold else self.values.count
        return _weights("uniform" if self.prior is None else self.prior, self.values, outcomes)


@held()
def state(
    answers: dict[str, Side], source: Source, costs: dict[str, Cost | None], prior: Cost | None
) -> Statement:
    return Terms(answers, source, costs, prior).statement()


def threshold_answers(passing: str) -> dict[str, Side]:
    if passing not in ("low", "high"):
        raise InputError(f"{quoted(passing)} is no end of the range; passing is low or high")
    return (
        {"pass": "higher", "fail": "lower"}
        if passing == "low"
        else {"pass": "lower", "fail": "higher"}
    )


def _cost_for(
    own_name: str, options: dict[str, Cost | None], columns: dict[str, Cost]
) -> tuple[str, Cost] | None:
    """Return an answer's cost and its name. Options beat columns, and its own name beats "cost"."""
    names = [own_name] if own_name == "hit_cost" else [own_name, "cost"]
    for source in options, columns:
        for name in names:
            if (cost := source.get(name)) is not None:
                return name, cost
    return None


def _default(own_name: str, values: Values, unused: list[str]) -> tuple[str, Cost]:
    if own_name == "hit_cost":
        return own_name, 0
    cost: Cost = "x" if values.numeric else 1
    if unused:
        note(
            f"the table has no {own_name}, so that is {cost}, and its column {quoted(unused[0])} "
            f"is unused; rename the column, or give {option(own_name)}"
        )
    elif values.may_be_versions():
        note(
            f"took {values} as numbers, so trying {values.text(0)} costs {show(values.number(0))}; "
            f"for versions, give {option('labels', True)}"
        )
    return "cost", cost


def _values_and_columns(
    source: Source, own: list[str]
) -> tuple[Values, dict[str, Cost], list[str]]:
    """Return the values, the table's amounts by name, and the headings of its unused columns."""
    if source.table is None:
        for name in "value_column", "cost_column":
            if getattr(source, name) is not None:
                raise InputError(f"{option(name)} needs a table; give one as {option('costs')}")
        if source.values is None:
            ways = f"N, LO..HI, {option('values')} or {option('costs')}"
            raise InputError(f"there is nothing to search; give {ways}")
        return to_values(source.values, source.step, source.labels, source.tolerance), {}, []

    from guesscost.inputs.tables.cost_table import CostTable, read_cost_table
    from guesscost.inputs.tables.roles import Picks

    table = source.table
    if not isinstance(table, CostTable):
        table = read_cost_table(
            table, Picks(source.value_column, source.cost_column), source.labels
        )
    if foreign := [name for name in table.columns if name not in ("cost", "weight", *own)]:
        raise InputError(
            f"the table's {foreign[0]} is for the other kind of search; use {' or '.join(own)}"
        )
    rows = to_values(table.values, None, source.labels)
    if source.values is None and source.step is None:
        return rows, dict(table.columns), table.unused
    if source.values is None and rows.numeric:
        raise InputError(
            f"{option('step')} needs a range to step through; give LO..HI with the table"
        )
    given = table.values if source.values is None else source.values
    values = to_values(given, source.step, source.labels, source.tolerance)
    measured = rows.numeric and (values.numeric or isinstance(table.values, range))
    keys = list(rows.all()) if measured else [_key(values, rows, at) for at in range(rows.count)]
    columns: dict[str, Cost] = {}
    for name in table.columns:
        pairs = zip(keys, table.amounts(name), strict=True)
        columns[name] = Points(pairs) if measured else dict(pairs)
    return values, columns, table.unused


def _key(values: Values, rows: Values, row: int) -> Any:
    """Return the value that a table's row stands for.

    A few versions picked from a table may look like numbers, so rows are matched by text.
    """
    index = values.find(text := rows.text(row))
    return values[index] if index is not None and values.text(index) == text else rows[row]


def _in_one_unit(prices: Prices) -> tuple[Prices, Fraction]:
    """Return the prices as multiples of the largest unit that divides them all, and that unit."""
    distinct = set(prices)
    divisors = [series.divisor() for series in distinct]
    unit = Fraction(
        math.gcd(*(divisor.numerator for divisor in divisors)) or 1,
        math.lcm(*(divisor.denominator for divisor in divisors)),
    )
    whole = {series: series.in_units(unit) for series in distinct}
    return Prices(whole[prices.lower], whole[prices.higher], whole[prices.hit]), unit


def _weights(prior: Cost, values: Values, outcomes: int) -> Series | None:
    if isinstance(prior, str) and prior not in ("uniform", "log"):
        raise InputError(f"{quoted(prior)} is no prior; use uniform or log, or give weights")
    if isinstance(prior, str) and prior == "uniform":
        return None
    if isinstance(prior, str):
        return _log_uniform(values, outcomes)
    require_listable(values, "a prior other than uniform or log")
    weights = to_series(prior, values, "the prior", spare=outcomes - values.count)
    if not weights.most:
        raise InputError("every weight of the prior is zero; give some value a chance")
    if weights.constant:
        return None
    items = weights.items
    if len(items) < outcomes:  # The outcome above the last value weighs as much as that value.
        items = [*items, items[-1]]
    return Series.listed(items, 1, weights.rounded)


def _log_uniform(values: Values, outcomes: int) -> Series | None:
    """Return the weights of a log prior.

    Each outcome weighs the logarithm of the stretch from its value to the next.
    """
    if values.x.least <= 0:
        raise InputError(f"a log prior needs values above zero, not {values}; start higher")
    if values.count == 1:
        return None
    if values.x.line and values.count > MOST_LISTED:
        from guesscost.inputs.formulas.fitting import log_weights

        return log_weights(*values.x.line, outcomes)
    require_listable(values, "a log prior on uneven values")
    edges = list(values.x.items)
    last_step = edges[-1] - edges[-2]
    while len(edges) <= outcomes:
        edges.append(edges[-1] + last_step)
    return Series.rounding([math.log1p((high - low) / low) for low, high in pairwise(edges)])
