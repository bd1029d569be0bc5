"""The loop that joins a hunt, its journal and whatever carries out the probes."""

import re
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from guesscost.api.problems import Threshold
from guesscost.core.amounts import Number
from guesscost.errors import GuesscostError, InputError, quoted
from guesscost.inputs.costs import Cost
from guesscost.inputs.text import FilePath
from guesscost.inputs.values import ValuesLike
from guesscost.running.children import Children, Verdict, require_program
from guesscost.running.identity import identity
from guesscost.running.journal import Journal
from guesscost.running.planned import MAX_SKIPS, OUTCOMES, Hunt, Result, Rules
from guesscost.running.program import Command

UNFINISHED = ("retry", "fail", "skip")
Failures = type[BaseException] | tuple[type[BaseException], ...]


class Driver(ExitStack):
    """Call `open` within a `with` block, then `run`. Leaving the block releases everything."""

    def __init__(self, hunt: Hunt, command: Command | None) -> None:
        super().__init__()
        self.hunt, self.command = hunt, command
        self.journal: Journal | None = None
        self.logs: Path | None = None
        if command:
            command._check(hunt.values)

    def open(self, path: FilePath | None, unfinished: str) -> None:
        if self.command:
            require_program(self.command)
        if path is not None:
            search = identity(self.hunt.plan._problem, self.command._args if self.command else None)
            self.journal = Journal(path, search, self.hunt)
            self.callback(self.journal.close)
            if self.journal.unfinished is not None and unfinished != "retry":
                self._record(self.journal.unfinished, Verdict(unfinished, "never ended"), 0.0)
        if self.command:
            self.logs = None if path is None else Path(f"{Path(path)}.logs")
            self._children = Children(self.command, self.logs)
            self.callback(self._children.close)

    def log(self, index: int) -> Path | None:
        """Where the output of the latest probe goes."""
        if not (self.logs and self.journal):
            return None
        name = re.sub(r"[^-+.\w]", "_", self.hunt.values.text(index), flags=re.ASCII)[:60]
        return self.logs / f"{self.journal.starts:03}-{name}.log"

    def spawn(self, index: int, tick: Callable[[], None] = lambda: None) -> Verdict:
        return self._children.probe(self.hunt.values.text(index), self.log(index), tick)

    def run(
        self, trial: Callable[[int], Verdict], heard: Callable[[Verdict], None] = lambda _: None
    ) -> Result:
        """Probe until the hunt ends. A trial may also answer "undo"."""
        while (index := self.hunt.next()) is not None:
            if self.journal:
                self.journal.start(index)
            began = time.monotonic()
            try:
                verdict = trial(index)
            except BaseException as error:
                with suppress(GuesscostError):  # The first fault is the one to report.
                    self._record(index, Verdict("abort", type(error).__name__), _since(began))
                raise
            if verdict.outcome == "undo":
                self.undo()
                continue
            self._record(index, verdict, _since(began))
            if verdict.outcome == "abort":
                value = self.hunt.values.text(index)
                return self.hunt.result(f"{value} got no verdict ({verdict.detail})")
            heard(verdict)
        return self.hunt.result()

    def undo(self) -> None:
        self.hunt.undo()
        if self.journal:
            self.journal.undo()

    def _record(self, index: int, verdict: Verdict, seconds: float) -> None:
        try:
            if self.journal:
                self.journal.end(index, verdict.outcome, seconds, verdict.detail)
        finally:  # If the disk is full, the verdict is at least reported.
            if verdict.outcome != "abort":
                self.hunt.record(index, verdict.outcome, seconds)


def _since(moment: float) -> float:
    return round(time.monotonic() - moment, 6)


def find_threshold(
    function: Callable[[Any], object] | Command,
    values: ValuesLike | None = None,
    *,
    cost: Cost | None = None,
    pass_cost: Cost | None = None,
    fail_cost: Cost | None = None,
    passing: str = "low",
    prior: Cost | None = None,
    step: Number = None,
    costs: FilePath | None = None,
    objective: str | None = None,
    budget: Number = None,
    tolerance: Number = None,
    confirm: int = 0,
    retries: int = 0,
    max_skips: int = MAX_SKIPS,
    failures: Failures = (),
    journal: FilePath | None = None,
    unfinished: str = "retry",
) -> Result:
    """Search for where `function`, or a `Command`, stops passing.

    The function returns True or False, or "pass", "fail" or "skip". Exceptions named in
    `failures` count as a failure, and any other return then passes. Other exceptions end the
    search and are raised.

    >>> result = find_threshold(lambda x: x <= 3000, 4096, pass_cost=10, fail_cost=0.2)
    >>> result.status, result.passed, result.failed
    ('found', 3000, 3001)
    """
    if not (callable(function) or isinstance(function, Command)):
        raise InputError("find_threshold takes the function or Command first, then the values")
    if unfinished not in UNFINISHED:
        raise InputError(f"unfinished is {quoted(unfinished)}; use {', '.join(UNFINISHED)}")
    kinds = tuple(failures) if isinstance(failures, tuple | list | set) else (failures,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise InputError("failures takes exception classes, as in failures=MemoryError")
    problem = Threshold(
        values,
        cost=cost,
        pass_cost=pass_cost,
        fail_cost=fail_cost,
        passing=passing,
        prior=prior,
        step=step,
        costs=costs,
    )
    rules = Rules(problem, budget, tolerance, confirm, retries, max_skips)
    hunt = Hunt(rules.plan(objective)[0], rules)
    with Driver(hunt, function if isinstance(function, Command) else None) as driver:
        driver.open(journal, unfinished)
        try:
            if isinstance(function, Command):
                return driver.run(driver.spawn)
            return driver.run(lambda index: _call(function, hunt.values[index], kinds))
        except BaseException as error:
            error.add_note(f"find_threshold so far: {hunt.bracket()}")
            raise


def _call(function: Callable[[Any], object], value: Any, failures: Failures) -> Verdict:
    try:
        answer = function(value)
    except failures as error:
        return Verdict("fail", type(error).__name__)
    boolean = str(getattr(answer, "dtype", type(answer).__name__)).split(".")[-1] == "bool"
    if boolean and not getattr(answer, "ndim", 0):  # Python's, NumPy's or PyTorch's.
        return Verdict("pass" if answer else "fail")
    if isinstance(answer, str) and answer in OUTCOMES:
        return Verdict(answer)
    if not failures:  # A forgotten `return` must not read as a verdict.
        raise InputError(
            f"the function returned {quoted(answer)} for {quoted(value)}; "
            "return True, False or 'skip', or name the exceptions that mean failure"
        )
    return Verdict("pass")
