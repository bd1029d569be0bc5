"""Cost tables and lists of values, as people save them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

from guesscost.core.amounts import Exact
from guesscost.errors import InputError, quoted
from guesscost.inputs.listed import are_versions
from guesscost.inputs.numbers import read_number
from guesscost.inputs.tables.cells import Column, is_nothing
from guesscost.inputs.tables.layout import NAMES, Layout, column_name, find_layout
from guesscost.inputs.text import file_name, read_text


class CostTable(NamedTuple):
    """Numbers in rising order, labels in the file's order, or 1..n; and their amounts by name."""

    values: range | list[str]
    columns: dict[str, list[Exact]]


def read_cost_table(path: str | os.PathLike[str]) -> CostTable:
    with _naming(path):
        return parse_cost_table(read_text(path))


def read_values(path: str | os.PathLike[str]) -> list[str]:
    """One value a line. Numbers come back in their plain spelling."""
    with _naming(path):
        lines: dict[int, str] = {}
        for number, line in enumerate(read_text(path).split("\n"), 1):
            text = line.strip()
            if re.fullmatch(r'"([^"]|"")*"', text):
                text = text[1:-1].replace('""', '"')
            if text and (lines or column_name(text) != "value"):
                lines[number] = text
        column = Column(list(lines.values()), list(lines), "")
        return _values(column, set(), ",")[0]


@contextmanager
def _naming(path: object) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise InputError("`costs` is the path of a table; give amounts as `cost` instead")
    try:
        yield
    except InputError as error:
        raise type(error)(f"{file_name(path)}: {error}") from None


def parse_cost_table(text: str) -> CostTable:
    layout = find_layout(text)
    places, rows = _places(layout), layout.rows
    if "value" in places and len(rows) > 2:
        label = "".join(rows[-1].cells[places["value"] : places["value"] + 1])
        rows = rows[:-1] if re.fullmatch(r"(grand )?totals?:?", label, re.I) else rows
    lines = [row.line for row in rows]
    columns = {
        name: Column(
            [cells[place] if place < len(cells) else "" for _, cells in rows],
            lines,
            f", column {place + 1} ({name})",
        )
        for name, place in places.items()
    }
    value_column = columns.pop("value", None)
    if not layout.separator and all(" " in text for text in next(iter(columns.values())).cells):
        first = rows[0].cells[0]
        if re.fullmatch(r"[\d.]+ +[\d.]+", first):
            raise InputError(
                f"line {lines[0]}: {quoted(first)} may be two cells; part them by commas"
            )
    _require_one_unit(
        columns, dict(zip(places, (layout.units[p : p + 1] for p in places.values()), strict=True))
    )
    marks = set().union(*(column.marks() for column in columns.values()))
    if not marks and value_column and value_column.holds_numbers():
        marks = value_column.marks()
    amounts = {name: _amounts(column, marks, layout.separator) for name, column in columns.items()}
    if value_column is None:
        return CostTable(range(1, len(rows) + 1), amounts)
    values, numbers = _values(value_column, marks, layout.separator)
    order = sorted(range(len(rows)), key=numbers.__getitem__) if numbers else range(len(rows))
    in_order = {name: [column[row] for row in order] for name, column in amounts.items()}
    return CostTable([values[row] for row in order], in_order)


def _places(layout: Layout) -> dict[str, int]:
    """Where each named column stands."""
    header, rows = layout.header, layout.rows
    headings = header.cells if header else []
    width = len(headings) or len(rows[0].cells)
    for line, cells in rows:
        if len(cells) > width:
            raise InputError(
                f"line {line}, column {len(cells)}: {quoted(cells[-1])} stands past the last "
                "column; remove it, or put quotes round a cell that holds the separator"
            )
    places: dict[str, int] = {}
    others = []
    for place in range(width):
        name = column_name(headings[place]) if header else ""
        where = f"line {header.line if header else 0}, column {place + 1}"
        if name in places:
            raise InputError(f"{where}: {name} is there twice; remove or rename one")
        if name in NAMES:
            places[name] = place
        elif width > 2 and (like := get_close_matches(name, NAMES, 1, 0.78)):
            raise InputError(f"{where}: {quoted(headings[place])} is unknown; name it {like[0]}")
        elif name or any(any(cells[place : place + 1]) for _, cells in rows):
            others.append(place)
    if "value" not in places and others and len(places) + len(others) > 1:
        if others[0] > min(places.values(), default=width) or len(others) > 2 - bool(places):
            mend = "head it 'value'" if places else "head it 'value', and the costs 'cost'"
            raise InputError(f"it is unclear which column has the values; {mend}")
        places["value"] = others.pop(0)
    if places.keys() <= {"value"}:
        if len(others) != 1:
            raise InputError("it is unclear which column has the costs; head one 'cost'")
        places["cost"] = others[0]
    return places


def _require_one_unit(columns: dict[str, Column], stated: dict[str, list[str]]) -> None:
    """Costs are added up, so seconds beside minutes would silently give a wrong plan."""
    seen: dict[bool, str] = {}
    for name, column in columns.items():
        for text, cell in column.cells.items():
            if not cell:
                cause = "gives no amount" if is_nothing(text) else "is not a number"
                raise column.fault(text, f"{cause}; write one like 12.5, or remove the row")
            for unit in filter(None, [cell.unit] if cell.unit else stated[name]):
                if (first := seen.setdefault(name == "weight", unit)) != unit:
                    cause = f"is in {quoted(unit)}, others in {quoted(first)}; use one unit"
                    raise column.fault(text, cause)
        units = {cell.unit for cell in column.cells.values() if cell}
        if "" in units and not any(stated[name]) and any(map(str.isalpha, units)):
            text = next(text for text, cell in column.cells.items() if cell and cell.unit)
            raise column.fault(text, "has a unit that other cells lack; write plain numbers")


def _numbers(column: Column, plain: dict[str, str]) -> dict[str, Exact]:
    numbers = {}
    for text, spelling in plain.items():
        try:
            numbers[text] = read_number(spelling)
        except InputError:
            raise column.fault(text, "is past the limit of 300 digits; use another unit") from None
    return numbers


def _amounts(column: Column, marks: set[str], separator: str) -> list[Exact]:
    numbers = _numbers(column, column.spellings(marks, separator))
    for text, number in numbers.items():
        if number < 0:
            raise column.fault(text, "is negative; make it zero or more")
    return list(map(numbers.__getitem__, column.texts))


def _values(column: Column, marks: set[str], separator: str) -> tuple[list[str], list[Exact]]:
    """The values as text, and their numbers unless they are labels."""
    texts = list(column.texts)
    if not column.holds_numbers() or are_versions(texts):
        column.refuse_repeats(texts)
        return texts, []
    plain = column.spellings(marks, separator)
    numbers = list(map(_numbers(column, plain).__getitem__, texts))
    column.refuse_repeats(numbers)
    return list(map(plain.__getitem__, texts)), numbers
