"""The figures of a real search in words: its range, its plan, its money and its progress."""

import math
from typing import Any

from guesscost.core.amounts import Amount, counted, show
from guesscost.display.columns import duration
from guesscost.display.shell import printable
from guesscost.explaining.documents import summary_document
from guesscost.explaining.summary import Costs, Summary
from guesscost.explaining.summary_text import gap_words
from guesscost.search.answers.answer import Answer
from guesscost.search.progress import Progress
from guesscost.search.snapshot import Snapshot
from guesscost.search.spec import Spec

MOST_LISTED = 12
FELT_RATIO = 2  # Prices that differ less than this over the range hardly change a plan.
PAST = {"pass": "passed", "fail": "failed"}
PRESENT = {"pass": "passes", "fail": "fails"}


def range_words(spec: Spec) -> str:
    values, settings = spec.statement.values, spec.settings
    words = f"{values.text(0)}..{values.steps}" if settings.is_open else str(values)
    if values.is_fine:  # How fine it goes is up to the readings.
        return words if values.is_whole else f"{words} with decimals"
    if values.spacing:
        how = "by ratio" if values.spacing == "ratio" else "evenly"
        words += f" {how}" if not values.steps else f", {how}"
    if values.spacing or settings.tolerance.amount:
        words += f", to within {values.tolerance or spec.options.tolerance}"
    return words


def price_words(spec: Spec, summary: Summary | None) -> str:
    if spec.timed:
        return ", timing the probes to plan the next"
    if not spec.options.has_prices:
        values = spec.statement.values
        is_felt = values.numeric and values.number(values.count - 1) > FELT_RATIO * values.number(0)
        return ", with each probe priced at its value (--cost auto times them)" if is_felt else ""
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


def position(spec: Spec, progress: Progress) -> str:
    """Say in a few words what is still in question."""
    if progress.is_retesting:
        return "testing the answer again"
    if progress.is_following:
        return "following the readings"
    if progress.comparing:
        return f"comparing {' with '.join(map(spec.name, progress.comparing))}"
    if progress.best:
        at, confidence = progress.best
        return f"best so far {spec.name(at)}, {percent(confidence)} sure"
    if progress.safe is not None:
        return f"safe so far {spec.name(progress.safe)}"
    if progress.span:
        return f"{span_of(spec, *progress.span)} left"
    if progress.suspects is not None:
        return f"{counted(progress.suspects, 'suspect')} left"
    if not (estimate := progress.estimate):
        return "no verdict yet"
    likeliest = f"likeliest {spec.name(estimate.likeliest)}"
    if estimate.sure < 0.5:
        return likeliest
    span = span_of(spec, estimate.first, estimate.last)
    return f"{likeliest}, {percent(estimate.sure)} sure of {span}"


def span_of(spec: Spec, first: int, last: int) -> str:
    """Write the values from the first to the last as a range."""
    if spec.settings.is_open and last == spec.statement.values.count - 1:
        return f"{spec.name(first)}.."
    return spec.name(first) if first == last else f"{spec.name(first)}..{spec.name(last)}"


def why_it_failed(snapshot: Snapshot[Answer], index: int) -> str:
    """Name, in brackets, the rules that a value's last failure broke; or how that ended."""
    details = [x.detail for x in snapshot.probes if x.at == index and x.outcome == "fail"]
    detail = f" ({details[-1]})" if details and details[-1] else ""
    return printable(broken_rules(snapshot, index) or detail)


def broken_rules(snapshot: Snapshot[Answer], index: int | None) -> str:
    """Name, in brackets, the rules that a value's last failure broke, if any."""
    failures = [x for x in snapshot.probes if x.at == index and x.outcome == "fail" and x.required]
    judge, number = snapshot.spec.settings.judge, snapshot.spec.statement.values.number
    rules = judge.broken(failures[-1], number(failures[-1].at)) if failures else []
    verb = "was" if len(rules) == 1 else "were"
    return f" ({' and '.join(map(repr, rules))} {verb} not met)" if rules else ""


def percent(share: float) -> str:
    """Write a confidence, rounded down so that it never claims too much."""
    places = 1 if share >= 0.99 else 0
    rounded = math.floor(share * 100 * 10**places + 1e-9) / 10**places
    return f"{min(rounded, 99.9):.{places}f}%"


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def listed(texts: list[str]) -> str:
    if len(texts) > MOST_LISTED:
        half = MOST_LISTED // 2
        texts = [*texts[:half], f"({len(texts) - MOST_LISTED} more)", *texts[-half:]]
    return ", ".join(texts)


def _about(amount: float) -> str:
    rounded = float(f"{amount:.3g}")
    return f"{rounded:.0f}" if 1000 <= rounded < 1e15 else f"{rounded:g}"
