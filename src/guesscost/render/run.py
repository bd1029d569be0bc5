"""A real search in words: before it, between its probes, and after it."""

from typing import Any, NamedTuple

from guesscost.core.amounts import Amount, counted, show
from guesscost.errors import option
from guesscost.render.documents import summary_document
from guesscost.render.summary import comparison, headline_line, show_mean
from guesscost.render.text import Emphasis
from guesscost.reports.summary import Costs, Summary
from guesscost.running.policies.results import Result

MOST_LISTED = 12


class Opening(NamedTuple):
    values: str
    summary: Summary | None  # None if the search is planned as it goes.
    timed: bool
    default_cost: str | None  # What a probe costs, if the user did not say.
    with_tolerance: float | None  # The plan's mean cost, if a tolerance cuts it short.
    least_budget: str | None
    confirm: int


class Closing(NamedTuple):
    """A result, with its values as the user wrote them and what the plan had predicted."""

    result: Result[Any]
    bracket: str
    remarks: list[str]
    candidates: list[str]
    skipped: list[str]
    safe: str | None
    timed: bool
    predicted: Costs | None
    with_tolerance: float | None


def opening_lines(opening: Opening, strong: Emphasis) -> list[str]:
    if opening.summary:
        lines = [strong(headline_line(opening.summary.headline)), "", *comparison(opening.summary)]
    else:
        prices = "the probes' own times" if opening.timed else "the costs"
        lines = [
            strong(f"Searching {opening.values}"),
            f"Planning as it goes by {prices}; no optimum is claimed.",
        ]
    if opening.with_tolerance is not None:
        lines.append(
            f"The tolerance cuts the mean to an estimated {_about(opening.with_tolerance)}."
        )
    if opening.default_cost:
        lines.append(f"A probe is taken to cost {opening.default_cost}; --cost auto uses its time.")
    if opening.least_budget:
        warning = strong(
            f"The budget cannot guarantee an answer; that takes {opening.least_budget}."
        )
        lines.append(f"{warning} Going as far as it allows.")
    if opening.confirm:
        lines.append("The re-tests of --confirm come on top.")
    return lines


def money_words(spent: Amount, forecast: float | None, timed: bool) -> str:
    words = f"spent {duration(float(spent)) if timed else show(spent)}"
    if forecast is None:
        return words
    return f"{words}, an estimated {duration(forecast) if timed else _about(forecast)} to go"


def closing_lines(closing: Closing, strong: Emphasis) -> list[str]:
    result, predicted = closing.result, closing.predicted
    title = result.status.replace("_", " ").capitalize()
    reason = closing.bracket if result.status == "aborted" else result.reason
    lines = [strong(f"{title}: {reason}.")]
    if result.status in ("conflict", "budget", "ambiguous"):
        lines.append(f"{'Tested' if result.confidence is None else 'So far'}: {closing.bracket}.")
    if closing.safe:
        lines.append(f"Safe by the margin: {closing.safe} (not tested).")
    lines += closing.remarks
    if closing.candidates:
        lines.append(f"The failing side may begin at: {_listed(closing.candidates)}.")
    if closing.skipped:
        lines.append(f"Skipped: {_listed(closing.skipped)}.")
    cost = "" if closing.timed else f"cost {show(result.spent)} as declared, and "
    took = duration(sum(probe.seconds for probe in result.probes))
    lines.append(f"{counted(len(result.probes), 'probe')} {cost}took {took}.")
    if predicted is None:
        return lines
    prediction = f"{show(predicted.worst_cost)} at most"
    if closing.with_tolerance is not None:
        prediction = f"about {_about(closing.with_tolerance)} on average and {prediction}"
    elif predicted.mean_cost is not None:
        prediction = f"{show_mean(predicted.mean_cost)} on average and {prediction}"
    return [*lines, f"The plan predicted {prediction}."]


def earlier_lines(values: list[str], age: float | None) -> list[str]:
    """`values` has one item for each verdict that an earlier call made and the result rests on."""
    if not values:
        return []
    names, when = list(dict.fromkeys(values)), ""
    if age is not None:
        length = f"{age // 86400:.0f} days" if age >= 2 * 86400 else duration(round(age))
        when = (
            f", {'' if len(values) == 1 else 'up to '}{f'{age:.0f} s' if age < 60 else length} ago"
        )
    which = f" on {' and '.join(names)}" if len(names) <= 2 else ""
    remedy = f"test again with {option('forget')}" if which else "start a new journal"
    return [
        f"This rests on {counted(len(values), 'verdict')}{which} from an earlier call{when}. "
        f"If anything has changed since, {remedy}."
    ]


def run_document(
    result: Result[Any], journal: str | None, summary: Summary | None, rounded: bool
) -> dict[str, Any]:
    document = result._asdict()
    document["interval"] = result.interval and list(result.interval)
    unpriced = dict.fromkeys(Costs._fields)
    plan: dict[str, Any] = {
        **unpriced,
        "first_guess": result.probes[0].value if result.probes else None,
        "objective": "mean",
        "exact": False,
        "rounded": rounded,
        "method": "as-it-goes",
        "bisect": unpriced,
    }
    return document | {"journal": journal, "plan": summary_document(summary) if summary else plan}


def _about(amount: float) -> str:
    rounded = float(f"{amount:.3g}")
    return f"{rounded:.0f}" if 1000 <= rounded < 1e15 else f"{rounded:g}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _listed(texts: list[str]) -> str:
    if len(texts) > MOST_LISTED:
        half = MOST_LISTED // 2
        texts = [*texts[:half], f"({len(texts) - MOST_LISTED} more)", *texts[-half:]]
    return ", ".join(texts)
