"""What happens in a real search. A journal stores these, and the observations are made of them."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

OUTCOMES = ("pass", "fail", "skip")  # "abort" and "cancelled" say nothing of the value.


class Source(NamedTuple):
    """Where a reading was found."""

    text: str
    unit: str | None = None  # The word after the number; None if that is zero.
    ending: str = "exit 0"  # How the program that printed it ended.


class Exit(NamedTuple):
    """How a program ended. "not run" is a probe that could not even be set up."""

    kind: Literal["exit", "signal", "timeout", "not started", "not run"]
    code: int | None = None  # As a shell would give it.


class Required(NamedTuple):
    """The reading for one requirement."""

    text: str
    kind: str  # Of its limit's unit.
    reading: float
    line: str


class Verdict(NamedTuple):
    """How a probe went, and a few words on how that showed."""

    outcome: str
    detail: str = ""
    remedy: str = ""  # For an abort: what the user can do.
    reading: float | None = None
    source: Source | None = None
    exit: Exit | None = None
    required: tuple[Required, ...] = ()
    setup_seconds: float = 0.0


class Ended(NamedTuple):
    at: int
    outcome: str
    seconds: float
    detail: str = ""
    reading: float | None = None
    source: Source | None = None
    exit: Exit | None = None
    required: tuple[Required, ...] = ()
    setup_seconds: float = 0.0

    @property
    def total_seconds(self) -> float:
        return round(self.seconds + self.setup_seconds, 6)

    @property
    def was_read(self) -> bool:
        return self.reading is not None or bool(self.required)

    @property
    def was_run(self) -> bool:
        return self.exit != Exit("not run")


class Known(NamedTuple):
    """A verdict that the user gave."""

    at: int
    outcome: str


class Elsewhere(NamedTuple):
    """A verdict that may guide the search, but not decide it.

    It is stale, or on a number that is not among the values, as from a search with another step.
    """

    number: Fraction
    outcome: str
    seconds: float


Event: TypeAlias = Ended | Known | Elsewhere


class Running(NamedTuple):
    """A probe that has started and not ended. One value may run several times at once."""

    at: int
    age: float = 0.0
