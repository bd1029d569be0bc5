"""What happens in a real search. A journal stores these, and a policy is told them."""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

OUTCOMES = ("pass", "fail", "skip")  # "abort" and "cancelled" say nothing of the value.
NOT_RUN = "not run: "  # Begins the detail of a skip whose probe could not be set up.


class Source(NamedTuple):
    """Where a reading was found."""

    text: str
    unit: str | None = None  # The word after the number; None if that is zero.
    ending: str = "exit 0"  # How the program that printed it ended.


class Verdict(NamedTuple):
    """How a trial went, and a few words on how that showed."""

    outcome: str
    detail: str = ""
    remedy: str = ""  # For an abort: what the user can do.
    reading: float | None = None
    source: Source | None = None


class Started(NamedTuple):
    at: int


class Ended(NamedTuple):
    at: int
    outcome: str
    seconds: float
    detail: str = ""
    reading: float | None = None
    source: Source | None = None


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


class Undone:
    """The last verdict is taken back."""


Event: TypeAlias = Started | Ended | Known | Elsewhere
