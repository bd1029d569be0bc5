"""JSON with exact numbers, which the standard encoder would pass through floats."""

import json
from decimal import Decimal
from fractions import Fraction
from typing import Any

from guesscost.api.plan import Plan
from guesscost.core.amounts import in_full


def to_json(item: Any) -> str:
    """Named tuples become objects, and labels of any type become strings.

    >>> print(to_json({"cost": [Fraction(1, 10), Decimal("0.90"), None]}))
    {"cost": [0.1, 0.90, null]}
    """
    if type(item) is int:
        return str(item)
    if item is None or isinstance(item, bool):
        return "null" if item is None else "true" if item else "false"
    if isinstance(item, dict) or hasattr(item, "_asdict"):
        fields = item if isinstance(item, dict) else item._asdict()
        return "{" + ", ".join([f'"{key}": {to_json(each)}' for key, each in fields.items()]) + "}"
    if isinstance(item, list):
        return "[" + ", ".join(map(to_json, item)) + "]"
    if isinstance(item, Decimal):
        return f"{item:f}"
    if isinstance(item, Fraction):
        return in_full(item)
    return json.dumps(item if isinstance(item, float) else str(item))


def summary(plan: Plan) -> dict[str, Any]:
    """The keys of `solve`, which other documents repeat."""
    return {
        "worst_cost": plan.worst_cost,
        "mean_cost": plan.mean_cost,
        "first_guess": plan.first_guess,
        "objective": plan.objective,
        "exact": plan.exact,
        "rounded": plan.rounded,
        "method": plan.method,
        "bisect": {"worst_cost": plan.bisect.worst_cost, "mean_cost": plan.bisect.mean_cost},
    }
