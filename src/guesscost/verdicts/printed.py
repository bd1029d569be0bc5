"""Find a number in what a program printed. It is read whole, or not at all."""

import re
from fractions import Fraction
from typing import NamedTuple

from guesscost.errors import InputError, option, quoted
from guesscost.inputs.durations import try_duration
from guesscost.inputs.numbers import MINUS, try_number

CONTEXT = 40  # How many characters are shown on either side of a number.
_GROUPING = "_'\u2019\u00a0\u2009\u202f"  # With the spaces that never part two numbers.
_PART = r" ?(?:[dhms]|[mun]s|days?|hours?|hrs?|min(?:ute)?s?|sec(?:ond)?s?)"
_TIME = (
    rf"(?:[0-9]{{1,9}}{_PART},? ?){{1,4}}[0-9]++(?:[.,][0-9]++)?{_PART}\b"
    r"|(?:[0-9]{1,4} days?,? )?[0-9]++(?::[0-5][0-9]){1,2}(?:[.,][0-9]++)?(?![0-9])"
)
_NUMBER = (
    rf"(?P<sign>(?<![\w)])[-{MINUS}\u2013])?"
    r"(?:(?P<hex>0x[0-9a-fA-F]++)\b|(?P<endless>(?i:nan|inf|infinity))\b|"
    rf"(?P<digits>(?:(?<!\.)\.)?[0-9](?:[0-9]|[.,{_GROUPING}](?=[0-9]))*+)"
    rf"(?:\.?(?:[eE]|[dD](?=[-+]))(?P<exponent>[-+{MINUS}]?[0-9]++))?)"
    r"(?P<word>[^\W\d_]++[0-9]\w*+)?"  # As in a hash, or 1920x1080.
)
_START = r"(?:(?<![\w.])|(?<=\.\.))"  # Not the digits in a word such as p99, nor in v1.2.
_PLAIN = re.compile(_START + _NUMBER)
_ANY = re.compile(rf"{_START}(?:(?P<time>{_TIME})|{_NUMBER})")
_UNIT = re.compile(r"[ \u00a0\u2009\u202f]?(%|[^\W\d_]{1,20}\b)")
_AFTER_LABEL = re.compile(r",|(?<=\w)-")  # These part a label from its number.
_THOUSANDS = r"[1-9][0-9]{{0,2}}(?:{0}[0-9]{{3}})+"
_BY_COMMAS = re.compile(_THOUSANDS.format(",") + r"(?:\.[0-9]+)?")
_BY_DOTS = re.compile(_THOUSANDS.format(r"\.") + "(?:,[0-9]+)?")


class UnreadableError(Exception):
    """The cause, and the remedy."""


class Printed(NamedTuple):
    number: Fraction
    unit: str  # The word that follows it, if any.
    spelling: str
    line: str  # Enough of it to see a misreading.
    is_time: bool = False  # In parts, as 1m30s or 0:04:21. The number is then seconds.
    in_doubt: bool = False  # Its commas or dots could be read another way.


def last_number(text: str, pattern: re.Pattern[str] | None = None) -> Printed | None:
    """With a pattern: the number in the first group of its last match, even if that is a part.

    >>> last_number("p99: 1,234.5 ms")[:2], last_number("run,500,512").number
    ((Fraction(2469, 2), 'ms'), Fraction(512, 1))
    """
    start, end, left, right = 0, len(text), 0, len(text)
    if pattern:
        group = 1 if pattern.groups else 0
        matches = [each for each in pattern.finditer(text) if each[group]]
        if not matches:
            return None
        start, end = matches[-1].span(group)
        # What the pattern itself matches beside the group is no part of the number.
        led = matches[-1].start() < start or "(?<" in pattern.pattern or text[:start][-1:].isalpha()
        left = start if led and not text[:start][-1:].isdigit() else max(start - 400, 0)
        right = end if matches[-1].end() > end and text[end] in ",:" else end + 400
    part, span = text[left:right], range(start - left, end - left)
    found = [at for at in _ANY.finditer(part) if at.start() < span.stop and span.start < at.end()]
    for token in reversed(found):
        if printed := _read(token, span, whole=pattern is not None):
            line = _line_around(text, left + token.start(), left + token.end())
            return printed._replace(line=line)
    return None


def number_after(text: str, label: str) -> Printed | None:
    """The first number after the last place where the label stands.

    >>> number_after("p95=1ms p99=2ms\\np95=3ms p99=4ms", "p95").spelling
    '3ms'
    """
    if label not in text:
        return None
    start = text.rindex(label) + len(label)
    start += bool(_AFTER_LABEL.match(text, start))
    for token in _ANY.finditer(text[start:]):
        first_cell = range(token.start(), token.start() + 2)
        if printed := _read(token, first_cell, whole=False):
            line = _line_around(text, start + token.start(), start + token.end())
            return printed._replace(line=line)
    return None


def _read(token: re.Match[str], span: range, whole: bool) -> Printed | None:
    """None if it is no number after all. `whole` says that the user picked the span."""
    text, spelling = token.string, token[0]
    if token.re is _ANY and token["time"]:
        if duration := try_duration(spelling):
            return Printed(Fraction(duration.seconds), "", spelling, "", is_time=True)
        parts = _PLAIN.finditer(text, token.start(), token.end())  # Such as the columns 5ms 7ms.
        last = [each for each in parts if each.start() < span.stop][-1:]
        return _read(last[0], span, whole) if last else None
    if token["word"]:
        return None
    if token["endless"]:
        raise UnreadableError(f"its reading is {spelling}", "have the probe fail instead")
    if text[: token.start()].endswith(("^", "**")) or text.startswith("^", token.end()):
        raise UnreadableError("its reading is a power", "print it like 1.5e6")
    unit = named[1] if (named := _UNIT.match(text, token.end())) else ""
    spelling += named[0] if named else ""
    if token["hex"]:
        return Printed(
            Fraction(int(token["hex"], 16) * (-1 if token["sign"] else 1)), "", token[0], ""
        )
    digits = re.sub(f"[{_GROUPING}]", "", token["digits"])
    sign, exponent = "-" * bool(token["sign"]), f"e{token['exponent'] or 0}"
    picked = whole and span.start <= token.start("digits") and token.end("digits") <= span.stop
    plain = _without_commas(digits, token, picked or bool(unit))
    if plain is None:  # The cells of a row.
        cells = token["digits"][: span.stop - token.start("digits")].rstrip(",").count(",")
        plain, sign = digits.split(",")[cells], sign * (not cells)
        if cells < digits.count(","):
            unit, exponent = "", ""
    if plain.count(".") > 1:
        return None  # A version, a date or an address.
    try:
        number = try_number(sign + plain + exponent)
    except InputError:
        raise UnreadableError(
            f"its reading {quoted(spelling)} is past the limit", "print at most 300 digits"
        ) from None
    assert number is not None
    in_doubt = (
        plain != digits and not picked and not (_BY_COMMAS.fullmatch(digits) and "." in digits)
    )
    return Printed(Fraction(number), unit, spelling, "", in_doubt=in_doubt)


def _without_commas(digits: str, token: re.Match[str], is_one_number: bool) -> str | None:
    """None if the commas part the cells of a row."""
    if "," not in digits:
        parts = digits.split(".")
        is_address = len(parts) == 4 and max(parts) <= "255"
        grouped = len(parts) > 2 and _BY_DOTS.fullmatch(digits) and not is_address
        return "".join(parts) if grouped else digits
    text = token.string
    if text[: token.start()].endswith(",") or re.match(r",\S", text[token.end() :]):
        return None
    if _BY_COMMAS.fullmatch(digits):
        return digits.replace(",", "")
    if not (_BY_DOTS.fullmatch(digits) or re.fullmatch("[0-9]+,[0-9]+", digits)):
        return None
    if not is_one_number:
        raise UnreadableError(
            f"its reading {quoted(digits)} may have a decimal comma, or be two numbers",
            f"pick the whole or one part with {option('match')}",
        )
    return digits.replace(".", "").replace(",", ".")


def _line_around(text: str, start: int, end: int) -> str:
    """A progress bar draws each of its lines after a carriage return."""
    before = re.split(r"[\r\n]", text[max(start - CONTEXT, 0) : start])[-1]
    after = re.split(r"[\r\n]", text[end : end + CONTEXT])[0]
    line = "..." * (len(before) == CONTEXT) + before + text[start:end][: 2 * CONTEXT] + after
    line += "..." * (len(after) == CONTEXT)
    return "".join(filter(str.isprintable, " ".join(line.split())))
