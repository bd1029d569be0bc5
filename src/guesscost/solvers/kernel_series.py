"""A series as the kernels read it; see curves.h."""

from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from guesscost.core.curves import Curve, polynomial
from guesscost.core.series import Series

OPERATIONS = ("polynomial", "sum", "product", "min", "max", "quotient", "pieces")
LIST, LIST_64, LIST_32 = range(len(OPERATIONS), len(OPERATIONS) + 3)


class Packed(NamedTuple):
    nodes: Any  # For each: its operation, then the first place and count of its numbers and parts.
    numbers: Any


_packed: WeakKeyDictionary[Series, dict[int, Packed]] = WeakKeyDictionary()


def largest_within(series: Series) -> int:
    """No number that a kernel meets in reading the series is larger."""
    return series.most if series.is_listed else _curve_of(series).bound(series.count)


def in_bits(numbers: Iterable[int], bits: int) -> bytes:
    return b"".join([number.to_bytes(bits // 8, "little", signed=True) for number in numbers])


def pack(series: Series, bits: int) -> Packed:
    known = _packed.setdefault(series, {})
    if bits not in known:
        known[bits] = _pack(series, bits)
    return known[bits]


def as_int32(series: Series) -> "array[int]":
    """Every amount, of which none may need more bits."""
    if series.constant:
        return array("i", [series[0]]) * series.count
    return pack(series, 128).numbers if series.is_listed else array("i", series.items)


def _pack(series: Series, bits: int) -> Packed:
    if series.is_listed and series.most < 2**31:
        return Packed(array("i", [LIST_32, 0, 0, 0, 0]), array("i", series.items))
    if series.is_listed and series.most < 2**63:
        return Packed(array("i", [LIST_64, 0, 0, 0, 0]), array("q", series.items))
    if series.is_listed:
        return Packed(array("i", [LIST, 0, 0, 0, 0]), in_bits(series.items, bits))
    curves, nodes = [_curve_of(series)], array("i")
    numbers: list[int] = []
    for operation, own, parts in curves:  # It grows, which puts a node's parts side by side.
        nodes.extend([OPERATIONS.index(operation), len(numbers), len(own), len(curves), len(parts)])
        numbers += own
        curves += parts
    return Packed(nodes, in_bits(numbers, bits))


def _curve_of(series: Series) -> Curve:
    return series.curve or polynomial(series.line or ())
