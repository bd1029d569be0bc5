"""A file of values: one a line, or one column of a table."""

import json
import re

from guesscost.errors import option, quoted
from guesscost.inputs.tables.cells import is_measurement, read_cell
from guesscost.inputs.tables.column import Column
from guesscost.inputs.tables.headings import column_name
from guesscost.inputs.tables.layout import Layout, find_layout
from guesscost.inputs.tables.markdown import find_drawn_table
from guesscost.inputs.tables.roles import Columns, Picks
from guesscost.inputs.tables.rows import Row, split_rows
from guesscost.inputs.text_files import FilePath, reading
from guesscost.inputs.values.listed import as_labels
from guesscost.inputs.values.versions import are_versions
from guesscost.notes import note

SAMPLE = 200  # The rows that show whether a file is a table.


def read_values(path: FilePath, pick: str | int | None, labels: bool | None) -> list[str]:
    with reading(path) as text:
        return parse_values(text, pick, labels)


def parse_values(text: str, pick: str | int | None, labels: bool | None) -> list[str]:
    """Return the values that a text lists. Numbers come back in their plain spelling."""
    layout = _table_in(text, pick)
    column = _from_table(layout, pick) if layout else _from_json(text) or _from_lines(text, labels)
    texts = list(column.texts)
    if labels or not column.holds_numbers() or (labels is None and are_versions(texts)):
        column.refuse_repeats(texts)
        if labels is None and texts and all(re.match(r"[0-9a-f]{7,} ", each) for each in texts):
            note(
                "took each whole line of this git log as a label, in the order given; "
                "to search commits, use guesscost bisect"
            )
        return texts
    plain = column.spellings(set(), layout.separator if layout else ",")
    column.refuse_repeats(list(map(column.numbers(plain).__getitem__, texts)))
    with_comma = [each for each in texts if "," in each]
    if labels is None and not layout and with_comma and all(map(_could_be_two, texts[-2:])):
        note(
            f"read {quoted(with_comma[0])} as the one number {plain[with_comma[0]]}; for values "
            f"with their costs use {option('costs')}, or confirm with {as_labels(False)}"
        )
    return list(map(plain.__getitem__, texts))


def _could_be_two(text: str) -> bool:
    return text.count(",") == 1 and all(map(read_cell, text.split(",")))


def _table_in(text: str, pick: str | int | None) -> Layout | None:
    """Return the table in a text, or None for a plain list.

    Labels may hold commas, so a table must show itself by its headings.
    """
    if re.match(r'\s*(\{\s*"results"|\[\s*\{)', text) or find_drawn_table(text):
        return find_layout(text, [])
    for separator in "\t;|,":
        rows = split_rows(text[:100_000], separator, SAMPLE, careful=False).rows
        if len(rows) > 1 and _heads(rows[0].cells, rows[1:], Picks(pick).headings()):
            return find_layout(text, rows[0].cells, separator)
    return None if pick is None else find_layout(text, Picks(pick).headings())


def _heads(cells: list[str], body: list[Row], picked: list[str]) -> bool:
    if len(cells) < 2 or any(len(row.cells) > len(cells) for row in body):
        return False
    if not cells[0] or set(cells) & set(picked) or "value" in map(column_name, cells):
        return True
    measured = all(len(row.cells) > 1 and any(map(is_measurement, row.cells)) for row in body)
    return measured and not any(map(is_measurement, cells))


def _from_table(layout: Layout, pick: str | int | None) -> Column:
    columns = Columns(layout)
    names = list(map(column_name, columns.headings))
    if pick is not None:
        place = columns.find(pick, "value")
    elif "value" in names:
        place = names.index("value")
    else:
        place = 1 if len(names) > 1 and columns.numbers_rows() else 0
        note(f"took the column {columns.called(place)}; {option('value_column')} picks another")
    where = f"{layout.noun} {{}}, column {place + 1}"
    column = Column(columns.texts(place), [row.line for row in layout.rows], where)
    if "" in column.cells:
        raise column.fault("", "gives no value; fill it in, or remove the row")
    return column


def _from_json(text: str) -> Column | None:
    """Return a list of strings or numbers, each spelled as it is there."""
    try:
        items = json.loads(text, parse_int=str, parse_float=str) if "[" in text[:100] else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        return None
    return Column(items, range(1, len(items) + 1), "item {}")


def _from_lines(text: str, labels: bool | None) -> Column:
    lines: dict[int, str] = {}
    for number, line in enumerate(text.split("\n"), 1):
        value = line.strip()
        if value[:1] == '"' and re.fullmatch(r'"([^"]|"")*"', value):
            value = value[1:-1].replace('""', '"')
        if value and (lines or column_name(value) != "value"):
            lines[number] = value
    if not labels and len(lines) > 2:
        (number, first), *rest = lines.items()
        if not re.search(r"[0-9]", first) and all(_is_number(value) for _, value in rest):
            note(f"left out {quoted(first)}, as a heading; {as_labels(True)} keeps it")
            del lines[number]
    return Column(list(lines.values()), list(lines))


def _is_number(text: str) -> bool:
    cell = read_cell(text)
    return cell is not None and not cell.unit.isalpha()
