"""The best value, in words."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from guesscost.display.charts import Chart
from guesscost.display.shell import printable
from guesscost.errors import option
from guesscost.explaining.summary import Summary
from guesscost.search import endings
from guesscost.search.answers.curves import Best
from guesscost.search.policies.axis import is_unordered
from guesscost.search.text.answer_text import AnswerText
from guesscost.search.text.figures import percent, range_words, span_of, times, why_it_failed
from guesscost.search.text.shifts import amount, share_words
from guesscost.search.text.value_charts import dimension_under, value_charts

Value = TypeVar("Value")


class BestValue(NamedTuple, Generic[Value]):
    """A tested value, its estimated reading, and the stretch of values that is as good."""

    value: Value
    reading: float
    low: Value
    high: Value


class BestText(AnswerText[Best]):
    def opening_lines(self, summary: Summary | None) -> list[str]:
        return [f"Searching {range_words(self.spec)} for the {self._extreme()} reading."]

    def so_far(self) -> str:
        if (at := self.answer.at) is None:
            return "nothing has passed"
        about = "" if self.answer.is_exact else "about "
        return f"{self.name(at)} is best, at {about}{self._amount(self.answer.reading)}"

    def reason(self) -> str:
        match self.ending:
            case endings.AllAlike(tested, status="none_pass"):
                return f"{self._those(tested)} failed"
            case endings.AllAlike(tested):
                return f"{self._those(tested)} read alike, to within {self._enough()}"
            case endings.Patchy():
                return "values fail here and there, so a better one may pass among the untested"
            case endings.Jagged():
                jumps = f"readings repeat exactly, but go up and down by over {self._enough()}"
                return f"{jumps} from value to value, so an untested one may be better"
            case endings.NoneIsSafe(runs):
                return f"after {runs} runs, no value is shown to pass in nine runs of ten"
        return super().reason()

    def headline(self) -> str:
        if self.ending.status == "none_pass":
            return f"No value passed: {self.reason()}."
        return super().headline()

    def heading(self) -> str:
        if self.ending.status != "found" or self.answer.at is None:
            return ""
        judge, probe = self.spec.settings.judge, self.shown_probe()
        names = (
            [x.name for limit, x in judge.sources(probe) if limit is judge.limit] if probe else []
        )
        metric = repr(names[0]) if any(names) else judge.measured or "reading"
        rules = " and ".join(repr(each.rule) for each in judge.limits if each.rule)
        aim = f"For the {self._extreme()} {metric}" + f" with {rules}" * bool(rules)
        return printable(f"{aim}, the best value is {self.name(self.answer.at)}.")

    def finding_lines(self) -> list[str]:
        best, status, lines = self.answer, self.ending.status, [self.headline()]
        if best.at is None:
            return lines
        if status in ("budget", "ambiguous"):
            lines.append(f"So far, not proven: {self.so_far()}.")
        if status == "no_change":
            reading = self._amount(best.reading)
            lines.append(f"{self.name(best.at)} is as good as any of them, at {reading}.")
        runs = sum(x.at == best.at and x.outcome == "pass" for x in self.snapshot.probes)
        kind = "whole number" if self.spec.statement.values.is_whole else "value"
        claim = f"{kind}{self._scope()} is over {self._enough()} better"
        sure = percent(best.confidence or 0)
        if status == "found":
            lines.append(f"It ran {times(runs)}. No {claim}, with {sure} confidence.")
        elif status in ("budget", "searching"):
            lines.append(f"It ran {times(runs)}. The chance that no {claim} is {sure}.")
        if status == "found" and best.low < best.high:
            lines.append(f"Likely as good: {span_of(self.spec, best.low, best.high)}.")
        return lines + self.side_findings()

    def side_findings(self) -> list[str]:
        """Say what bounds the best, if that is not a peak: an end of the range, or a failure."""
        best, lines = self.answer, []
        if self.ending.status != "found" or best.at is None:
            return []
        if best.end is not None:
            is_open = self.spec.settings.is_open and best.end > 0
            where = "the highest value tested" if is_open else "an end of the range"
            seen = f"Nothing reads better than {self.name(best.end)}, {where}"
            lines.append(f"{seen}, so a better value may lie beyond it.")
        if best.last_safe is not None:
            edge = self.name(best.last_safe)
            lines.append(f"Past {edge}, no value is shown to keep the limit in nine runs of ten.")
        for at in self._nearest_failures():
            lines.append(f"Ruled out: {self.name(at)} failed{why_it_failed(self.snapshot, at)}.")
        return lines

    def grounds(self) -> list[str]:
        if is_unordered(self.spec) or self.answer.at is None:
            return []
        if len({each.at for each in self.snapshot.probes}) == self.spec.statement.values.count:
            return []
        walls = ", and that values between failures fail too" if self._nearest_failures() else ""
        return [f"The search assumes one main peak{walls}. A narrow one may be missed."]

    def charts(self) -> list[Chart]:
        marks = dict.fromkeys(self._nearest_failures(), "")
        return value_charts(self.snapshot, marks | dict.fromkeys(self.deciding(), "best"))

    def deciding(self) -> list[int]:
        return list(self.answer.rests_on)

    def keys(self) -> dict[str, Any]:
        best, value_at = self.answer, self.spec.statement.value_at
        if best.at is None:
            return {}
        stretch = value_at(best.low), value_at(best.high)
        return {"best": BestValue(value_at(best.at), float(best.reading), *stretch)}

    def mistakes(self, command: Sequence[str]) -> list[str]:
        if self.ending.status == "none_pass" and not any(x.was_read for x in self.snapshot.probes):
            return ["The probe may be broken: try it by hand."]
        if isinstance(self.ending, endings.Patchy):
            return ["If only some values can work, list those, or give their step."]
        if isinstance(self.ending, endings.Jagged):
            return ["If the probe has a fixed seed, let that vary, so that luck evens out."]
        if self.ending.status == "no_change":
            return [
                "Check that the value reaches the probe, and that the right number is read.",
                f"If just a narrow stretch differs, give a value in it as {option('start')}.",
            ]
        values = self.spec.statement.values
        if values.is_whole and values.x[0] == 0 and self.answer.at in (0, 1):
            return ["Only whole numbers were tried. For those between, write the range from 0.0."]
        return []

    def value_to_quote(self) -> int | None:
        failures = [each.at for each in self.snapshot.probes if each.outcome == "fail"]
        if failures and self.ending.status == "none_pass":
            return failures[-1]
        return super().value_to_quote()

    def _nearest_failures(self) -> list[int]:
        if (best := self.answer.at) is None:
            return []
        failures = sorted({each.at for each in self.snapshot.probes if each.outcome == "fail"})
        return [at for at in failures if at < best][-1:] + [at for at in failures if at > best][:1]

    def _highest_tested(self) -> str:
        return self.name(max(each.at for each in self.snapshot.probes))

    def _those(self, tested: int) -> str:
        if tested == self.spec.statement.values.count:
            return "all values"
        reach = f", up to {self._highest_tested()}," if self.spec.settings.is_open else ""
        return f"all {tested} values that were tested{reach}"

    def _scope(self) -> str:
        if self.answer.last_safe is not None:
            return " that is shown to be safe"
        reach = f" up to {self._highest_tested()}" if self.spec.settings.is_open else ""
        return reach + " at this tolerance" * bool(self.spec.options.tolerance)

    def _extreme(self) -> str:
        return "highest" if self.spec.options.maximize else "lowest"

    def _amount(self, reading: float) -> str:
        limit = self.spec.settings.judge.limits[0]
        return amount(reading, dimension_under(self.snapshot, limit))

    def _enough(self) -> str:
        share, unit = self.spec.settings.min_shift or 0, self.answer.unit
        return share_words(share) if unit is None else self._amount(share * unit)
