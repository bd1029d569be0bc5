"""What a plan costs, in words and beside bisection."""

import math
from fractions import Fraction

from guesscost.core.amounts import Amount, roughly, show
from guesscost.core.solution import LONGEST_GAME
from guesscost.display.columns import Emphasis, columns
from guesscost.explaining.summary import Costs, Headline, Standing, Summary

TRIVIAL_GAIN = Fraction(2, 100)
MEASURES = {"worst": "worst case", "mean": "mean"}


def headline_line(headline: Headline) -> str:
    values, worst = headline.values, show(headline.worst_cost)
    if headline.mean_cost is not None:
        mean = show_mean(headline.mean_cost)
        return f"Searching {values} costs {mean} on average, {worst} at most."
    return f"{worst} guarantees {'an answer' if headline.threshold else 'a win'} on {values}."


def first_guess_line(summary: Summary) -> str:
    verb = "Probe" if summary.headline.threshold else "Guess"
    return f"{verb} {summary.first_guess_text} first."


def summary_lines(summary: Summary, strong: Emphasis) -> list[str]:
    first = first_guess_line(summary)
    return [strong(headline_line(summary.headline)), first, "", *comparison(summary)]


def show_mean(mean: Amount | None) -> str:
    """A mean is seldom a short decimal, and its last digits tell nobody anything."""
    if mean is None:
        return "-"
    return min(show(mean), roughly(mean), key=len)


def comparison(summary: Summary) -> list[str]:
    """Worst case and mean for the plan and for bisection, the gain, and how sure it all is."""
    rows = [("", *MEASURES.values())]
    for name, costs in ("plan", summary.plan), ("bisection", summary.bisection):
        rows.append((name, show(costs.worst_cost), show_mean(costs.mean_cost)))
    standing = summary.headline.standing
    gain = _gain(summary.plan, summary.bisection, standing.objective)
    return [*columns(rows, "<>>"), "", *gain, *standing_lines(standing)]


def standing_lines(standing: Standing) -> list[str]:
    verdict = "Proven optimal" if standing.exact else "Not proven optimal"
    lines = [f"{verdict} for the {MEASURES[standing.objective]} (method: {standing.method})."]
    if standing.gap is not None:
        lines.append(f"It is {gap_words(standing)}.")
    if standing.is_shortened:
        lines.append(
            f"It keeps every game within {LONGEST_GAME:,} guesses; a longer one may cost less."
        )
    if standing.rounded:
        lines.append("Costs or weights that are no short decimals were rounded before solving.")
    return lines


def gap_words(standing: Standing) -> str:
    """Rounded up, so that it never claims too much."""
    if standing.gap is None:
        return "not proven optimal"
    if standing.gap >= 1:
        return f"at most {_rounded_up(standing.gap + 1)} times the best possible"
    return f"at most {_rounded_up(100 * standing.gap)}% above the best possible"


def _rounded_up(number: Fraction) -> str:
    places = 0 if number >= 10 else 1 if number >= Fraction(1, 10) else 2
    return show(Fraction(math.ceil(number * 10**places), 10**places))


def caveats(standing: Standing) -> list[str]:
    """The plan's standing, unless it is simply exact."""
    return standing_lines(standing) if not standing.exact or standing.rounded else []


def _gain(plan: Costs, bisection: Costs, objective: str) -> list[str]:
    pairs = {
        "worst": (plan.worst_cost, bisection.worst_cost),
        "mean": (plan.mean_cost, bisection.mean_cost),
    }
    changes = {
        name: Fraction(ours) / Fraction(theirs) - 1 if theirs else Fraction(0)
        for name, (ours, theirs) in pairs.items()
        if ours is not None and theirs is not None and (theirs or not ours)
    }
    parts = [f"the {MEASURES[name]} is {_percent(change)}" for name, change in changes.items()]
    lines = [f"Against bisection, {' and '.join(parts)}."] if any(changes.values()) else []
    if plan.mean_cost is None:
        lines.append("There are too many values to price the plan's mean.")
    if min(changes.values()) > -TRIVIAL_GAIN:
        lines.append("The gain is trivial: plain bisection will do.")
    elif -TRIVIAL_GAIN < changes.get(objective, -1) <= 0:
        lines.append(f"The gain on the {MEASURES[objective]} is trivial.")
    return lines


def _percent(change: Fraction) -> str:
    size, way = abs(change) * 100, "higher" if change > 0 else "lower"
    if size < Fraction(1, 10):
        return f"under 0.1% {way}" if size else "the same"
    return f"{round(size)}% {way}" if 10 <= size < 99 or size > 100 else f"{float(size):.1f}% {way}"
