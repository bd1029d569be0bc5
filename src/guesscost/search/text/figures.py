"""The figures of a real search in words: its plan, its money and its times."""

from typing import Any

from guesscost.core.amounts import Amount, counted, show
from guesscost.display.columns import duration
from guesscost.explaining.documents import summary_document
from guesscost.explaining.summary import Costs, Summary
from guesscost.explaining.summary_text import gap_words
from guesscost.search.options import REAL_TOLERANCE
from guesscost.search.spec import Spec
from guesscost.search.text.shifts import share_words

MOST_LISTED = 12


def opening_lines(spec: Spec, summary: Summary | None) -> list[str]:
    """Say what will be searched, and warn if the budget is too low."""
    if graph := spec.likely or spec.graph:
        commits, oldest = counted(sum(map(bool, graph.parents)), "commit"), graph.names[0]
        where = ""
        if spec.options.in_worktrees:
            several = spec.settings.jobs > 1 or spec.options.keeps_builds
            where = ", in temporary worktrees" if several else ", in a temporary worktree"
        if not graph.has_good:
            return [f"Searching back from {graph.names[-1]}, through up to {commits}{where}."]
        return [f"Searching {commits} after {oldest}, up to {graph.names[-1]}{where}."]
    lines = [f"Searching {_range_words(spec)}{_price_words(spec, summary)}."]
    if spec.least_budget:
        warning = f"The budget cannot guarantee an answer; that takes {spec.least_budget}."
        lines.append(f"{warning} Going as far as it allows.")
    return lines


def _range_words(spec: Spec) -> str:
    values, settings = spec.statement.values, spec.settings
    words = f"{values.text(0)}..{values.steps}" if settings.is_open else str(values)
    if values.spacing:
        how = "by ratio" if values.spacing == "ratio" else "evenly"
        words += f" {how}" if not values.steps else f", {how}"
    if values.spacing or settings.tolerance.amount:
        words += f", to within {spec.options.tolerance or REAL_TOLERANCE}"
    if spec.options.regression:
        words += f" for a shift of {share_words(settings.min_shift or 0)} or more, up or down"
    return words


def _price_words(spec: Spec, summary: Summary | None) -> str:
    if spec.timed:
        return ", timing the probes to plan the next"
    if not spec.options.has_prices:
        price = "its value" if spec.statement.values.numeric else "1"
        return f", with each probe priced at {price} (--cost auto times them)"
    if not summary:
        return ", at the prices given"
    standing, costs = summary.headline.standing, _costs_words(summary.plan, None)
    caveat = "" if standing.exact else f" ({gap_words(standing)})"
    caveat += " (by rounded prices)" if standing.rounded else ""
    caveat += ", plus the re-tests" if spec.options.confirm else ""
    return f" costs {costs}{caveat}"


def money_words(spent: Amount, forecast: float | None, timed: bool) -> str:
    words = f"spent {duration(float(spent)) if timed else show(spent)}"
    if forecast is None:
        return words
    return f"{words}, an estimated {duration(forecast) if timed else _about(forecast)} to go"


def prediction_line(predicted: Costs, with_tolerance: float | None) -> str:
    """Say what the plan predicted.

    `with_tolerance` is the plan's mean cost, if a tolerance cuts it short.
    """
    return f"The plan predicted {_costs_words(predicted, with_tolerance)}."


def _costs_words(costs: Costs, mean: Amount | None) -> str:
    words, mean = f"{show(costs.worst_cost)} at most", costs.mean_cost if mean is None else mean
    return words if mean is None else f"about {_about(float(mean))} on average and {words}"


def plan_document(summary: Summary | None, first_guess: object, rounded: bool) -> dict[str, Any]:
    if summary:
        return summary_document(summary)
    unpriced = dict.fromkeys(Costs._fields)
    return {
        **unpriced,
        "first_guess": first_guess,
        "objective": "mean",
        "exact": False,
        "rounded": rounded,
        "method": "as-it-goes",
        "lower_bound": None,
        "bisect": unpriced,
    }


def listed(texts: list[str]) -> str:
    if len(texts) > MOST_LISTED:
        half = MOST_LISTED // 2
        texts = [*texts[:half], f"({len(texts) - MOST_LISTED} more)", *texts[-half:]]
    return ", ".join(texts)


def _about(amount: float) -> str:
    rounded = float(f"{amount:.3g}")
    return f"{rounded:.0f}" if 1000 <= rounded < 1e15 else f"{rounded:g}"
