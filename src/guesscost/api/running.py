"""`find_threshold`, and the `Command` that it can run."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from guesscost.api.problems import Threshold, statement_of
from guesscost.core.amounts import Number
from guesscost.errors import InputError, quoted
from guesscost.inputs.costs import Cost
from guesscost.inputs.notes import note
from guesscost.inputs.ranges import ValuesLike
from guesscost.inputs.text import FilePath
from guesscost.running.benches.children import Children, require_program
from guesscost.running.benches.functions import Failures, Function, InTurn
from guesscost.running.benches.program import GRACE, Program
from guesscost.running.hints import hints
from guesscost.running.runner import UNFINISHED, Observer, Runner
from guesscost.running.searchers.firm import FirmSearcher
from guesscost.running.searchers.rules import MAX_SKIPS, Rules
from guesscost.running.searchers.searcher import Result


class Command:
    """A program for `find_threshold`. `{}` in an argument and GUESSCOST_VALUE carry the value.

    No shell is started. `on` maps an exit code, a signal's name or "timeout" to "pass", "fail",
    "skip" or "abort". `grace` is the time between SIGTERM and SIGKILL.
    """

    def __init__(
        self,
        args: Iterable[Any],
        *,
        timeout: Number = None,
        on: Mapping[Any, str] | None = None,
        grace: Number = GRACE,
    ) -> None:
        self._program = Program(args, timeout, on or {}, grace)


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
    labels: bool | None = None,
    value_column: str | int | None = None,
    cost_column: str | int | None = None,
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
    search and are raised. An `async` function is awaited.

    >>> result = find_threshold(lambda x: x <= 3000, 4096, pass_cost=10, fail_cost=0.2)
    >>> result.status, result.passed, result.failed
    ('found', 3000, 3001)
    """
    if not (callable(function) or isinstance(function, Command)):
        raise InputError("find_threshold takes the function or Command first, then the values")
    if unfinished not in UNFINISHED:
        raise InputError(f"unfinished is {quoted(unfinished)}; use {', '.join(UNFINISHED)}")
    probe = function._program if isinstance(function, Command) else Function(function, failures)
    problem = Threshold(
        values,
        cost=cost,
        pass_cost=pass_cost,
        fail_cost=fail_cost,
        passing=passing,
        prior=prior,
        step=step,
        costs=costs,
        labels=labels,
        value_column=value_column,
        cost_column=cost_column,
    )
    statement = statement_of(problem)
    rules = Rules(statement, budget, tolerance, confirm, retries, max_skips)
    solved, _ = rules.plan(objective)
    searcher = FirmSearcher(solved, rules)
    program = probe if isinstance(probe, Program) else None
    if program:
        program.check(statement.values)
        require_program(program)
    with Runner(statement, searcher) as runner:
        runner.open(journal, program.args if program else None, unfinished)
        try:
            if isinstance(probe, Program):
                result = runner.run(Children(probe, runner.logs), Observer())
            else:
                runner.callback(probe.close)
                result = runner.run(InTurn(probe), Observer())
        except BaseException as error:
            error.add_note(f"find_threshold so far: {searcher.progress().bracket}")
            raise
    if lines := hints(result.status, runner.verdicts, statement, program.args if program else []):
        note(" ".join(lines))
    return result
