"""JSON with exact numbers, which the standard encoder would pass through floats."""

import json
from decimal import Decimal
from fractions import Fraction
from typing import Any

from guesscost.core.amounts import in_full


def to_json(item: Any) -> str:
    """Named tuples become objects, and labels of any type become strings.

    >>> print(to_json({"cost": [Fraction(1, 10), Decimal("0.90"), None]}))
    {"cost": [0.1, 0.90, null]}
    """
    if type(item) is int:
        return str(item)
    if item is None:
        return "null"
    if isinstance(item, bool):
        return "true" if item else "false"
    if isinstance(item, int):
        return str(int(item))
    if isinstance(item, dict) or hasattr(item, "_asdict"):
        fields = item if isinstance(item, dict) else item._asdict()
        return (
            "{" + ", ".join([f"{_key(key)}: {to_json(each)}" for key, each in fields.items()]) + "}"
        )
    if isinstance(item, list):
        return "[" + ", ".join(map(to_json, item)) + "]"
    if isinstance(item, _Number):
        return item
    if isinstance(item, Decimal):
        return f"{item:f}"
    if isinstance(item, Fraction):
        return in_full(item)
    return json.dumps(item if isinstance(item, float) else str(item))


def from_json(text: str) -> Any:
    """Read JSON, so that `to_json` writes each number again as it stood."""
    return json.loads(text, parse_float=_Number)


class _Number(str):
    """The digits of a number that is not whole."""


def _key(name: str) -> str:
    return f'"{name}"' if name.isidentifier() and name.isascii() else json.dumps(name)
