"""The kernel's three tasks, in Python."""

from guesscost.core.series import Series
from guesscost.solvers.rising.climb import Climb
from guesscost.solvers.rising.exact import Rising
from guesscost.solvers.rising.meter import Meter
from guesscost.solvers.rising.quick import enough_for
from guesscost.solvers.rising.ramp import Ramp
from guesscost.solvers.rising.ties import best_guess


def prices_of(series: Series, slope: int, start: int, per_slot: int, meter: Meter) -> Rising:
    """The slope and start are those of the prices if they are straight, else of the indexes."""
    if series.line:
        return Ramp(slope, start, per_slot)
    at = series.curve.at if series.curve else series.items.__getitem__
    return Climb(lambda place: at(start + slope * place), per_slot, meter)


def carry_out(
    task: str, prices: Rising, count: int, budget: int, place: int, mirrored: bool
) -> int:
    if task == "cost":
        return prices.cost(count, enough_for(prices, count, None if budget < 0 else budget))
    if task == "root":
        return prices.root(place, count, budget)
    return best_guess(prices, count, budget, mirrored)
