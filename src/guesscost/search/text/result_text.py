"""How a real search stands and why it ended, in words."""

import math
from collections.abc import Sequence

from guesscost.core.amounts import counted, show
from guesscost.display.columns import duration
from guesscost.errors import option
from guesscost.search.conclusions import Conclusion, Ending, Estimate
from guesscost.search.index_finder import IndexFinder
from guesscost.search.text.metric_text import assumption_lines, how_to_choose, source_lines
from guesscost.search.text.retest_text import doubt_line
from guesscost.search.text.shifts import change, part_of_the_change, share_words
from guesscost.verdicts.events import Ended
from guesscost.verdicts.metrics import PLAIN, Dimension

_VERBS = {"pass": "passes", "fail": "fails"}


class ResultText:
    """Sentences on a finder as it is now."""

    def __init__(self, finder: IndexFinder) -> None:
        self.finder, self._spec, self._name = finder, finder.spec, finder.spec.name
        self.ending = finder.ending or Ending("searching")
        self.conclusion: Conclusion = finder.conclusion()

    def reason(self) -> str:
        """Why the search ended; or what is known, if it has not."""
        at, facts, estimate = self.ending.at, self.ending.facts, self.conclusion.estimate
        names, settings = list(map(self._name, at)), self._spec.settings
        match self.ending.cause:
            case "tolerance":
                return f"{self.bracket()}, which is within the tolerance"
            case "confident":
                return f"{self.bracket()}, with {percent(facts[0])} confidence"
            case "estimate":
                return self._estimated(estimate)
            case "gradual" if estimate:
                span = span_of(self.finder, estimate.first, estimate.last)
                sure = f"with {percent(estimate.sure)} confidence"
                return f"failing sets in gradually, and is halfway within {span}, {sure}"
            case "all tested":
                return f"every value was tested, and {self.bracket()}"
            case "open end":
                return f"{self.bracket()}, like every value tested; an open range ends there"
            case "one side":
                of_all = "" if settings.is_open else f" of {self._spec.statement.values.count}"
                tested = f"like every value tested ({facts[0]}{of_all})"
                return f"{self.bracket()}, {tested}; the others are assumed to {facts[1]}"
            case "one rate":
                return _one_rate(*facts)
            case "old end" if self._spec.graph and not self._spec.graph.has_good:
                return f"every commit tested {_VERBS[facts[0]]}, back to the first, {names[0]}"
            case "old end":
                return f"{names[0]}, the old end, {_VERBS[facts[0]]} already"
            case "new end":
                return f"{names[0]}, the new end, still {_VERBS[facts[0]]}"
            case "contradiction":
                so = "no one commit did it" if self._spec.graph else "this is no threshold"
                return (
                    f"'{facts[0]}' for {names[0]} contradicts '{facts[1]}' for {names[1]}, so {so}"
                )
            case "reversed":
                turn = f"give {option('passing', 'high' if settings.low_passes else 'low')}"
                turn = f"add or drop {option('fix', True)}" if self._spec.graph else turn
                return f"the failures lie on the other side; {turn}"
            case "hidden":
                return f"skips hide the boundary in {span_of(self.finder, *at)}"
            case "unproven":
                return f"skips leave {counted(facts[0], 'suspect')} unproven"
            case "skips":
                more = f"{option('max_skips')} allows more"
                return f"{counted(facts[0], 'value')} in a row got skipped; {more}"
            case "broken":
                what = "commits" if self._spec.graph else "values"
                return (
                    f"all {facts[0]} {what} that were tried got skipped, so the test may be broken"
                )
            case "re-test skipped":
                return f"the re-test of {names[0]} was skipped"
            case "all skipped":
                return "every value that could tell more was skipped"
            case "no shift":
                least = f"{share_words(settings.min_shift or 0)} or more"
                skips = "" if self.ending.status == "no_change" else "; skips hide what lies beyond"
                return f"there is no shift of {least} from {names[0]} to {names[1]}{skips}"
            case "creep":
                how = change(names, facts[0], facts[1], reading_kind(self.finder))
                step = f"no one step of {share_words(facts[2])} or more was seen"
                return f"{how}, but that comes gradually: {step}"
            case "unsure":
                noise = f"two runs in a row differ by about {share_words(facts[1])}"
                hunch = f", though one seems to lie from {names[0]} to {names[1]}" if names else ""
                return f"after {facts[0]} runs, no shift is proven or ruled out{hunch}; {noise}"
            case "out of patience":
                return f"the verdicts disagree, and {self._likeliest(estimate)}"
            case "most probes":
                return f"the limit of {facts[0]} probes is reached"
            case "max probes" | "time limit":
                return f"{option(self.ending.cause.replace(' ', '_'))} is reached"
            case "budget":
                return f"another probe could pass the budget of {show(facts[0])}"
            case "no verdict":
                return "; ".join(
                    filter(None, [f"{names[0]} got no verdict ({facts[0]})", facts[1]])
                )
            case "question":
                return f"{names[0]} got no verdict ({facts[0]}); {how_to_choose(*facts[1:])}"
            case "error":
                return str(facts[0])
        return self.bracket()

    def bracket(self) -> str:
        """The tested values on either side."""
        if self._spec.options.regression:
            return self._shift()
        if self.conclusion.estimate and not self._spec.graph:
            return self._estimated(self.conclusion.estimate)
        sides = [(self.conclusion.passed, "passes"), (self.conclusion.failed, "fails")]
        sides = sides if self._spec.settings.low_passes else sides[::-1]
        words = " and ".join(f"{self._name(at)} {verb}" for at, verb in sides if at is not None)
        words += self._broken_requirements()
        has_verdicts = bool(self.finder.observations.counts)
        return words or ("nothing is settled" if has_verdicts else "nothing has passed or failed")

    def remarks(self) -> list[str]:
        """What the answer must not be quoted without."""
        conclusion, observations, lines = self.conclusion, self.finder.observations, []
        if conclusion.culprit is not None:
            lines += self._on_the_parents(conclusion.culprit, list(conclusion.witnesses))
        given = {at for at, _ in observations.given if observations.times_judged(at) == 1}
        for at in sorted(given.intersection(conclusion.rests_on)):
            lines.append(f"The verdict on {self._name(at)} was given, not tested.")
        return lines

    def grounds(self) -> list[str]:
        conclusion, lines = self.conclusion, []
        if conclusion.assumes_one_change:
            lines.append("The search assumes that the verdict changes only once over the range.")
        if (estimate := conclusion.estimate) and estimate.chance > 0.5:
            below, above = self._name(estimate.below), self._name(estimate.above)
            titles = f"Up to {below}", "In between", f"From {above}"
            lines += [
                f"{title}: {failed} of {counted(probes, 'probe')} failed ({rate:.0%})."
                for title, (probes, failed, rate) in zip(titles, estimate.seen, strict=True)
                if probes
            ]
        return lines

    @property
    def shown_probe(self) -> Ended | None:
        """The probe whose metrics the answer names: on the failing side, if there is one."""
        probes = [
            each for each, _ in self.finder.observations.probes if each.source or each.required
        ]
        for at in self.conclusion.failed, self.conclusion.passed:
            if on_it := [each for each in probes if each.at == at]:
                return on_it[-1]
        return probes[-1] if probes else None

    def metrics(self) -> list[str]:
        """Name each metric that the answer rests on, with a line that it was read from."""
        probe, judge = self.shown_probe, self._spec.settings.judge
        return source_lines(judge, probe, self._name(probe.at)) if probe else []

    def caveats(self) -> list[str]:
        """What was assumed or came into doubt, and how old the verdicts are."""
        probe = self.shown_probe
        lines = assumption_lines(self._spec.settings.judge, probe) if probe else []
        lines += [doubt_line(self.finder, doubt) for doubt in self.finder.doubts]
        indexes, age = self.finder.history.earlier(self.conclusion.rests_on)
        return lines + ([_earlier(list(map(self._name, indexes)), age)] if indexes else [])

    def readings(self) -> list[str]:
        """The lines that the other deciding readings came from, and the last probe not run."""
        conclusion, shown, lines = self.conclusion, self.shown_probe, []
        probes = [each for each, _ in self.finder.observations.probes]
        latest = {each.at: each for each in probes if each.source or each.required}
        for at in sorted(latest.keys() & {*conclusion[:2], *conclusion.witnesses}):
            if latest[at] is not shown:
                lines += source_lines(self._spec.settings.judge, latest[at], self._name(at))
        not_run = [each for each in probes if not each.was_run]
        return lines + [f"{self._name(each.at)} was {each.detail}." for each in not_run[-1:]]

    def _shift(self) -> str:
        passed, failed, step = self.conclusion.passed, self.conclusion.failed, self.conclusion.step
        if not step or passed is None or failed is None:
            return "no shift is proven"
        names = list(map(self._name, sorted([passed, failed])))
        sure = f"with {percent(self.conclusion.confidence or 0)} confidence"
        how = change(names, step.before, step.after, reading_kind(self.finder))
        return f"{how}, {sure}; {part_of_the_change(step, self._name)}"

    def _broken_requirements(self) -> str:
        judge, probes = self._spec.settings.judge, self.finder.observations.probes
        failures = [
            each for each, _ in probes if each.at == self.conclusion.failed and each.required
        ]
        rules = judge.broken(failures[-1]) if failures else []
        verb = "was" if len(rules) == 1 else "were"
        return f" ({' and '.join(map(repr, rules))} {verb} not met)" if rules else ""

    def _estimated(self, estimate: Estimate | None) -> str:
        assert estimate
        if estimate.chance < 0.5:
            return "no boundary shows in this direction"
        if estimate.sure < 0.5:
            return "no boundary is clear yet"
        place = "at" if estimate.first == estimate.last else "within"
        span = span_of(self.finder, estimate.first, estimate.last)
        return f"failing begins {place} {span}, with {percent(estimate.sure)} confidence"

    def _likeliest(self, estimate: Estimate | None) -> str:
        if not estimate or estimate.chance < 0.5:
            return "no boundary shows yet"
        span = span_of(self.finder, estimate.first, estimate.last)
        likeliest = f"the likeliest place is {self._name(estimate.likeliest)}"
        return f"failing probably begins within {span}; {likeliest}"

    def _on_the_parents(self, culprit: int, witnesses: list[int]) -> list[str]:
        assert self._spec.graph
        parents, names = (
            self._spec.graph.parents[culprit],
            " and ".join(map(self._name, witnesses)),
        )
        if self._spec.options.regression:
            return ["The merge itself did it: what it brought in shows no shift."] * (
                len(parents) > 1
            )
        word = "pass" if self._spec.settings.low_passes else "fail"
        if len(parents) > 1 and sorted(witnesses) == sorted(parents):
            return [f"The merge itself did it: its parents {names} {word}."]
        if len(parents) > 1:
            return [f"The merge itself did it: its parents {word}, going by {names}."]
        return (
            [] if witnesses == parents else [f"Its parent was not tested, but lies behind {names}."]
        )


def position(finder: IndexFinder) -> str:
    """What is still in question, in a few words."""
    if any(finder.is_retest(each.at) for each in finder.running):
        return "testing the answer again"
    span, suspects, estimate, comparing = finder.policy.progress()
    if comparing:
        return f"comparing {' with '.join(map(finder.spec.name, comparing))}"
    if span:
        return f"{span_of(finder, *span)} open"
    if suspects is not None:
        return f"{counted(suspects, 'suspect')} left"
    if not estimate:
        return "re-test" if finder.observations.counts else "no verdict yet"
    likeliest = f"likeliest {finder.spec.name(estimate.likeliest)}"
    if estimate.sure < 0.5:
        return likeliest
    span_words = span_of(finder, estimate.first, estimate.last)
    return f"{likeliest}, {percent(estimate.sure)} sure of {span_words}"


def reading_kind(finder: IndexFinder) -> Dimension:
    """Return what the readings of a regression search measure. Zero may come without a unit."""
    for probe, _ in finder.observations.probes:
        if probe.source and probe.reading:
            return probe.source.dimension
    limit = finder.spec.settings.judge.limit
    return Dimension(limit.kind, 1, "") if limit and limit.kind != "any" else PLAIN


def span_of(finder: IndexFinder, first: int, last: int) -> str:
    spec = finder.spec
    if spec.settings.is_open and last == spec.statement.values.count - 1:
        return f"{spec.name(first)}.."
    return spec.name(first) if first == last else f"{spec.name(first)}..{spec.name(last)}"


def percent(share: float) -> str:
    """Rounded down, so that it never claims too much."""
    places = 1 if share >= 0.99 else 0
    return f"{min(math.floor(share * 100 * 10**places + 1e-9) / 10**places, 99.9):.{places}f}%"


def _one_rate(probes: int, failed: int, least: float) -> str:
    seen = f"{failed} of {probes} probes failed, wherever they were"
    if failed in (0, probes):
        seen = f"all {probes} probes {'failed' if failed else 'passed'}"
    return f"{seen}; a change of under {least:.0%} in the rate of failure may not show"


def _earlier(values: Sequence[str], age: float | None) -> str:
    """`values` has one item for each verdict."""
    names, when = list(dict.fromkeys(values)), ""
    if age is not None:
        length = f"{age:.0f} s" if age < 60 else duration(age)
        length = f"{age // 86400:.0f} days" if age >= 2 * 86400 else length
        when = f", {length} ago" if len(values) == 1 else f", up to {length} ago"
    which = f" on {' and '.join(names)}" if len(names) <= 2 else ""
    remedy = f"test again with {option('forget')}" if which else "start a new journal"
    return (
        f"This rests on {counted(len(values), 'verdict')}{which} from an earlier call{when}. "
        f"If anything has changed since, {remedy}."
    )
