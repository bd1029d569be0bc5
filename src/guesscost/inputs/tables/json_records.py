"""A table in JSON: a list of records, hyperfine's export, or a mapping from value to cost."""

import json
import re
from typing import Any

from guesscost.errors import InputError
from guesscost.inputs.tables.rows import Row, row_of

MOST_FIELDS = 200


def is_records(text: str) -> bool:
    """Tell whether a text begins as a table in JSON does."""
    return bool(re.match(r'\s*(\{\s*"|\[\s*[\[{])', text))


def find_records(text: str) -> tuple[Row, list[Row]] | None:
    """Return the headings and the rows, counted by record. None if the text is not JSON."""
    if not is_records(text):
        return None
    document = _documents(text)
    if isinstance(document, dict):
        lists = [each for each in document.values() if isinstance(each, list)]
        if len(lists) == 1:
            document = lists[0]
        elif all(isinstance(each, str | None) for each in document.values()):
            document = [{"value": value, "cost": cost} for value, cost in document.items()]
    if not isinstance(document, list) or not all(isinstance(each, dict) for each in document):
        raise InputError('this JSON is no table; write records like [{"value": 8, "cost": 1.5}]')
    records = list(map(_fields, document))
    headings = list(dict.fromkeys(name for record in records for name in record))
    if len(headings) > MOST_FIELDS:
        raise InputError(f"its records have over {MOST_FIELDS} fields; keep those that matter")
    rows = [
        row_of(number, [record.get(name, "") for name in headings])
        for number, record in enumerate(records, 1)
    ]
    return Row(0, headings), [row for row in rows if row.cells]


def _documents(text: str) -> Any:
    """Parse one JSON document, or several in a row as a list.

    Numbers stay text, as in any other table.
    """
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    documents, at, content = [], 0, re.compile(r"\S")
    try:
        while start := content.search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not JSON ({error.msg}); fix it") from None
    except RecursionError:
        raise InputError("this JSON is nested too deeply; give a list of records") from None
    return documents[0] if len(documents) == 1 else documents


def _fields(record: dict[str, Any]) -> dict[str, str]:
    """Flatten a record. {"parameters": {"n": 8}} gives parameter_n, as in hyperfine's CSV."""
    fields: dict[str, str] = {}
    for name, item in record.items():
        if isinstance(item, dict):
            stem = "parameter" if name == "parameters" else name
            fields |= {f"{stem}_{key}": each for key, each in item.items() if isinstance(each, str)}
        elif not isinstance(item, list):
            fields[name] = "" if item is None else str(item)
    return fields
