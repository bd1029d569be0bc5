"""What the runner asks of any way to search."""

from collections.abc import Mapping
from typing import Any, Protocol

from guesscost.running.events import Event
from guesscost.running.observations import Account
from guesscost.running.policies.results import Ending, Result


class Policy(Protocol):
    """It does no I/O, and its state follows from the events alone, so that a journal resumes it."""

    account: Account

    def tell(self, event: Event) -> None: ...

    def next_probes(self, ages: Mapping[int, float]) -> list[int]:
        """The indexes worth starting, best first, beside those that have run for `ages` seconds.

        The search has ended if there are none and nothing runs.
        """

    def is_unneeded(self, index: int) -> bool:
        """Whether a running probe can no longer tell us anything."""

    def position(self) -> str:
        """What is still in question, in a few words."""

    def bracket(self) -> str:
        """The tested values on either side, in words."""

    def forecast(self) -> float | None:
        """An estimate of what is still to pay, if there is one."""

    def remarks(self) -> list[str]:
        """Sentences on what the result rests on."""

    def rests_on(self) -> list[int]:
        """The values whose verdicts decide the result."""

    def disputed(self) -> list[int]:
        """The values whose verdicts contradict each other."""

    def result(self, stop: Ending | None = None) -> Result[Any]:
        """The result of a search that has ended, or that was stopped."""
