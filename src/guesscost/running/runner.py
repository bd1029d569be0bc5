"""The loop that joins a policy, its journal and the executor that carries out the probes."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from guesscost.core.amounts import counted
from guesscost.errors import GuesscostError, option
from guesscost.inputs.notes import note
from guesscost.inputs.text import FilePath
from guesscost.running.events import Ended, Started, Undone
from guesscost.running.executors.executor import Finished, ProbeExecutor, Trial
from guesscost.running.executors.named_files import named_files
from guesscost.running.executors.program import Program
from guesscost.running.journals.fingerprints import Fingerprints
from guesscost.running.journals.history import History
from guesscost.running.journals.identity import identity
from guesscost.running.journals.journal import Journal
from guesscost.running.policies.policy import Policy
from guesscost.running.policies.results import Ending, Result
from guesscost.running.setup import Setup

UNFINISHED = ("retry", "fail", "skip")


class Observer:
    """Is told how the probes go. This one does nothing about it."""

    def started(self, trial: Trial) -> None:
        pass

    def tick(self) -> None:
        pass

    def ended(self, trial: Trial, ended: Ended) -> None:
        pass


class Resuming(NamedTuple):
    """What to make of a journal before the search goes on."""

    unfinished: str = "retry"
    undo: bool = False
    forget: Iterable[Any] = ()
    known: Iterable[tuple[Any, Any]] = ()


class Runner(ExitStack):
    """Call `open` within a `with` block, then `run`. Leaving the block releases everything."""

    def __init__(self, setup: Setup, new_policy: Callable[[], Policy]) -> None:
        super().__init__()
        self.setup, self._new_policy = setup, new_policy
        self.policy = new_policy()
        self.history = History(setup.statement.values, setup.settings.limit)
        self.logs: Path | None = None
        self.unfinished: dict[int, str] = {}  # Probes that never ended, and what becomes of each.
        self._running: dict[int, tuple[Trial, float]] = {}  # By slot, with the time of its start.
        self._stop: Ending | None = None
        self._stale: dict[int, str] = {}  # As the policy was last told.

    def open(
        self,
        path: FilePath | None,
        resuming: Resuming,
        program: Program | None = None,
        function: str | None = None,
        fingerprints: Fingerprints | None = None,
    ) -> None:
        """Resume the journal at this path, or begin it, for a program or the function so named."""
        statement, journal = self.setup.statement, None
        if path is not None:
            journal = Journal(
                path, identity(statement, program.args if program else None, function)
            )
            self.callback(journal.close)
            self.logs = Path(f"{Path(path)}.logs").absolute()  # A checkout may take our folder.
        if program and not fingerprints:
            fingerprints = Fingerprints(named_files(program.args))
        limit = self.setup.settings.limit
        self.history = History(statement.values, limit, journal, program, fingerprints)
        self.unfinished = dict.fromkeys(self.history.unfinished(), "retry")
        if self.unfinished and resuming.unfinished != "retry":
            # Of several, only the one furthest to the failing side is sure to be at fault.
            suspect = (max if self.setup.settings.low_passes else min)(self.unfinished)
            self.unfinished[suspect] = resuming.unfinished
            self.history.ended(Ended(suspect, resuming.unfinished, 0.0, "never ended"))
        if resuming.undo:
            self.history.undo()
        for value in resuming.forget:
            self.history.forget(value)
        for value, outcome in resuming.known:
            self.history.know(value, outcome)
        self._replay()

    def run(self, executor: ProbeExecutor, observer: Observer) -> Result[Any]:
        """Probe until the search ends. A verdict is recorded while its probe is cleaned up."""
        self.callback(executor.close)
        self._began, self._starts_before = time.monotonic(), self.history.starts
        self._satisfied = False  # Whether the policy wants nothing more until a probe ends.
        try:
            while self._fill(executor, observer) or self._starts_over(executor, observer):
                for finished in executor.wait():
                    self._finish(finished, observer)
                observer.tick()
        except BaseException as error:
            with suppress(GuesscostError):  # The first fault is the one to report.
                for trial, began in self._running.values():
                    seconds = round(time.monotonic() - began, 6)
                    self._end(Ended(trial.at, "abort", seconds, type(error).__name__))
            raise
        return self.policy.result(self._stop)

    def _starts_over(self, executor: ProbeExecutor, observer: Observer) -> bool:
        """A script may have been edited during the search. The result must not rest on the old."""
        if self.history.stale() == self._stale:
            return False
        self._replay()
        self._satisfied = False
        return self._fill(executor, observer)

    def _fill(self, executor: ProbeExecutor, observer: Observer) -> bool:
        """Start the probes that are wanted. Gives whether there is anything to wait for."""
        settings, now = self.setup.settings, time.monotonic()
        late = now - self._began >= settings.time_limit
        for slot, (trial, _) in self._running.items():
            if late or self._stop or self.policy.is_unneeded(trial.at):
                executor.cancel(slot)
        idle = executor.idle()
        if idle and not (self._stop or self._satisfied):
            wanted = self.policy.next_probes({t.at: now - at for t, at in self._running.values()})
            allowed = (
                0 if late else settings.max_probes - (self.history.starts - self._starts_before)
            )
            if wanted and allowed <= 0 and not self._running:
                name = "time_limit" if late else "max_probes"
                self._stop = Ending("budget", f"{option(name)} is reached")
            for slot, index in zip(idle[: int(min(allowed, len(idle)))], wanted, strict=False):
                self._start(slot, index, executor, observer)
            self._satisfied = not wanted or allowed <= 0
            if wanted and allowed > 0:
                return self._fill(executor, observer)
        return len(idle) < executor.slots

    def _start(self, slot: int, index: int, executor: ProbeExecutor, observer: Observer) -> None:
        self.history.started(index, beside=len(self._running))
        self.policy.tell(Started(index))
        values = self.setup.statement.values
        trial = Trial(self.history.starts, slot, index, values[index], values.text(index))
        self._running[slot] = (trial, time.monotonic())
        executor.start(trial)
        observer.started(trial)

    def _finish(self, finished: Finished, observer: Observer) -> None:
        (trial, _), verdict = self._running.pop(finished.slot), finished.verdict
        self._satisfied = False
        if isinstance(verdict, Undone):
            self.history.undo()
            self._replay()
            return
        seconds = round(finished.seconds, 6)
        ended = Ended(
            trial.at, verdict.outcome, seconds, verdict.detail, verdict.reading, verdict.source
        )
        self._end(ended)
        observer.ended(trial, ended)
        if verdict.outcome == "abort" and not self._stop:
            cause = f"{trial.text} got no verdict ({verdict.detail})"
            self._stop = Ending(
                "aborted", f"{cause}; {verdict.remedy}" if verdict.remedy else cause
            )

    def _end(self, ended: Ended) -> None:
        try:
            self.history.ended(ended)
        finally:  # If the disk is full, a verdict is at least reported.
            self.policy.tell(ended)

    def _replay(self) -> None:
        self.policy = self._new_policy()
        events, stale = self.history.events(), self.history.stale()
        for event in events:
            self.policy.tell(event)
        if limit := self.setup.settings.limit:
            sources = [each.source for each in events if isinstance(each, Ended) and each.source]
            limit.units = {each.unit for each in sources if each.unit is not None}
        for why, count in Counter(
            why for at, why in stale.items() if at not in self._stale
        ).items():
            note(f"{why}, so the result will not rest on {counted(count, 'earlier verdict')}")
        self._stale = stale
