"""Verdicts from a number that a probe prints or returns, such as a latency or a rate."""

import math
import re
from datetime import timedelta
from typing import SupportsFloat

from guesscost.core.amounts import Number, show
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.durations import read_seconds, try_duration
from guesscost.inputs.notes import note
from guesscost.inputs.numbers import read_amount, try_number
from guesscost.inputs.run_options import MEASURES
from guesscost.inputs.units import PLAIN, Unit, differ, unit_named
from guesscost.verdicts.events import Source, Verdict
from guesscost.verdicts.printed import Printed, UnreadableError, last_number, number_after

LARGEST = 1e100  # Of readings that are compared with each other, so that no ratio overflows.
_SYMBOLS = {"number": "", "seconds": " s", "bytes": " bytes", "percent": "%"}
_NOUNS = {"seconds": "time", "bytes": "size", "percent": "percentage"}


class Limit:
    """A reading passes if it is less than `below` and more than `above`; or equal, if `inclusive`.

    It is the last number printed, or the one that `match` picks, or the first after `label`.
    Or we measure it, and `measured` says what. Without bounds, any reading passes, in any one kind
    of unit.
    """

    def __init__(
        self,
        below: Number,
        above: Number,
        match: str | None,
        label: str | None = None,
        inclusive: bool = False,
        measured: str | None = None,
    ) -> None:
        self.label, self._inclusive = label, inclusive
        given = {name: at for name, at in (("below", below), ("above", above)) if at is not None}
        bounds = {name: _bound(at, "require" if label else name) for name, at in given.items()}
        self.kind, *others = {kind for _, kind in bounds.values()} - {"number"} or {"number"}
        if others:
            raise InputError(f"{option('below')} and {option('above')} need one kind of unit")
        if measured and self.kind not in ("number", MEASURES[measured]):
            example = "200MiB" if measured == "memory" else "200ms"
            noun = _NOUNS[MEASURES[measured]]
            raise InputError(
                f"{option('measure', measured)} gives a {noun}; give a limit like {example}"
            )
        self.kind = MEASURES[measured] if measured else self.kind if bounds else "any"
        self._bounds = {name: number for name, (number, _) in bounds.items()}
        if self._bounds.get("above", -math.inf) >= self._bounds.get("below", math.inf):
            raise InputError(
                f"no reading can pass; set {option('below')} higher than {option('above')}"
            )
        try:
            self._match = None if match is None else re.compile(match, re.M)
        except (re.error, TypeError) as error:
            raise InputError(
                f"{option('match')} is no regular expression: {error}; fix it"
            ) from None
        # Readings can be judged again by another limit only if they were taken in the same way.
        self.measure = measured or f"{self.kind} {match or ''}".strip()
        self.units: set[str] = set()  # Those of the readings so far, under a limit that has none.
        self._doubted = False

    @property
    def target(self) -> float | None:
        """The reading at the boundary, unless there are two."""
        return next(iter(self._bounds.values())) if len(self._bounds) == 1 else None

    def outcome(self, reading: float) -> str:
        above, below = self._bounds.get("above", -math.inf), self._bounds.get("below", math.inf)
        is_on_it = self._inclusive and reading in (above, below)
        return "pass" if above < reading < below or is_on_it else "fail"

    def judge(self, number: SupportsFloat) -> Verdict:
        """A bare number is in seconds, bytes or per cent, as the limit is."""
        try:
            reading = float(number)
        except OverflowError:
            reading = math.inf
        if not math.isfinite(reading):
            return Verdict("abort", f"its reading is {reading}", "have the probe fail instead")
        if not self._bounds and reading and not 1 / LARGEST <= abs(reading) <= LARGEST:
            return Verdict("abort", f"its reading is {reading:g}", "scale it to nearer 1")
        reading = int(reading) if reading.is_integer() and abs(reading) < 2**53 else reading
        return Verdict(self.outcome(reading), f"reading {self.show(reading)}", reading=reading)

    def show(self, reading: float) -> str:
        return f"{reading}{_SYMBOLS[self.kind_read]}"

    @property
    def kind_read(self) -> str:
        """Of the readings' unit."""
        kinds = [(unit_named(word) or PLAIN).kind for word in self.units]
        return self.kind if self.kind != "any" else max(kinds, default="number")

    def judge_output(self, output: str, errors: str) -> Verdict:
        """Only a pattern or a label looks among the errors, where warnings would mislead."""
        try:
            for text in (output, errors) if self._match or self.label else (output,):
                printed = (
                    number_after(text, self.label) if self.label else last_number(text, self._match)
                )
                if printed:
                    return self._judge_printed(printed)
        except UnreadableError as error:
            return Verdict("abort", *error.args)
        if self.label:
            what = "no number after" if self.label in output + errors else "nothing with"
            remedy = f"copy the text for {option('require')} from its output"
            return Verdict("abort", f"it printed {what} {quoted(self.label)}", remedy)
        if self._match:
            return Verdict("abort", f"nothing that it printed fits {option('match')}", "fix that")
        remedy = f"print one, or pick one from its errors with {option('match')}"
        return Verdict("abort", "it printed no number", remedy)

    def _judge_printed(self, printed: Printed) -> Verdict:
        unit = Unit("seconds", 1) if printed.is_time else unit_named(printed.unit) or PLAIN
        shown, word = quoted(printed.spelling), printed.unit if printed.number else None
        if self.kind == "any":
            word = "s" if printed.is_time else word
            if word is not None:
                self._require_one_kind(word)
        elif self.kind == "number":
            if printed.is_time:
                raise UnreadableError(f"its reading {shown} is a time", _give_a_unit("200ms"))
            if word is not None:  # Zero is the same in any unit.
                self._require_one_unit(word)
            unit = unit if unit.kind == "number" else PLAIN
        elif unit.kind != self.kind and (printed.number or unit != PLAIN):
            raise UnreadableError(
                f"its reading {shown} is no {_NOUNS[self.kind]}",
                "give the limit in its unit, or without one",
            )
        if printed.in_doubt and not self._doubted:
            self._doubted = True
            note(
                f"read {show(printed.number)} from {quoted(printed.line)}; "
                f"{option('match')} picks another number"
            )
        verdict = self.judge(printed.number * unit.scale)
        return verdict._replace(source=Source(printed.line, word))

    def _require_one_kind(self, word: str) -> None:
        kind = (unit_named(word) or PLAIN).kind
        if self.units and kind != self.kind_read:
            units = " and ".join(quoted(x) if x else "no unit" for x in (min(self.units), word))
            raise UnreadableError(f"its readings come in both {units}", "print one kind of unit")
        if kind == "number":
            self._require_one_unit(word)
        self.units.add(word)

    def _require_one_unit(self, word: str) -> None:
        if other := [each for each in sorted(self.units) if differ(each, word)]:
            first, second = (quoted(each) if each else "no unit" for each in (other[0], word))
            known = [
                each for each in (other[0], word) if (unit_named(each) or PLAIN)[0] != "number"
            ]
            raise UnreadableError(
                f"its readings come in both {first} and {second}",
                _give_a_unit(f"200{known[0]}") if known else "print them in one unit",
            )
        self.units.add(word)


def _give_a_unit(example: str) -> str:
    return f"give the limit a unit, as in {example}"


def _bound(given: Number, name: str) -> tuple[float, str]:
    """The limit in seconds, bytes or per cent, and which of those."""
    if not isinstance(given, str | timedelta) or try_number(str(given)) is not None:
        return float(read_amount(given, name)), "number"
    if isinstance(given, timedelta) or try_duration(given):
        return read_seconds(given, name), "seconds"
    parts = re.fullmatch(r"(.*[0-9.]) ?(%|[^\W\d_]+)", given.strip())
    number, unit = (try_number(parts[1]), unit_named(parts[2])) if parts else (None, None)
    if number is None or unit is None or not -1e308 < number * unit.scale < 1e308:
        raise InputError(
            f"{option(name)}: {quoted(given)} is no limit; write 0.5, 20k, 200ms, 100MB or 1%"
        )
    return float(number * unit.scale), unit.kind
