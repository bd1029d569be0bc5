"""The figures of a real search in words: its plan, its money and its times."""

from typing import Any

from guesscost.core.amounts import Amount, counted, show
from guesscost.render.documents import summary_document
from guesscost.render.shifts import share_words
from guesscost.render.summary import comparison, headline_line, show_mean
from guesscost.render.text import Emphasis, duration
from guesscost.reports.summary import Costs, Summary
from guesscost.running.setup import Setup

MOST_LISTED = 12


def opening_lines(
    setup: Setup, summary: Summary | None, with_tolerance: float | None, strong: Emphasis
) -> list[str]:
    """`with_tolerance` is the plan's mean cost, if a tolerance cuts it short."""
    values, options = setup.statement.values, setup.options
    if graph := setup.likely or setup.graph:
        commits = counted(sum(map(bool, graph.parents)), "commit")
        return [strong(f"Searching {commits} after {graph.names[0]}, up to {graph.names[-1]}.")]
    if summary:
        lines = [strong(headline_line(summary.headline)), "", *comparison(summary)]
    elif options.regression:
        least = share_words(setup.settings.min_shift or 0)
        lines = [strong(f"Searching {values} for a shift of {least} or more, up or down.")]
    else:
        span = f"{values.text(0)}.." if setup.settings.is_open else values
        prices = "the probes' own times" if setup.timed else "the costs"
        lines = [
            strong(f"Searching {span}"),
            f"Planning as it goes by {prices}; no optimum is claimed.",
        ]
    if with_tolerance is not None:
        lines.append(f"The tolerance cuts the mean to an estimated {_about(with_tolerance)}.")
    if not setup.timed and all(each is None for each in (options.costs, *options.prices.values())):
        default = "its value" if values.numeric else "1"
        lines.append(f"A probe is taken to cost {default}; --cost auto uses its time.")
    if setup.least_budget:
        warning = strong(f"The budget cannot guarantee an answer; that takes {setup.least_budget}.")
        lines.append(f"{warning} Going as far as it allows.")
    if options.confirm:
        lines.append("The re-tests of --confirm come on top.")
    return lines


def money_words(spent: Amount, forecast: float | None, timed: bool) -> str:
    words = f"spent {duration(float(spent)) if timed else show(spent)}"
    if forecast is None:
        return words
    return f"{words}, an estimated {duration(forecast) if timed else _about(forecast)} to go"


def prediction_line(predicted: Costs, with_tolerance: float | None) -> str:
    prediction = f"{show(predicted.worst_cost)} at most"
    if with_tolerance is not None:
        prediction = f"about {_about(with_tolerance)} on average and {prediction}"
    elif predicted.mean_cost is not None:
        prediction = f"{show_mean(predicted.mean_cost)} on average and {prediction}"
    return f"The plan predicted {prediction}."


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
