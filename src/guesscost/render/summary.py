"""What a plan costs, in words and beside bisection."""

from fractions import Fraction

from guesscost.api.plan import Plan
from guesscost.core.amounts import Amount, roughly, show

TRIVIAL_GAIN = Fraction(2, 100)
MEASURES = {"worst": "worst case", "mean": "mean"}


def headline(plan: Plan) -> str:
    values, worst = plan._values, show(plan.worst_cost)
    if plan.objective == "mean" and plan.mean_cost is not None:
        return f"Searching {values} costs {show_mean(plan.mean_cost)} on average, {worst} at most."
    return f"{worst} guarantees {'an answer' if plan._problem._statement.problem.threshold else 'a win'} on {values}."


def show_mean(mean: Amount | None) -> str:
    """A mean is seldom a short decimal, and its last digits tell nobody anything."""
    if mean is None:
        return "-"
    return min(show(mean), roughly(mean), key=len)


def comparison(plan: Plan) -> list[str]:
    """Worst case and mean for the plan and for bisection, the gain, and how sure it all is."""
    rows = [("", *MEASURES.values())] + [
        (name, show(each.worst_cost), show_mean(each.mean_cost))
        for name, each in (("plan", plan), ("bisection", plan.bisect))
    ]
    name, worst, mean = (max(map(len, column)) for column in zip(*rows, strict=True))
    table = [f"{a:<{name}}  {b:>{worst}}  {c:>{mean}}" for a, b, c in rows]
    return [*table, "", *_gain(plan), *standing(plan)]


def standing(plan: Plan) -> list[str]:
    measure = MEASURES[plan.objective]
    verdict = "Proven optimal" if plan.exact else "Not proven optimal"
    lines = [f"{verdict} for the {measure} (method: {plan.method})."]
    if plan.rounded:
        lines.append("Costs or weights that are no short decimals were rounded before solving.")
    return lines


def caveats(plan: Plan) -> list[str]:
    """The plan's standing, unless it is simply exact."""
    return standing(plan) if not plan.exact or plan.rounded else []


def _gain(plan: Plan) -> list[str]:
    pairs = {
        "worst": (plan.worst_cost, plan.bisect.worst_cost),
        "mean": (plan.mean_cost, plan.bisect.mean_cost),
    }
    changes = {
        name: Fraction(ours) / Fraction(theirs) - 1 if theirs else Fraction(0)
        for name, (ours, theirs) in pairs.items()
        if ours is not None and theirs is not None and (theirs or not ours)
    }
    parts = [f"the {MEASURES[name]} is {_percent(change)}" for name, change in changes.items()]
    lines = [f"Against bisection, {' and '.join(parts)}."] if any(changes.values()) else []
    if "mean" not in changes and plan.mean_cost is None:
        lines.append("There are too many values to price the plan's mean.")
    if min(changes.values()) > -TRIVIAL_GAIN:
        lines.append("The gain is trivial: plain bisection will do.")
    elif -TRIVIAL_GAIN < changes.get(plan.objective, -1) <= 0:
        lines.append(f"The gain on the {MEASURES[plan.objective]} is trivial.")
    return lines


def _percent(change: Fraction) -> str:
    size, way = abs(change) * 100, "higher" if change > 0 else "lower"
    if size < Fraction(1, 10):
        return f"under 0.1% {way}" if size else "the same"
    return f"{round(size)}% {way}" if 10 <= size < 99 or size > 100 else f"{float(size):.1f}% {way}"
