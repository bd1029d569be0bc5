"""The end of a real search: its evidence, and then its answer."""

from collections.abc import Callable

from guesscost.core.amounts import counted, show
from guesscost.display.columns import duration
from guesscost.search.text.figures import listed
from guesscost.search.text.result_text import ResultText, reading_kind
from guesscost.search.text.retest_text import times_tested
from guesscost.search.text.shifts import chart


def answer_lines(words: ResultText, describe: Callable[[int], list[str]]) -> list[str]:
    """The first line is the answer, and the others qualify it."""
    spec, conclusion, status = words.finder.spec, words.conclusion, words.ending.status
    reason = words.bracket() if status == "aborted" else words.reason()
    title = "Stopped" if status == "budget" else status.replace("_", " ").capitalize()
    lines = [f"{title}: {reason}."]
    if conclusion.culprit is not None:
        subject, origin = describe(conclusion.culprit)
        kind, name = "passing" if spec.options.fix else "bad", spec.name(conclusion.culprit)
        title = "commit that did it" if spec.options.regression else f"first {kind} commit"
        lines = [f"The {title} is {name}: {subject}", origin, f"Tested: {reason}."]
        if spec.likely and not spec.likely.includes(conclusion.culprit):
            lines.append("It is not among the commits for --path, so the others were searched.")
    has_more_to_say = conclusion.step or not spec.options.regression
    has_more_to_say = has_more_to_say and words.ending.cause != "out of patience"
    if status in ("conflict", "budget", "ambiguous") and has_more_to_say:
        title = "Tested" if conclusion.confidence is None else "So far"
        lines.append(f"{title}: {words.bracket()}.")
    if spec.settings.margin and conclusion.passed is not None and status != "conflict":
        safe = spec.settings.safe(conclusion.passed)
        name = "outside the range" if safe is None else spec.name(safe)
        lines.append(f"Safe by the margin: {name} (not tested).")
    lines += words.remarks()
    if status not in ("aborted", "budget"):
        lines += times_tested(words.finder, conclusion)
    lines += [*words.metrics(), *words.caveats()]
    if candidates := list(map(spec.name, conclusion.candidates or ())):
        side = "shift" if spec.options.regression else "failing side"
        lines.append(f"The {side} may begin at: {listed(candidates)}.")
    if skipped := list(map(spec.name, words.finder.observations.never_judged())):
        lines.append(f"Skipped: {listed(skipped)}.")
    return lines


def evidence_lines(words: ResultText, prediction: list[str]) -> list[str]:
    spec, observations = words.finder.spec, words.finder.observations
    cost = f"cost {show(observations.spent)} and " if spec.shows_costs else ""
    took = duration(sum(each.seconds for each, _ in observations.probes))
    if builds := [x.setup_seconds for x, _ in observations.probes if x.setup_seconds]:
        took += f", and {counted(len(builds), 'setup')} took {duration(sum(builds))}"
    lines = [f"{counted(len(observations.probes), 'probe')} {cost}took {took}.", *prediction]
    lines += [*words.grounds(), *words.readings()]
    return _chart(words) + lines if spec.options.regression else lines


def tail_lines(name: str, tail: list[str]) -> list[str]:
    return [f"The output for {name} ends:", *(f"  | {line}" for line in tail)] if tail else []


def _chart(words: ResultText) -> list[str]:
    spec, conclusion = words.finder.spec, words.conclusion
    readings: dict[int, list[float]] = {at: [] for at in conclusion.rests_on}
    for each, _ in words.finder.observations.probes:
        if each.at in readings and each.reading is not None:
            readings[each.at].append(each.reading)
    step_at = max((at for at in conclusion[:2] if at is not None), default=None)
    if len(readings) < 2:
        return []
    return [*chart(readings, step_at, spec.name, reading_kind(words.finder)), ""]
