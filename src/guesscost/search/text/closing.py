"""The end of a real search: its evidence, and then its answer."""

from collections.abc import Callable

from guesscost.core.amounts import counted, show
from guesscost.display.columns import duration
from guesscost.search.endings import AllAlike, OutOfPatience
from guesscost.search.snapshot import Snapshot
from guesscost.search.text.figures import listed
from guesscost.search.text.result_text import ResultText
from guesscost.search.text.retest_text import times_tested
from guesscost.search.text.shifts import chart, dimension_read


def answer_lines(snapshot: Snapshot, describe: Callable[[int], list[str]]) -> list[str]:
    """Return the answer, and then the lines that qualify it. `describe` takes a commit."""
    spec, conclusion, status = snapshot.spec, snapshot.conclusion, snapshot.ending.status
    text = ResultText(snapshot)
    lines = [_headline(snapshot)] if conclusion.culprit is None else _culprit(snapshot, describe)
    has_a_bracket = conclusion.step or not spec.options.regression
    is_open = status in ("conflict", "budget", "ambiguous")
    if is_open and has_a_bracket and not isinstance(snapshot.ending, OutOfPatience):
        title = "Tested" if conclusion.confidence is None else "So far"
        lines.append(f"{title}: {text.bracket()}.")
    if spec.settings.margin and conclusion.passed is not None and status != "conflict":
        safe = spec.settings.safe(conclusion.passed)
        name = "outside the range" if safe is None else spec.name(safe)
        lines.append(f"Safe by the margin: {name} (not tested).")
    lines += text.remarks()
    if status not in ("aborted", "budget"):
        lines += times_tested(snapshot)
    lines += [*text.metrics(), *text.caveats()]
    if candidates := list(map(spec.name, conclusion.candidates or ())):
        side = "shift" if spec.options.regression else "failing side"
        lines.append(f"The {side} may begin at: {listed(candidates)}.")
    if skipped := list(map(spec.name, snapshot.never_judged)):
        lines.append(f"Skipped: {listed(skipped)}.")
    return lines


def _headline(snapshot: Snapshot) -> str:
    text, ending = ResultText(snapshot), snapshot.ending
    if ending.status == "aborted":
        return f"Stopped early. So far, {text.bracket()}."
    if isinstance(ending, AllAlike) and ending.status == "none_pass":
        reason = text.reason()
        return f"No value passed. {reason[0].upper()}{reason[1:]}."
    title = "Stopped" if ending.status == "budget" else ending.status.replace("_", " ").capitalize()
    return f"{title}: {text.reason()}."


def _culprit(snapshot: Snapshot, describe: Callable[[int], list[str]]) -> list[str]:
    spec, culprit = snapshot.spec, snapshot.conclusion.culprit
    assert culprit is not None
    subject, origin = describe(culprit)
    kind = "passing" if spec.options.fix else "bad"
    title = "commit that did it" if spec.options.regression else f"first {kind} commit"
    lines = [f"The {title} is {spec.name(culprit)}: {subject}", origin]
    lines.append(f"Tested: {ResultText(snapshot).reason()}.")
    if spec.likely and not spec.likely.includes(culprit):
        lines.append("It is not among the commits for --path, so the others were searched.")
    return lines


def evidence_lines(snapshot: Snapshot, prediction: list[str]) -> list[str]:
    """Return what the search cost, and what its answer rests on."""
    spec, probes, text = snapshot.spec, snapshot.probes, ResultText(snapshot)
    cost = f"cost {show(snapshot.spent)} and " if spec.shows_costs else ""
    took = duration(sum(each.seconds for each in probes))
    if builds := [each.setup_seconds for each in probes if each.setup_seconds]:
        took += f", and {counted(len(builds), 'setup')} took {duration(sum(builds))}"
    lines = [f"{counted(len(probes), 'probe')} {cost}took {took}.", *prediction]
    lines += [*text.grounds(), *text.readings()]
    return _chart(snapshot) + lines if spec.options.regression else lines


def tail_lines(name: str, tail: list[str]) -> list[str]:
    """Quote the end of a value's output, if it has any."""
    return [f"The output for {name} ends:", *(f"  | {line}" for line in tail)] if tail else []


def _chart(snapshot: Snapshot) -> list[str]:
    spec, conclusion = snapshot.spec, snapshot.conclusion
    readings: dict[int, list[float]] = {at: [] for at in conclusion.rests_on}
    for each in snapshot.probes:
        if each.at in readings and each.level is not None:
            readings[each.at].append(each.level)
    if len(readings) < 2:
        return []
    sides = [at for at in (conclusion.passed, conclusion.failed) if at is not None]
    dimension = dimension_read(spec, snapshot.probes)
    return [*chart(readings, max(sides, default=None), spec.name, dimension), ""]
