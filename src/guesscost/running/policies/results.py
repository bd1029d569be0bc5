"""How a probe went, and how a search ended."""

import math
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeAlias, TypeVar, cast

from guesscost.core.amounts import Amount, counted, show

Value = TypeVar("Value")
Status: TypeAlias = Literal[
    "found", "all_pass", "none_pass", "no_change", "ambiguous", "budget", "conflict", "aborted"
]


class Ending(NamedTuple):
    status: Status
    reason: str


class Seen(NamedTuple):
    """The verdicts on one side of a flaky boundary."""

    probes: int
    failed: int
    rate: float | None


class _MoreFields:
    """Callers may unpack these tuples, so a new fact is an attribute, named in `MORE`.

    The methods of a named tuple take those along, as keywords.
    """

    MORE: ClassVar[tuple[str, ...]] = ()

    def __new__(cls, *args: Any, **fields: Any) -> Self:
        more = {name: fields.pop(name) for name in cls.MORE if name in fields}
        self = super().__new__(cls, *args, **fields)
        vars(self).update(more)
        return self

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*cast(Any, self)._fields, *self.MORE)}

    def _replace(self, **changes: Any) -> Self:
        fields = self._asdict()
        if unknown := changes.keys() - fields.keys():
            raise ValueError(f"Got unexpected field names: {sorted(unknown)}")
        return type(self)(**fields | changes)

    __replace__ = _replace


class _Probe(NamedTuple, Generic[Value]):
    value: Value
    outcome: str
    cost: Amount  # As declared, or in seconds if prices are learned.
    seconds: float


class Probe(_MoreFields, _Probe[Value]):
    MORE = ("reading",)
    reading: float | None = None

    def __repr__(self) -> str:
        reading = "" if self.reading is None else f", reading {self.reading}"
        return f"<Probe of {self.value}: {self.outcome} in {self.seconds:.3g} s{reading}>"


class _Result(NamedTuple, Generic[Value]):
    status: Status
    passed: Value | None
    failed: Value | None
    spent: Amount
    probes: list[Probe[Value]]
    skipped: list[Value]  # Tried, but never with a verdict.
    candidates: list[Value] | None  # If ambiguous, what may be the failing value at the boundary.
    reason: str


class Result(_MoreFields, _Result[Value]):
    """How a search ended. `passed` and `failed` are the tested values nearest the boundary."""

    MORE = (
        "passed_text",
        "failed_text",
        "safe",
        "confidence",
        "passing_side",
        "failing_side",
        "interval",
    )
    passed_text: str | None = None
    failed_text: str | None = None
    safe: Value | None = None  # Not tested.
    confidence: float | None = None
    interval: tuple[Value, Value] | None = None  # Where failing may begin.
    passing_side: Seen | None = None
    failing_side: Seen | None = None

    def __repr__(self) -> str:
        probes = counted(len(self.probes), "probe")
        return f"<Result {self.status}: {self.reason}; {probes} cost {show(self.spent)}>"


def percent(share: float) -> str:
    """Rounded down, so that it never claims too much."""
    places = 1 if share >= 0.99 else 0
    return f"{min(math.floor(share * 100 * 10**places + 1e-9) / 10**places, 99.9):.{places}f}%"
