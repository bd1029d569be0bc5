"""What the runner asks of any way to search, and the records that it gets back."""

from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from guesscost.core.amounts import Amount
from guesscost.running.events import Event

Status: TypeAlias = Literal[
    "found", "all_pass", "none_pass", "ambiguous", "budget", "conflict", "aborted"
]


class Probe(NamedTuple):
    value: Any
    outcome: str
    cost: Amount  # As declared, not as measured.
    seconds: float


class Result(NamedTuple):
    """How a search ended. `passed` and `failed` are the tested values nearest the boundary."""

    status: Status
    passed: Any
    failed: Any
    spent: Amount
    probes: list[Probe]
    skipped: list[Any]  # Tried, but never with a verdict.
    candidates: list[Any] | None  # If ambiguous, what may be the failing value at the boundary.
    reason: str


class Progress(NamedTuple):
    """Where a search stands, for showing."""

    probes: int
    last: Probe | None
    spent: Amount
    open: str | None  # The values still in question, if there are any.
    bracket: str  # The tested values on either side, in words.


class Searcher(Protocol):
    """It does no I/O, and its state follows from the events alone, so that a journal resumes it."""

    def tell(self, event: Event) -> None: ...

    def next_probe(self) -> int | None:
        """The index to probe, or None if the search has ended."""

    def progress(self) -> Progress: ...

    def result(self, aborted: str = "") -> Result:
        """The result of a search that has ended, or that was aborted for this reason."""
