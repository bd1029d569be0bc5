"""The values of a search, from any of the ways to give them."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeAlias

from guesscost.core.amounts import to_exact
from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.listed import Listed
from guesscost.inputs.numbers import read_amount, read_range
from guesscost.inputs.values import Stepped, Values

ValuesLike: TypeAlias = int | str | Iterable[Any]


def to_values(given: object, step: object = None) -> Values:
    """From N, 'LO..HI', a range or a list; with a step, every step-th of them."""
    stride = 1 if step is None else read_amount(step, "step")
    if isinstance(given, range):
        if not given or given.step < 0:
            raise InputError("the range is empty or falling; give a rising one, like range(1, 11)")
        return Stepped(given[0], given[-1], given.step * stride)
    if isinstance(given, Set | Mapping | bytes | bool):
        raise InputError(f"a {type(given).__name__} gives no values in order; use a range or list")
    if isinstance(given, Iterable) and not isinstance(given, str):
        if not isinstance(stride, int) or not 1 <= stride <= MOST_LISTED:
            raise InputError(
                f"{option('step')} picks every S-th of listed values; give a whole number from 1"
            )
        return Listed(list(islice(given, 0, (MOST_LISTED + 1) * stride, stride)))
    low, high = read_range(given) if isinstance(given, str) else (1, to_exact(given))
    if step is None and not (isinstance(low, int) and isinstance(high, int)):
        raise InputError(
            f"{quoted(given)} is not whole; use whole numbers, "
            f"or a {option('step')} like 0.1 for decimals"
        )
    return Stepped(low, high, stride)
