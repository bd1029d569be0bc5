"""What happens in a real search. A journal stores these, and a searcher is told them."""

from typing import NamedTuple, TypeAlias

OUTCOMES = ("pass", "fail", "skip")  # A probe may also end in "abort", which says nothing of it.


class Verdict(NamedTuple):
    """How a trial went, and a few words on how that showed."""

    outcome: str
    detail: str = ""
    mend: str = ""  # For an abort: what the user can do.


class Started(NamedTuple):
    at: int


class Ended(NamedTuple):
    at: int
    outcome: str
    seconds: float
    detail: str


class Undone:
    """The last verdict is taken back."""


Event: TypeAlias = Started | Ended | Undone
