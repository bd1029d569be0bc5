"""Put the options of a problem together into a statement, checking them once."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from guesscost.core.amounts import Number
from guesscost.core.problem import Prices, Problem, Side
from guesscost.core.series import Series
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.costs import Cost, require_listable, to_series
from guesscost.inputs.points import Points
from guesscost.inputs.ranges import ValuesLike, to_values
from guesscost.inputs.statement import Statement
from guesscost.inputs.values import Values

# The option that prices each of the user's answers. "higher" follows a guess that was too low.
COST_NAMES = {
    "higher": "low_cost",
    "lower": "high_cost",
    "hit": "hit_cost",
    "pass": "pass_cost",
    "fail": "fail_cost",
}


def state(
    answers: dict[str, Side],
    given_values: ValuesLike | None,
    step: Number,
    table: Any,
    costs: dict[str, Cost | None],
    prior: Cost | None,
) -> Statement:
    """`costs` holds the option "cost" and that of each answer. `table` is a path, or a table."""
    threshold = "hit" not in answers
    names = {answers[word]: name for word, name in COST_NAMES.items() if word in answers}
    columns: dict[str, Cost] = {}
    if table is not None:
        values, columns = _from_table(table, given_values, step, list(names.values()))
    elif given_values is None:
        raise InputError(
            f"there is nothing to search; give N, LO..HI, {option('values')} or {option('costs')}"
        )
    else:
        values = to_values(given_values, step)

    built: dict[int, Series] = {}  # A function given as `cost` is called once for each value.
    series: dict[Side, Series] = {"hit": Series.straight(values.count, 0, 0)}
    for side, own_name in names.items():
        name, cost = _cost_for(own_name, costs, columns, values)
        if id(cost) not in built:
            built[id(cost)] = to_series(cost, values, option(name))
        series[side] = built[id(cost)]
    prices, unit = _in_one_unit(Prices(series["lower"], series["higher"], series["hit"]))

    outcomes = values.count + 1 if threshold else values.count
    prior = columns.get("weight", "uniform") if prior is None else prior
    problem = Problem(prices, _weights(prior, values, outcomes), threshold)
    return Statement(problem, values, unit, answers)


def _cost_for(
    own_name: str, options: dict[str, Cost | None], columns: dict[str, Cost], values: Values
) -> tuple[str, Cost]:
    """An answer's cost and its name. Options beat columns, and its own name beats "cost"."""
    names = [own_name] if own_name == "hit_cost" else [own_name, "cost"]
    for source in options, columns:
        for name in names:
            if (cost := source.get(name)) is not None:
                return name, cost
    if own_name == "hit_cost":
        return own_name, 0
    return "cost", "x" if values.numeric else 1


def _from_table(
    source: Any, given: ValuesLike | None, step: Number, own: list[str]
) -> tuple[Values, dict[str, Cost]]:
    from guesscost.inputs.tables.cost_table import CostTable, read_cost_table

    table = source if isinstance(source, CostTable) else read_cost_table(source)
    if foreign := [name for name in table.columns if name not in ("cost", "weight", *own)]:
        raise InputError(
            f"the table's {foreign[0]} is for the other kind of search; use {' or '.join(own)}"
        )
    rows = to_values(table.values)
    if given is None and step is None:
        return rows, dict(table.columns)
    if given is None and rows.numeric:
        raise InputError(
            f"{option('step')} needs a range to step through; give LO..HI with the table"
        )
    values = to_values(table.values if given is None else given, step)
    keys = list(rows.all())
    pairs = {name: zip(keys, column, strict=True) for name, column in table.columns.items()}
    if rows.numeric and (values.numeric or isinstance(table.values, range)):
        return values, {name: Points(each) for name, each in pairs.items()}
    return values, {name: dict(each) for name, each in pairs.items()}


def _in_one_unit(prices: Prices) -> tuple[Prices, Fraction]:
    """The prices as whole multiples of the largest unit that divides them all, and that unit."""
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
    require_listable(values, "a prior other than uniform")
    if isinstance(prior, str):
        return _log_uniform(values, outcomes)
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
    """Each outcome weighs the logarithm of the stretch from its value to the next."""
    if values.x.least <= 0:
        raise InputError(f"a log prior needs values above zero, not {values}; start higher")
    if values.count == 1:
        return None
    edges = list(values.x.items)
    last_step = edges[-1] - edges[-2]
    while len(edges) <= outcomes:
        edges.append(edges[-1] + last_step)
    return Series.rounding([math.log1p((high - low) / low) for low, high in pairwise(edges)])
