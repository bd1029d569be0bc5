"""A real search in words: before it, between its probes, and after it."""

from typing import NamedTuple

from guesscost.core.amounts import counted, show
from guesscost.render.summary import show_mean
from guesscost.render.text import Emphasis
from guesscost.reports.summary import Costs
from guesscost.running.searchers.searcher import Progress, Result

MOST_LISTED = 12


class Closing(NamedTuple):
    """A result, with its values as the user wrote them and what the plan had predicted."""

    result: Result
    bracket: str
    candidates: list[str]
    skipped: list[str]
    predicted: Costs


def position(progress: Progress) -> str:
    left = "re-test" if progress.open is None else f"{progress.open} open"
    return f"{left}, spent {show(progress.spent)}"


def closing_lines(closing: Closing, strong: Emphasis) -> list[str]:
    result, predicted = closing.result, closing.predicted
    title = result.status.replace("_", " ").capitalize()
    reason = closing.bracket if result.status == "aborted" else result.reason
    lines = [strong(f"{title}: {reason}.")]
    if result.status in ("conflict", "budget", "ambiguous"):
        lines.append(f"Tested: {closing.bracket}.")
    if result.status == "found":
        lines.append("This assumes that the verdict changes only once over the range.")
    if closing.candidates:
        lines.append(f"The failing side may begin at: {_listed(closing.candidates)}.")
    if closing.skipped:
        lines.append(f"Skipped: {_listed(closing.skipped)}.")
    probes = counted(len(result.probes), "probe")
    took = duration(sum(probe.seconds for probe in result.probes))
    lines.append(f"{probes} cost {show(result.spent)} as declared, and took {took}.")
    prediction = f"{show(predicted.worst_cost)} at most"
    if predicted.mean_cost is not None:
        prediction = f"{show_mean(predicted.mean_cost)} on average and {prediction}"
    return [*lines, f"The plan predicted {prediction}."]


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
