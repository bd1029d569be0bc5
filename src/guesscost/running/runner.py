"""The loop that joins a searcher, its journal and the bench that carries out the probes."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path

from guesscost.errors import GuesscostError
from guesscost.inputs.statement import Statement
from guesscost.inputs.text import FilePath
from guesscost.running.benches.bench import Bench, Finished, Trial
from guesscost.running.events import OUTCOMES, Ended, Event, Started, Undone
from guesscost.running.journals.identity import identity
from guesscost.running.journals.journal import Journal
from guesscost.running.searchers.searcher import Result, Searcher

UNFINISHED = ("retry", "fail", "skip")


class Observer:
    """Is told how the probes go. This one does nothing about it."""

    def started(self, trial: Trial) -> None:
        pass

    def tick(self) -> None:
        pass

    def ended(self, trial: Trial, ended: Ended) -> None:
        pass


class Runner(ExitStack):
    """Call `open` within a `with` block, then `run`. Leaving the block releases everything."""

    def __init__(self, statement: Statement, searcher: Searcher) -> None:
        super().__init__()
        self.statement, self.searcher = statement, searcher
        self.journal: Journal | None = None
        self.logs: Path | None = None
        self.unfinished: int | None = None  # A probe that the journal shows as never ended.
        self.verdicts: list[Ended] = []
        self._starts = 0
        self._running: dict[int, tuple[Trial, float]] = {}  # By slot, with the time of its start.

    def open(self, path: FilePath | None, command: list[str] | None, unfinished: str) -> None:
        """Resume the journal at this path, or begin it."""
        if path is None:
            return
        self.journal = Journal(path, identity(self.statement, command), self.statement.values)
        self.callback(self.journal.close)
        self.logs = Path(f"{Path(path)}.logs")
        for event in self.journal.events:
            self._tell(event)
            self.unfinished = event.at if isinstance(event, Started) else None
        if self.unfinished is not None and unfinished != "retry":
            self._record(Ended(self.unfinished, unfinished, 0.0, "never ended"))

    def run(self, bench: Bench, observer: Observer) -> Result:
        """Probe until the search ends. A verdict is recorded while its probe is cleaned up."""
        self.callback(bench.close)
        try:
            while self._fill(bench, observer):
                for finished in bench.wait():
                    if fault := self._finish(finished, observer):
                        return self.searcher.result(fault)
                observer.tick()
        except BaseException as error:
            with suppress(GuesscostError):  # The first fault is the one to report.
                for trial, began in self._running.values():
                    seconds = round(time.monotonic() - began, 6)
                    self._record(Ended(trial.at, "abort", seconds, type(error).__name__))
            raise
        return self.searcher.result()

    def undo(self) -> None:
        self._tell(Undone())  # First, since the searcher may refuse.
        if self.journal:
            self.journal.append(Undone())

    def _fill(self, bench: Bench, observer: Observer) -> bool:
        """Start a probe if one is wanted. Gives whether there is anything to wait for."""
        idle = bench.idle()
        if idle and (index := self.searcher.next_probe()) is not None:
            self._record(Started(index))
            values = self.statement.values
            trial = Trial(self._starts, idle[0], index, values[index], values.text(index))
            self._running[trial.slot] = (trial, time.monotonic())
            bench.start(trial)
            observer.started(trial)
            return True
        return len(idle) < bench.slots

    def _finish(self, finished: Finished, observer: Observer) -> str | None:
        """Gives the reason, if the search cannot go on."""
        (trial, _), verdict = self._running.pop(finished.slot), finished.verdict
        if isinstance(verdict, Undone):
            self.undo()
            return None
        ended = Ended(trial.at, verdict.outcome, round(finished.seconds, 6), verdict.detail)
        self._record(ended)
        observer.ended(trial, ended)
        if verdict.outcome == "abort":
            cause = f"{trial.text} got no verdict ({verdict.detail})"
            return f"{cause}; {verdict.mend}" if verdict.mend else cause
        return None

    def _record(self, event: Event) -> None:
        try:
            if self.journal:
                self.journal.append(event)
        finally:  # If the disk is full, a verdict is at least reported.
            self._tell(event)

    def _tell(self, event: Event) -> None:
        self.searcher.tell(event)
        if isinstance(event, Started):
            self._starts += 1
        elif isinstance(event, Undone):
            self.verdicts.pop()
        elif event.outcome in OUTCOMES:
            self.verdicts.append(event)
