"""A file of values: one column of any table that could hold costs, or a list of labels."""

import json
import re
from contextlib import suppress
from itertools import dropwhile

from guesscost.errors import option, quoted
from guesscost.inputs.tables.cells import is_measurement, is_unmeasured, read_cell
from guesscost.inputs.tables.column import Column
from guesscost.inputs.tables.headings import column_name, is_total
from guesscost.inputs.tables.json_records import is_records
from guesscost.inputs.tables.layout import (
    Layout,
    find_layout,
    numbered,
    separator_of,
    without_fences,
)
from guesscost.inputs.tables.markdown import find_drawn_table
from guesscost.inputs.tables.release_lists import named_versions, refuse_a_cut_list, versions_among
from guesscost.inputs.tables.roles import Columns, Picks
from guesscost.inputs.tables.rows import Row, is_comment, split_rows
from guesscost.inputs.text_files import FilePath, reading
from guesscost.inputs.values.listed import as_labels
from guesscost.inputs.values.versions import Versions, order_of_versions
from guesscost.notes import note

SAMPLE, SAMPLE_CHARACTERS = 200, 100_000  # The rows that show whether a file is a table.
MOST_ABOVE = 10  # Rows above the headings. Further down, "value" is more likely a label.
HEADINGS = ("value", "version", "release", "tag")  # Those that may stand over labels.


def read_values(
    path: FilePath, pick: str | int | None, labels: bool | None, sample: str = ""
) -> list[str] | Versions:
    """Return the values in a file. Of several families of versions, take that of `sample`."""
    with reading(path) as text:
        return parse_values(text, pick, labels, sample)


def parse_values(
    text: str, pick: str | int | None, labels: bool | None, sample: str = ""
) -> list[str] | Versions:
    """Return the values that a text lists. Numbers come back in their plain spelling."""
    text, layout = without_fences(text), None
    if (named := named_versions(text)) is not None:
        column = Column(named, range(1, len(named) + 1), "item {}")
    elif bracketed := _from_brackets(text):
        column = bracketed
    elif layout := _table_in(text, pick, labels):
        column = _from_table(layout, pick)
    else:
        column = _from_lines(text)
    texts = list(column.texts)
    if labels is None and (found := versions_among(texts, sample, are_named=named is not None)):
        return found
    if labels or (labels is None and order_of_versions(texts)) or not column.holds_numbers():
        column.refuse_repeats(texts)
        if labels is None and texts and all(re.match(r"[0-9a-f]{7,} ", each) for each in texts):
            note(
                "took each whole line of this git log as a label, in the order given; "
                "to search commits, use guesscost bisect"
            )
        return texts
    is_one_column = not (layout and layout.separator)
    plain = column.spellings(set(), layout.separator if layout and layout.separator else ",")
    column.refuse_repeats(list(map(column.numbers(plain).__getitem__, texts)))
    with_comma = [each for each in texts if "," in each]
    if labels is None and is_one_column and with_comma and all(map(_could_be_two, texts[-2:])):
        note(
            f"read {quoted(with_comma[0])} as the one number {plain[with_comma[0]]}; for values "
            f"with their costs use {option('costs')}, or confirm with {as_labels(False)}"
        )
    return list(map(plain.__getitem__, texts))


def _could_be_two(text: str) -> bool:
    return text.count(",") == 1 and all(map(read_cell, text.split(",")))


def _table_in(text: str, pick: str | int | None, labels: bool | None) -> Layout | None:
    """Return the table in a text, or None for a list of labels.

    Labels may hold commas, so a table must show itself by its headings or its numbers.
    """
    picked = Picks(pick).headings()
    if is_records(text) or find_drawn_table(text):
        return find_layout(text, picked)
    for separator in "\t;|,":
        if headings := _known_headings(_sample(text, separator), picked):
            return find_layout(text, headings, separator)
    if pick is not None:
        return find_layout(text, picked)
    separator, split = separator_of(text)
    rows = _sample(split, separator)
    body = list(dropwhile(lambda row: not any(map(is_measurement, row.cells)), rows))
    if 2 * sum(any(map(is_measurement, row.cells)) for row in body) <= len(body):
        return None
    is_wide = len(body[-1].cells) > 1
    if is_wide and len(body) < len(rows) and len(rows[-len(body) - 1].cells) > 1:
        return find_layout(text, [])  # It has headings.
    if labels or 2 * sum(_is_number(row.cells[0]) for row in body) <= len(body):
        return None
    is_one_number = separator == "," and all(read_cell(",".join(row.cells)) for row in body)
    return find_layout(text, [], "" if is_wide and is_one_number else None)


def _is_number(text: str) -> bool:
    cell = read_cell(text)
    return cell is not None and not cell.unit.isalpha()


def _sample(text: str, separator: str) -> list[Row]:
    return split_rows(text[:SAMPLE_CHARACTERS], separator, SAMPLE, careful=False).rows


def _known_headings(rows: list[Row], picked: list[str]) -> list[str]:
    """Return the headings by which to find a table of several columns, if there is one."""
    for place, (_, cells) in enumerate(rows[: MOST_ABOVE + 1]):
        known = [cell for cell in cells if cell in picked or column_name(cell) in HEADINGS]
        if not (place or cells[0]):  # pandas and R give their row numbers no heading.
            known = cells
        is_widest = all(len(row.cells) <= len(cells) for row in rows[place + 1 :])
        if known and len(cells) > 1 and is_widest:
            return known
    return []


def _from_table(layout: Layout, pick: str | int | None) -> Column:
    columns = Columns(layout)
    names = list(map(column_name, columns.headings))
    if pick is not None:
        place = columns.find(pick, "value")
    elif known := [name for name in HEADINGS if name in names]:
        place = names.index(known[0])
    else:
        place, *others = columns.filled
        if others and columns.numbers_rows():
            place = others[0]
        if others:
            note(f"took the column {columns.called(place)}; {option('value_column')} picks another")
        elif layout.header:
            note(f"left out {columns.called(place)}, as a heading; {as_labels(True)} keeps it")
    texts, lines = columns.texts(place), [row.line for row in layout.rows]
    # As in a table of costs, a gap is refused, but what follows the last number is left out.
    count = len(texts) - (len(texts) > 2 and is_total(texts[-1]))
    while _is_number(texts[0]) and is_unmeasured(texts[count - 1]):
        count -= 1
    if count < len(texts):
        note(f"left out {numbered(lines[count:], layout.noun)}, as it gives no value")
    column = Column(texts[:count], lines, f"{layout.noun} {{}}, column {place + 1}")
    if "" in column.cells:
        raise column.fault("", "gives no value; fill it in, or remove the row")
    return column


def _from_brackets(text: str) -> Column | None:
    """Return a list of strings or numbers, as JSON, npm or Python writes it."""
    if not re.match(r"\s*\[", text):
        return None
    refuse_a_cut_list(text)
    with suppress(ValueError, RecursionError):
        in_json = text if '"' in text else text.replace("'", '"')
        items = json.loads(in_json, parse_int=str, parse_float=str)
        if all(isinstance(item, str) for item in items):
            return Column(items, range(1, len(items) + 1), "item {}")
    return None


def _from_lines(text: str) -> Column:
    """Return each line as a label, but for comments, a heading and the titles above that."""
    lines: dict[int, str] = {}
    separator, split = separator_of(text)
    if separator and all(len(row.cells) == 1 for row in _sample(split, separator)):
        text = split
    else:
        separator = ""
    for number, line in enumerate(text.split("\n"), 1):
        label = line.strip().rstrip(f"{separator} ")
        if not label or (label[0] == "#" and is_comment(Row(number, [label]), label)):
            continue
        if label[0] == '"' and re.fullmatch(r'"([^"]|"")*"', label):
            label = label[1:-1].replace('""', '"')
        if len(lines) <= MOST_ABOVE and column_name(label) in HEADINGS:
            if lines:
                note(f"left out {numbered(list(lines))}, as a title")
            lines.clear()
        elif label:
            lines[number] = label
    return Column(list(lines.values()), list(lines))
