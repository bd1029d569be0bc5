"""Find the table in a text: its separator, its headings and its rows."""

import csv
import io
import re
from itertools import islice
from typing import NamedTuple

from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, LimitError
from guesscost.inputs.tables.cells import is_nothing, read_cell

NAMES = ("value", "cost", "low_cost", "high_cost", "hit_cost", "pass_cost", "fail_cost", "weight")
MOST_TITLE_ROWS = 100
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]$")


class Row(NamedTuple):
    line: int
    cells: list[str]  # Stripped, and without empty ones at the end.


class Layout(NamedTuple):
    separator: str
    header: Row | None
    units: list[str]  # By column, from the headings or a row beneath them.
    rows: list[Row]


def column_name(heading: str) -> str:
    """'Pass Cost (s)' and 'passCost' give 'pass_cost'."""
    letters = re.sub(r"[\W_]+", "", _UNIT.sub("", heading)).casefold().removesuffix("s")
    return next((name for name in NAMES if name.replace("_", "") == letters), letters)


def find_layout(text: str) -> Layout:
    if stated := re.match(r'"?sep=(.)"?(?=\n)', text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = max("\t;|,", key=lambda each: _fit(text, each))
        separator = separator if _fit(text, separator) else ""
    rows = _rows(text, separator, MOST_LISTED + MOST_TITLE_ROWS + 2)
    start, header = _first_data_row(rows)
    if separator == "," and 0 < start < len(rows) and len(rows[start - 1].cells) == 1:
        # Under a lone heading, rows like 1,5 are one number each.
        if column_name(rows[start - 1].cells[0]) in NAMES:
            separator, rows = "", _rows(text, "", len(rows))
            start, header = _first_data_row(rows)
        elif rows[start - 1].line + 1 == rows[start].line and all(
            re.fullmatch(r"\d+(,\d+)?", ",".join(row.cells)) for row in rows[start:]
        ):
            raise InputError(
                f"line {rows[start].line} may be two columns or a decimal comma; "
                "put the heading 'value,cost' or 'cost' above it"
            )
    units = [(_UNIT.findall(cell) or [""])[0] for cell in header.cells] if header else []
    if header and start < len(rows) and _gives_units(rows[start], len(header.cells)):
        units, start = [cell.strip("()[]") for cell in rows[start].cells], start + 1
    if start == len(rows):
        raise InputError("it has no rows of numbers; give one row for each value")
    if len(rows) - start > MOST_LISTED:
        raise LimitError("it has over a million rows; give fewer, as points on a range")
    return Layout(separator, header, units, rows[start:])


def _rows(text: str, separator: str, most: int) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator or "\0", skipinitialspace=True)
    rows: list[Row] = []
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            while cells and not cells[-1]:
                cells.pop()
            if record == [""] and not separator and rows:
                cells = [""]  # An empty cell of a single column is written "", unlike a blank line.
            if cells and not (cells[0][:1] == "#" and _is_comment(cells)):
                rows.append(Row(reader.line_num, cells))
            if len(rows) == most:
                break
    except (csv.Error, ValueError):
        line = rows[-1].line + 1 if rows else 1
        raise InputError(f"line {line} is not CSV, or a quote is never closed; mend it") from None
    return rows


def _is_comment(cells: list[str]) -> bool:
    """Not '#N/A', a label like '#12', or headings after a '#' as NumPy writes them."""
    return not re.match(r"#\w", cells[0]) and not any(column_name(c) in NAMES for c in cells)


def _fit(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into cells with a number among them."""
    try:
        rows = _rows(text[:100_000], separator, 2 * MOST_TITLE_ROWS)
    except InputError:
        return 0
    return sum(len(row.cells) > 1 and any(map(read_cell, row.cells)) for row in rows)


def _is_data(row: Row) -> bool:
    return any(read_cell(cell) or (cell and is_nothing(cell)) for cell in row.cells)


def _gives_units(row: Row, width: int) -> bool:
    return width > 1 and not _is_data(row) and all(not c or _UNIT.match(c) for c in row.cells)


def _first_data_row(rows: list[Row]) -> tuple[int, Row | None]:
    """Where the rows under the headings start, and the headings if there are any."""
    top = rows[: MOST_TITLE_ROWS + 1]
    width = max((len(row.cells) for row in rows[-3:]), default=0)
    for index, row in enumerate(top):
        named = sum(column_name(cell) in NAMES for cell in row.cells)
        if named and not _is_data(row) and (named > 1 or len(row.cells) >= width):
            return index + 1, row
    numbered = [bool(read_cell(row.cells[0])) for row in islice(rows, 2 * MOST_TITLE_ROWS)]
    if width > 1 and 2 * sum(numbered) >= len(numbered):
        start = numbered.index(True)
        while start and _is_data(rows[start - 1]):
            start -= 1
        if start > 1 and _gives_units(rows[start - 1], width):
            start -= 1
    else:
        start = next((index for index, row in enumerate(top) if _is_data(row)), len(rows))
        # Words right under the headings may be a spoilt row, which must not pass as a title.
        while 1 < start < len(rows) and len(rows[start - 2].cells) == width:
            if rows[start - 2].line + 1 != rows[start - 1].line:
                break
            start -= 1
    above = rows[start - 1] if start else None
    return start, above if above and len(above.cells) >= width else None
