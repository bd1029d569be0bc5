"""Name the numbers of a line that is no row of a table: key=value, key: value, or a sentence.

A line may begin with a label, which holds for all of its numbers. Each number's key is made of the
words that lead up to it, and those that trail it.
"""

import re
from collections import Counter
from itertools import pairwise

from guesscost.verdicts.metrics import Metric, dimension_of
from guesscost.verdicts.reader.names import COUNTER, STATISTIC, name_and_unit, shown, unit_of
from guesscost.verdicts.reader.tokens import Token

MOST_TRAILING_WORDS = 3  # After a key or label. The rest of a sentence is seldom about the number.

_SEPARATOR = re.compile(r"(?<!:):(?:\s++|$)|\s*+\.{3,}+:?\s*+|\s{2,}+|\t|\sx\s$")
_JOINER = re.compile(r"([:=])[\s\[]*+$")
_BREAK = re.compile(r"[,;|\u2502\]{}]|(?<!\w)[(\[]|\s-\s|\s#\s|\s{2,}+(?=\S)(?<![:=]\s\s)|^\)")
_CONNECTIVE = re.compile(r"\b(?:in|of|for|at|out|and|with|to|from|on|after|among|over)\b")
_TRAIL = re.compile(r"\s*+([^\W\d_][-\w/:]*+(?: [^\W\d_][-\w/]*+)*+)?( ?\([^()0-9]++\))?")
_LISTED_KEYS = re.compile(r"\(?(\w++(?:/\w++)++|\w++(?: … \w++)++)\)?\s*+[:=]?\s*+$")
_AFTER_A_ROW_NUMBER = re.compile(r":\s++|\s{2,}+|\t| (?:in|<=) ")


class ReadLine:
    """The metrics of one line, and the `heading` that it gives to lines indented under it."""

    def __init__(self, text: str, tokens: list[Token], heading: str, heading_unit: str) -> None:
        self._text, self._heading, self._heading_unit = text, heading, heading_unit
        count = _numbers_in_the_label(text, tokens)
        self._in_label, self._tokens = tokens[:count], tokens[count:]
        self._gaps = [text[a.stop : b.start] for a, b in pairwise(self._tokens)]
        self._asides = self._which_are_asides()
        self._label, self._leads = "", [""] * len(self._tokens)
        self._trails = [""] * len(self._tokens)
        self._share_out_words()

    @property
    def heading(self) -> str:
        """A line with a measurement gives only its label. Any other may be a title with numbers."""
        befores = [self._text[: self._tokens[0].start], *self._gaps]
        if any(each.unit for each in self._tokens) or any(map(_JOINER.search, befores)):
            return self._label or self._leads[0]
        return self._text

    def metrics(self) -> list[Metric]:
        label, label_unit = name_and_unit(self._label)
        metrics = list(map(self._metric_in_label, self._in_label))
        own = [self._metric(at, label, label_unit) for at in range(len(self._tokens))]
        times = Counter(each.key for each in own)
        for place, metric in enumerate(own, 1):
            if times[metric.key] > 1:
                metric = metric._replace(key=f"{metric.key} #{place}".lstrip())
            metrics.append(metric)
        return metrics

    def _metric(self, at: int, label: str, label_unit: str) -> Metric:
        token = self._tokens[at]
        key, key_unit = name_and_unit(f"{self._leads[at]} {self._trails[at]}")
        unit = unit_of(token.unit, key_unit or label_unit)
        if not unit and (STATISTIC.fullmatch(key) or STATISTIC.fullmatch(label)):
            unit = self._heading_unit
        if not unit and self._trails[at]:  # It may be a unit that we do not know.
            unit = self._trails[at].split()[0]
        is_aside = self._asides[at]
        if not key and len(self._tokens) > 1:
            dimension = dimension_of(token.unit)
            if dimension and ("/" in token.unit or at > 0):
                key = dimension.base
            elif not dimension and self._is_unnamed(at):
                key, is_aside = f"#{at + 1}", any(each.unit for each in self._tokens)
        key = f"({key})" if is_aside else key
        return Metric(self._heading, label, key, token.number, unit, shown(self._text, token.start))

    def _is_unnamed(self, at: int) -> bool:
        """Whether a bare number has no claim to the label, as when it is one of several cells."""
        if at > 0:
            return self._asides[at] or "/" in self._gaps[at - 1] or bool(self._tokens[0].unit)
        before = self._text[: self._tokens[0].start]
        is_a_cell = before.endswith(("  ", "\t")) or not self._gaps[0].strip()
        return is_a_cell and not _JOINER.search(before)

    def _metric_in_label(self, token: Token) -> Metric:
        """A number in a label may be a measurement after all, so it can be asked for."""
        label = f"{name_and_unit(self._text[: token.start])[0]} #".lstrip()
        line = shown(self._text, token.start)
        return Metric(self._heading, label, "", token.number, token.unit, line)

    def _which_are_asides(self) -> list[bool]:
        """Numbers in brackets are asides, unless all are, or the bracket follows a key."""
        depth, asides = 0, []
        for before in self._text[: self._tokens[0].start], *self._gaps:
            depth += before.count("(") + before.count("[") - before.count(")") - before.count("]")
            asides.append(depth > 0 and not before.rstrip().endswith("=["))
        return [False] * len(asides) if all(asides) else asides

    def _share_out_words(self) -> None:
        opening, closing = self._opening(), self._text[self._tokens[-1].stop :]
        *label_parts, lead = _SEPARATOR.split(opening)
        ends_in_a_word = closing.lstrip()[:1].isalpha()
        for at, gap in enumerate(self._gaps):
            self._trails[at], self._leads[at + 1] = self._split(at, bool(lead), ends_in_a_word, gap)
        self._trails[-1] = closing
        if not lead.strip(" [") and label_parts:
            lead = label_parts.pop()
        if label_parts:
            self._label, self._leads[0] = " ".join(label_parts), lead.rpartition(", ")[2]
        elif self._has_siblings(opening) and not self._in_label:
            self._label, _, self._leads[0] = lead.strip(" =").rpartition(" ")
        else:
            self._label = lead
        self._take_listed_keys(opening)
        for at, text in enumerate(self._trails):
            self._trails[at] = _trail(text, is_named=bool(self._label or self._leads[at]))

    def _opening(self) -> str:
        """Return the text before the first measurement, without numbers that count progress."""
        text = self._text[: self._tokens[0].start]
        if self._in_label and not text[: self._in_label[0].start].strip():
            return f"{text[: self._in_label[0].stop].lstrip()}: "  # A row's number or percentile.
        for token in reversed(self._in_label):
            before, after = text[: token.start], text[token.stop :]
            if COUNTER.search(before) or before.endswith("/") or after.startswith("/"):
                text = before.rstrip("/ ") + after
        return text.lstrip()

    def _split(self, at: int, begins_with_a_word: bool, ends_in_one: bool, gap: str) -> list[str]:
        """Part the text between two numbers into the first's trail and the second's lead."""
        joiner = _JOINER.search(gap)
        words = gap[: joiner.start()] if joiner else gap
        breaks = list(_BREAK.finditer(words.rstrip()))
        if breaks:
            return [words[: breaks[-1].start()] or words, words[breaks[-1].end() :]]
        if connective := _CONNECTIVE.search(words):
            return [words[: connective.start()], words[connective.start() :]]
        if joiner or (begins_with_a_word and not ends_in_one):
            return ["", words]
        counts_them = not self._tokens[at].unit and self._tokens[at + 1].unit
        if not begins_with_a_word and (ends_in_one or counts_them):
            return [words, ""]
        # It cannot be told. With the words in both names, the user is asked.
        return [words, words]

    def _has_siblings(self, opening: str) -> bool:
        """Whether later numbers are named like the first, so that its key is no label."""
        for gap, lead, is_aside in zip(self._gaps, self._leads[1:], self._asides[1:], strict=True):
            is_named = any(map(str.isalpha, lead)) and not _CONNECTIVE.match(lead)
            if is_named and not is_aside and _joiner(gap) == _joiner(opening):
                return True
        return False

    def _take_listed_keys(self, opening: str) -> None:
        """Match "min/avg/max = 1/2/3 ms" and "(min … max): 1 … 3" by position."""
        if len(self._tokens) < 2 or not (listed := _LISTED_KEYS.search(opening[-80:])):
            return
        mark = "/" if "/" in listed[1] else "…"
        keys = listed[1].split(mark)
        if [gap.strip() for gap in self._gaps[: len(keys) - 1]] == [mark] * (len(keys) - 1):
            self._label, self._leads[: len(keys)] = opening[: -len(listed[0])], keys
            unit = self._tokens[len(keys) - 1].unit
            for at, token in enumerate(self._tokens[: len(keys)]):
                self._tokens[at] = token._replace(unit=token.unit or unit)


def _numbers_in_the_label(text: str, tokens: list[Token]) -> int:
    """Count the numbers that belong to a label, as in "Fibonacci 20: 5 ms" or "99%  7 ms"."""
    if len(tokens) < 2:
        return 0
    if not text[: tokens[0].start].strip():
        is_a_row = _AFTER_A_ROW_NUMBER.fullmatch(text, tokens[0].stop, tokens[1].start)
        return int(bool(is_a_row) and tokens[0].unit in ("", "%"))
    position = 0
    for count, token in enumerate(tokens):
        before = text[position : token.start]
        *parts, last = _SEPARATOR.split(before)
        if count and any(mark in before for mark in ",;|"):
            return 0
        if count and parts and (":" in before or not last):
            return count
        if token.unit or (parts and not last) or before.rstrip().endswith("="):
            return 0
        position = token.stop
    return 0


def _joiner(before: str) -> str:
    found = _JOINER.search(before)
    return found[1] if found else ""


def _trail(text: str, is_named: bool) -> str:
    """Return the words that follow a number, with any remark in brackets."""
    found = _TRAIL.match(text)
    assert found
    words = (found[1] or "").split()
    if is_named and (text.startswith(("  ", "\t")) or len(words) > MOST_TRAILING_WORDS):
        return "" if text.startswith(("  ", "\t")) else " ".join(words[:MOST_TRAILING_WORDS])
    return " ".join([*words, (found[2] or "").strip(" ()")]).strip()
