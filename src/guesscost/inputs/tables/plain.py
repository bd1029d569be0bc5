"""Read a long table of bare numbers in bulk, with the result that the careful reader would give."""

import json
import operator
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from guesscost.core.series import MOST_LISTED, Series
from guesscost.inputs.tables.headings import NAMES, column_name
from guesscost.inputs.tables.layout import find_layout
from guesscost.inputs.tables.roles import Columns, Picks

LEAST_ROWS = 10_000
SAMPLE_ROWS = 300  # More than the layout is ever judged by.
CHUNK = 2**18  # Characters parsed at a time, which keeps the memory low.
MOST_PLACES = 9
_HEADING = re.compile(r"[A-Za-z][\w ()\[\]]*(,[A-Za-z][\w ()\[\]]*)*\n", re.ASCII)
_DIGITS = str.maketrans("", "", "0123456789.")


class Plain(NamedTuple):
    values: range | list[int]
    columns: dict[str, Series]
    unused: list[str]


def read_plain(text: str, picks: Picks) -> Plain | None:
    """Read a table quickly if it is at most a heading and then rows like 7,0.25.

    For any other, return None and note nothing.

    A first column of several must hold the values, whole and rising.
    """
    heading = _HEADING.match(text)
    body = text[heading.end() if heading else 0 :].rstrip("\n") + "\n"
    rows, width = body.count("\n"), body.count(",", 0, body.index("\n")) + 1
    names = [column_name(cell) for cell in heading[0].split(",")] if heading else [""] * width
    led_by_values = names[0] == "value" or (width == 2 and not set(names) & set(NAMES))
    if (
        not LEAST_ROWS <= rows <= MOST_LISTED
        or picks != Picks()
        or len(names) != width
        or led_by_values != (width > 1)
        or (width > 2 and heading and re.search(r"[(\[]", heading[0]))  # Units may differ.
        or (not heading and body.startswith("0\n") and "." in body)  # pandas' heading?
        or body.translate(_DIGITS) != ("," * (width - 1) + "\n") * rows
    ):
        return None
    try:
        values, amounts = _numbers(body, width)
    except (ValueError, OverflowError):  # Such as 007, 1.2.3 or an empty cell.
        return None
    sample = "\n".join(text.split("\n", SAMPLE_ROWS)[:SAMPLE_ROWS])
    layout = find_layout(sample, [])
    if heading and not layout.header:  # The first line only looks like one, as NA does.
        return None
    columns = Columns(layout)
    places = columns.assign(picks)
    by_role = {role: amounts[at - (width > 1)] for role, at in places.items() if role != "value"}
    unused = [name for at, name in enumerate(columns.headings) if at not in places.values()]
    return Plain(values, by_role, list(filter(None, unused)))


def _numbers(body: str, width: int) -> tuple[range | list[int], list[Series]]:
    places = 0
    while places <= MOST_PLACES and "." in body and re.search(rf"\.\d{{{places + 1}}}", body):
        places += 1
    values: range | list[int] = range(0)
    columns: list[list[Any]] = [[] for _ in range(max(width - 1, 1))]
    for cells in _chunks(body):
        if width > 1:
            values = _extended(values, cells[::width])
        for place, column in enumerate(columns, start=width > 1):
            column += _whole(cells[place::width], places) if places else cells[place::width]
    amounts = [Series.listed(column, 10**places) for column in columns]
    if places > MOST_PLACES or any(series.too_large for series in amounts):
        raise ValueError
    return values or range(1, len(columns[0]) + 1), amounts


def _chunks(body: str) -> Iterator[list[Any]]:
    start = 0
    while start < len(body):
        end = body.index("\n", min(start + CHUNK, len(body) - 1))
        yield json.loads("[" + body[start:end].replace("\n", ",") + "]")
        start = end + 1


def _whole(numbers: list[float], places: int) -> list[int]:
    """Turn floats with so many places into exact whole numbers, or raise ValueError.

    Below 2^50, a float and its product are together off by under a quarter.
    """
    scale = 10**places
    if max(numbers) * scale >= 2**50:
        raise ValueError
    return [round(number * scale) for number in numbers]


def _extended(values: range | list[int], more: list[Any]) -> range | list[int]:
    """Append rising whole values, or raise ValueError.

    They stay a range for as long as they count up in ones.
    """
    if type(sum(more)) is not int or more[-1] >= 2**63 or (values and more[0] <= values[-1]):
        raise ValueError
    if isinstance(values, range):
        first = values.stop if values else more[0]
        if more == list(range(first, first + len(more))):
            return range(first - len(values), first + len(more))
        values = list(values)
    if not all(map(operator.lt, more, islice(more, 1, None))):
        raise ValueError
    values += more
    return values
