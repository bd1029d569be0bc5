"""How a probe is judged, beyond its exit code: by a limit, by requirements, or by a pattern."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from guesscost.errors import InputError, option, quoted
from guesscost.inputs.run_options import MEASURES, Options
from guesscost.verdicts.events import OUTCOMES, Ended, Required, Verdict

if TYPE_CHECKING:
    from guesscost.verdicts.limits import Limit

LONGEST_SHOWN = 80
_RULE = re.compile(r"(.*?\S)\s*([<>])(=?)\s*([^<>=\s][^<>=]*)", re.S)


class Judge:
    """`limit` takes the one main reading, if there is one. All limits must hold for a pass."""

    def __init__(self, options: Options) -> None:
        self.limit, self.requirements = None, {rule: _required(rule) for rule in options.require}
        self.measured = options.measure
        if self.measured not in (None, *MEASURES):
            raise InputError(
                f"{quoted(self.measured)} cannot be measured; use {', '.join(MEASURES)}"
            )
        if self.measured and options.match is not None:
            raise InputError(f"{option('measure')} reads no output; leave out {option('match')}")
        if options.below is not None or options.above is not None or options.regression:
            from guesscost.verdicts.limits import Limit  # Its patterns are slow to compile.

            self.limit = Limit(options.below, options.above, options.match, measured=self.measured)
        elif self.measured or options.match is not None:
            ways = f"{option('below')}, {option('above')} or {option('regression')}"
            name = option("measure" if self.measured else "match")
            raise InputError(f"{name} needs a limit; add {ways}")
        self.fail_if = None if options.fail_if is None else _pattern(options.fail_if)
        self._match = options.match or ""
        self.takes_readings = bool(self.limit or self.requirements)
        self.reads_numbers = bool(self.requirements or (self.limit and not self.measured))
        self.reads_output = self.reads_numbers or bool(self.fail_if)
        # What a crash or a failing exit means.
        self.failure = "skip" if self.fail_if or options.regression else "fail"
        self._failing = "skip" if options.regression else "fail"

    def counted(self, outcome: str) -> str:
        """In a regression search, nothing fails: a probe gives a reading or is a skip."""
        return self._failing if outcome == "fail" else outcome

    def search(self, texts: Iterable[str]) -> Verdict | None:
        """The failure, if one of these parts of the output fits `fail_if`."""
        if not self.fail_if:
            return None
        for part in texts:
            if found := self.fail_if.search(text := _text_for(self.fail_if.pattern, part)):
                line = (
                    text[found.start() : found.start() + LONGEST_SHOWN].strip().partition("\n")[0]
                )
                return Verdict("fail", f"it printed: {''.join(filter(str.isprintable, line))}")
        return None

    def of_output(self, output: str, errors: str = "", used: float = 0) -> Verdict:
        """For a probe that ended well. `used` is what was measured."""
        main = self._measured(used)
        if self.limit and not self.measured:
            main = self.limit.judge_output(*(_text_for(self._match, x) for x in (output, errors)))
        return self._joined(
            main, [x.judge_output(output, errors) for x in self.requirements.values()]
        )

    def of_answer(self, answer: Any, used: float = 0) -> Verdict | None:
        """For what a function returned. None if that should have been a verdict, and is not."""
        if isinstance(answer, str) and answer in ("fail", "skip"):
            return Verdict(answer)
        if isinstance(answer, str) and self.reads_output:
            return self.search([answer]) or self.of_output(answer, "", used)
        if self.measured and not self.requirements:
            return Verdict("fail") if _is_boolean(answer) and not answer else self._measured(used)
        if not self.takes_readings:
            if _is_boolean(answer):
                return Verdict("pass" if answer else "fail")
            return Verdict(answer) if isinstance(answer, str) and answer in OUTCOMES else None
        if self.limit and not self.requirements and _is_number(answer):
            return self.limit.judge(answer)
        if isinstance(answer, Mapping) and (self.measured or not self.limit):
            numbers = [(each, answer.get(each.label)) for each in self.requirements.values()]
            if all(_is_number(number) for _, number in numbers):
                return self._joined(
                    self._measured(used), [x.judge(answer[x.label]) for x, _ in numbers]
                )
        wanted = "text, or a number by each text" if self.requirements else "a number"
        return Verdict(
            "abort", f"it returned {quoted(answer)}", f"return {wanted}, 'fail' or 'skip'"
        )

    def again(self, ended: Ended, measure: object) -> str | None:
        """A stored probe's outcome by the present limits. None if it cannot answer for them."""
        if not ended.was_read:
            return (
                None
                if self.takes_readings and ended.outcome == "pass"
                else self.counted(ended.outcome)
            )
        outcomes = [
            None if each is None else x.outcome(each.reading) for x, each in self._readings(ended)
        ]
        if self.limit:
            is_alike = ended.reading is not None and self.limit.measure == measure
            outcomes.append(self.limit.outcome(ended.reading or 0) if is_alike else None)
        return (
            None if None in outcomes or not outcomes else "fail" if "fail" in outcomes else "pass"
        )

    def broken(self, ended: Ended) -> list[str]:
        """The requirements that a probe did not meet."""
        pairs = zip(self.requirements, self._readings(ended), strict=True)
        return [rule for rule, (x, each) in pairs if each and x.outcome(each.reading) == "fail"]

    def _measured(self, used: float) -> Verdict:
        return self.limit.judge(round(used, 6)) if self.limit and self.measured else Verdict("pass")

    def _readings(self, ended: Ended) -> list[tuple["Limit", Required | None]]:
        stored = {(each.text, each.kind): each for each in ended.required}
        return [(x, stored.get((str(x.label), x.kind))) for x in self.requirements.values()]

    def _joined(self, main: Verdict, others: list[Verdict]) -> Verdict:
        if abort := next((each for each in (main, *others) if each.outcome == "abort"), None):
            return abort
        details, required = [main.detail] if main.detail else [], []
        for limit, each in zip(self.requirements.values(), others, strict=True):
            assert limit.label and each.reading is not None
            line = each.source.text if each.source else ""
            required.append(Required(limit.label, limit.kind, each.reading, line))
            details.append(f"{limit.label} {limit.show(each.reading)}")
        outcome = "fail" if any(each.outcome == "fail" for each in (main, *others)) else "pass"
        return main._replace(outcome=outcome, detail="; ".join(details), required=tuple(required))


def _required(rule: str) -> "Limit":
    from guesscost.verdicts.limits import Limit

    if not (isinstance(rule, str) and (parts := _RULE.fullmatch(rule.strip()))):
        raise InputError(
            f"{option('require')}: {quoted(rule)} is no rule; write one like 'p95 < 300ms'"
        )
    label, sign, equals, bound = parts.groups()
    below, above = (bound, None) if sign == "<" else (None, bound)
    return Limit(below, above, None, label, inclusive=bool(equals))


def _pattern(given: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(given, re.M)
    except (re.error, TypeError, OverflowError, RecursionError) as error:
        raise InputError(f"{option('fail_if')} is no regular expression: {error}; fix it") from None
    if pattern.search("") and pattern.search("x"):
        raise InputError(f"{option('fail_if')} fits any output; give some text of the error")
    return pattern


def _text_for(pattern: str, text: str) -> str:
    r"""`$` does not fit before the \r\n of Windows and terminals. A pattern may ask for the \r."""
    return text if "\r" in pattern or r"\r" in pattern else text.replace("\r\n", "\n")


def _is_number(answer: object) -> bool:
    is_array = bool(getattr(answer, "ndim", 0))
    return hasattr(answer, "__float__") and not (is_array or _is_boolean(answer))


def _is_boolean(answer: object) -> bool:
    """Python's, NumPy's or PyTorch's."""
    kind = str(getattr(answer, "dtype", type(answer).__name__))
    return kind.split(".")[-1] == "bool" and not getattr(answer, "ndim", 0)
