"""The end of a real search: its evidence, and then its answer."""

from collections.abc import Callable

from guesscost.core.amounts import counted, show
from guesscost.display.columns import duration
from guesscost.search.text.figures import listed
from guesscost.search.text.result_text import Wording, reading_kind
from guesscost.search.text.retest_text import times_tested
from guesscost.search.text.shifts import chart


def answer_lines(wording: Wording, describe: Callable[[int], list[str]]) -> list[str]:
    """The first line is the answer, and the others qualify it."""
    setup, conclusion, status = wording.finder.setup, wording.conclusion, wording.ending.status
    reason = wording.bracket() if status == "aborted" else wording.reason()
    title = "Stopped" if status == "budget" else status.replace("_", " ").capitalize()
    lines = [f"{title}: {reason}."]
    if conclusion.culprit is not None:
        subject, origin = describe(conclusion.culprit)
        kind, name = "passing" if setup.options.fix else "bad", setup.name(conclusion.culprit)
        title = "commit that did it" if setup.options.regression else f"first {kind} commit"
        lines = [f"The {title} is {name}: {subject}", origin, f"Tested: {reason}."]
        if setup.likely and not setup.likely.includes(conclusion.culprit):
            lines.append("It is not among the commits for --path, so the others were searched.")
    has_more_to_say = conclusion.step or not setup.options.regression
    has_more_to_say = has_more_to_say and wording.ending.cause != "out of patience"
    if status in ("conflict", "budget", "ambiguous") and has_more_to_say:
        title = "Tested" if conclusion.confidence is None else "So far"
        lines.append(f"{title}: {wording.bracket()}.")
    if setup.settings.margin and conclusion.passed is not None and status != "conflict":
        safe = setup.settings.safe(conclusion.passed)
        name = "outside the range" if safe is None else setup.name(safe)
        lines.append(f"Safe by the margin: {name} (not tested).")
    lines += wording.remarks()
    if status not in ("aborted", "budget"):
        lines += times_tested(wording.finder, conclusion)
    lines += [*wording.metrics(), *wording.caveats()]
    if candidates := list(map(setup.name, conclusion.candidates or ())):
        side = "shift" if setup.options.regression else "failing side"
        lines.append(f"The {side} may begin at: {listed(candidates)}.")
    if skipped := list(map(setup.name, wording.finder.observations.never_judged())):
        lines.append(f"Skipped: {listed(skipped)}.")
    return lines


def evidence_lines(wording: Wording, prediction: list[str]) -> list[str]:
    setup, observations = wording.finder.setup, wording.finder.observations
    cost = f"cost {show(observations.spent)} and " if setup.shows_costs else ""
    took = duration(sum(each.seconds for each, _ in observations.probes))
    if builds := [x.setup_seconds for x, _ in observations.probes if x.setup_seconds]:
        took += f", and {counted(len(builds), 'setup')} took {duration(sum(builds))}"
    lines = [f"{counted(len(observations.probes), 'probe')} {cost}took {took}.", *prediction]
    lines += [*wording.grounds(), *wording.readings()]
    return _chart(wording) + lines if setup.options.regression else lines


def tail_lines(name: str, tail: list[str]) -> list[str]:
    return [f"The output for {name} ends:", *(f"  | {line}" for line in tail)] if tail else []


def _chart(wording: Wording) -> list[str]:
    setup, conclusion = wording.finder.setup, wording.conclusion
    readings: dict[int, list[float]] = {at: [] for at in conclusion.rests_on}
    for each, _ in wording.finder.observations.probes:
        if each.at in readings and each.reading is not None:
            readings[each.at].append(each.reading)
    step_at = max((at for at in conclusion[:2] if at is not None), default=None)
    if len(readings) < 2:
        return []
    return [*chart(readings, step_at, setup.name, reading_kind(wording.finder)), ""]
