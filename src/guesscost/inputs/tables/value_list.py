"""A file of values: one a line, or one column of a table."""

import json
import re

from guesscost.errors import option, quoted
from guesscost.inputs.tables.cells import is_measurement, read_cell
from guesscost.inputs.tables.column import Column
from guesscost.inputs.tables.headings import column_name
from guesscost.inputs.tables.layout import Layout, find_layout, without_fences
from guesscost.inputs.tables.markdown import find_drawn_table
from guesscost.inputs.tables.roles import Columns, Picks
from guesscost.inputs.tables.rows import split_rows
from guesscost.inputs.text_files import FilePath, reading
from guesscost.inputs.values.listed import as_labels
from guesscost.inputs.values.misordered import are_versions
from guesscost.notes import note

SAMPLE = 200  # The rows that show whether a file is a table.
MOST_ABOVE = 10  # Rows above the headings. Further down, "value" is more likely a label.


def read_values(path: FilePath, pick: str | int | None, labels: bool | None) -> list[str]:
    with reading(path) as text:
        return parse_values(text, pick, labels)


def parse_values(text: str, pick: str | int | None, labels: bool | None) -> list[str]:
    """Return the values that a text lists. Numbers come back in their plain spelling."""
    text = without_fences(text)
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
    picked = Picks(pick).headings()
    for separator in "\t;|,":
        rows = split_rows(text[:100_000], separator, SAMPLE, careful=False).rows
        if headings := _headings_in([row.cells for row in rows], picked):
            return find_layout(text, headings, separator)
    return None if pick is None else find_layout(text, picked)


def _headings_in(rows: list[list[str]], picked: list[str]) -> list[str]:
    """Return headings by which to find the table in these rows, or none if they are no table."""
    for place, cells in enumerate(rows[: MOST_ABOVE + 1]):
        named = [cell for cell in cells if cell in picked or column_name(cell) == "value"]
        if named and _spans(cells, rows[place + 1 :]):
            return named
    if len(rows) < 2 or not _spans(rows[0], rows[1:]):
        return []
    first, *body = rows
    is_measured = all(len(cells) > 1 and any(map(is_measurement, cells)) for cells in body)
    has_an_index = not first[0]  # As pandas and R write it.
    return first if has_an_index or (is_measured and not any(map(is_measurement, first))) else []


def _spans(headings: list[str], body: list[list[str]]) -> bool:
    return len(headings) > 1 and all(len(cells) <= len(headings) for cells in body)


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
