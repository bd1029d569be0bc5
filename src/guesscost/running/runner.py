"""The loop that joins a searcher, its journal and whatever carries out the probes."""

import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from guesscost.errors import GuesscostError
from guesscost.inputs.statement import Statement
from guesscost.inputs.text import FilePath
from guesscost.running.children import Children, require_program
from guesscost.running.events import Ended, Event, Started, Undone, Verdict
from guesscost.running.identity import identity
from guesscost.running.journal import Journal
from guesscost.running.program import Program
from guesscost.running.searcher import Result, Searcher

UNFINISHED = ("retry", "fail", "skip")


class Runner(ExitStack):
    """Call `open` within a `with` block, then `run`. Leaving the block releases everything."""

    def __init__(self, statement: Statement, searcher: Searcher, program: Program | None) -> None:
        super().__init__()
        self.statement, self.searcher, self.program = statement, searcher, program
        self.journal: Journal | None = None
        self.logs: Path | None = None
        self.unfinished: int | None = None  # A probe that the journal shows as never ended.
        self._starts = 0
        if program:
            program.check(statement.values)

    def open(self, path: FilePath | None, unfinished: str) -> None:
        """Resume the journal at this path, or begin it."""
        if self.program:
            require_program(self.program)
        if path is not None:
            search = identity(self.statement, self.program.args if self.program else None)
            self.journal = Journal(path, search, self.statement.values)
            self.callback(self.journal.close)
            for event in self.journal.events:
                self._tell(event)
                self.unfinished = event.at if isinstance(event, Started) else None
            if self.unfinished is not None and unfinished != "retry":
                self._record(Ended(self.unfinished, unfinished, 0.0, "never ended"))
        if self.program:
            self.logs = None if path is None else Path(f"{Path(path)}.logs")
            self._children = Children(self.program, self.logs)
            self.callback(self._children.close)

    def log(self, index: int) -> Path | None:
        """Where the output of the latest probe goes."""
        if self.logs is None:
            return None
        name = re.sub(r"[^-+.\w]", "_", self.statement.values.text(index), flags=re.ASCII)[:60]
        return self.logs / f"{self._starts:03}-{name}.log"

    def spawn(self, index: int, tick: Callable[[], None] = lambda: None) -> Verdict:
        return self._children.probe(self.statement.values.text(index), self.log(index), tick)

    def run(
        self,
        trial: Callable[[int], Verdict | Undone],
        heard: Callable[[Ended], None] = lambda _: None,
    ) -> Result:
        """Probe until the search ends. A trial made by hand may ask to undo the one before."""
        while (index := self.searcher.next_probe()) is not None:
            self._record(Started(index))
            began = time.monotonic()
            try:
                verdict = trial(index)
            except BaseException as error:
                with suppress(GuesscostError):  # The first fault is the one to report.
                    self._record(Ended(index, "abort", _since(began), type(error).__name__))
                raise
            if isinstance(verdict, Undone):
                self.undo()
                continue
            ended = Ended(index, verdict.outcome, _since(began), verdict.detail)
            self._record(ended)
            heard(ended)
            if verdict.outcome == "abort":
                value = self.statement.values.text(index)
                return self.searcher.result(f"{value} got no verdict ({verdict.detail})")
        return self.searcher.result()

    def undo(self) -> None:
        self._tell(Undone())  # First, since the searcher may refuse.
        if self.journal:
            self.journal.append(Undone())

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


def _since(moment: float) -> float:
    return round(time.monotonic() - moment, 6)
