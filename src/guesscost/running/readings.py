"""Verdicts from a number that a probe prints or returns, such as a latency or a rate."""

import math
import re
from fractions import Fraction

from guesscost.core.amounts import Number
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.durations import read_seconds, seconds_in, try_duration
from guesscost.inputs.notes import note
from guesscost.inputs.numbers import read_amount
from guesscost.running.events import Verdict

# Not the digits in a word such as p99, nor a part of 1.2.3.
_NUMBER = re.compile(
    r"(?<![\w.])(?P<digits>(?:-(?<![\w)]-))?"
    r"(?>(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+|(?:nan|inf)\b)"
    r"(?:e[-+]?[0-9]{1,3})?+)(?!\.[0-9])",
    re.I,
)
_UNIT = re.compile(r" ?([^\W\d_]+)\b")
_IN_PARTS = re.compile(r"(?:[0-9.]+ ?[dhms][a-z]* ?){2,4}|[0-9]+(?::[0-9]{2}){1,2}(?:\.[0-9]+)?")


class Limit:
    """A reading passes if it is less than `below` and more than `above`."""

    def __init__(self, below: Number, above: Number, match: str | None) -> None:
        given = {name: at for name, at in (("below", below), ("above", above)) if at is not None}
        if not given:
            raise InputError(
                f"{option('match')} needs a limit; add {option('below')} or {option('above')}"
            )
        self._timed = any(isinstance(at, str) and try_duration(at) for at in given.values())
        read = read_seconds if self._timed else read_amount
        self._bounds = {name: float(read(at, name)) for name, at in given.items()}
        if self._bounds.get("above", -math.inf) >= self._bounds.get("below", math.inf):
            raise InputError(
                f"no reading can pass; set {option('below')} higher than {option('above')}"
            )
        try:
            self._match = None if match is None else re.compile(match, re.M)
        except (re.error, TypeError) as error:
            raise InputError(
                f"{option('match')} is no regular expression: {error}; mend it"
            ) from None
        # Readings can be judged again by another limit only if they were taken in the same way.
        self.measure = f"{'seconds' if self._timed else 'number'} {match or ''}".strip()
        self._unit: str | None = None
        self._doubted = False

    @property
    def target(self) -> float | None:
        """The reading at the boundary, unless there are two."""
        return next(iter(self._bounds.values())) if len(self._bounds) == 1 else None

    def outcome(self, reading: float) -> str:
        above, below = self._bounds.get("above", -math.inf), self._bounds.get("below", math.inf)
        return "pass" if above < reading < below else "fail"

    def judge(self, reading: float) -> Verdict:
        if not math.isfinite(reading):
            return Verdict("abort", f"its reading is {reading}", "have the probe fail instead")
        reading = int(reading) if reading.is_integer() and abs(reading) < 2**53 else reading
        unit = " s" if self._timed else ""
        return Verdict(self.outcome(reading), f"reading {reading}{unit}", reading=reading)

    def judge_output(self, output: str, errors: str) -> Verdict:
        """Only a pattern looks among the errors, where a warning's numbers would mislead."""
        for text in (output, errors) if self._match else (output,):
            if number := self._last_number(text):
                return self._judge_number(number)
        if self._match:
            return Verdict("abort", f"nothing that it printed fits {option('match')}", "mend that")
        mend = f"print one, or pick one from its errors with {option('match')}"
        return Verdict("abort", "it printed no number", mend)

    def _last_number(self, text: str) -> re.Match[str] | None:
        spans = [(0, len(text))]
        if self._match:
            group = 1 if self._match.groups else 0
            spans = [each.span(group) for each in self._match.finditer(text) if each[group]][-1:]
        for start, end in spans:
            # Cut before the span, so that "size64" can be picked; and leave the unit after it.
            rest = text[start : end + 20]
            if numbers := [each for each in _NUMBER.finditer(rest) if each.start() < end - start]:
                return numbers[-1]
        return None

    def _judge_number(self, number: re.Match[str]) -> Verdict:
        text, digits = number.string, number["digits"]
        word = re.split(r"\s", text[max(number.start() - 30, 0) : number.end()])[-1]
        reading = float(digits.replace(",", ""))
        if not math.isfinite(reading):
            return self.judge(reading)
        unit = (
            named[1] if (named := _UNIT.match(text, number.end())) and seconds_in(named[1]) else ""
        )
        seconds = _seconds_in_parts(number)
        if self._timed:
            if seconds is None and not unit:
                return Verdict(
                    "abort", f"its reading {digits} has no unit", "give the limit without one"
                )
            exact = Fraction(repr(reading)) * (seconds_in(unit) or 1)
            return self.judge(float(exact) if seconds is None else seconds)
        if seconds is not None or (self._unit or unit) != unit:
            return Verdict(
                "abort",
                "its readings are times in several units",
                "give the limit a unit, as in 200ms",
            )
        self._unit = unit
        if re.search("[0-9],[0-9]", word) and not self._doubted:
            self._doubted = True
            note(f"read {reading:g} from {quoted(word)}; {option('match')} picks another")
        return self.judge(reading)


def _seconds_in_parts(number: re.Match[str]) -> float | None:
    """The time, if the number is a part of one like 1m30s or 0:04:21."""
    for time in _IN_PARTS.finditer(number.string, max(number.start() - 40, 0)):
        if time.start() <= number.start() < time.end() and (duration := try_duration(time[0])):
            return float(duration.seconds)
    return None
