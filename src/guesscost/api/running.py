"""`find_threshold`, and the `Command` that it can run."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any, Concatenate, ParamSpec, Protocol, cast, overload

from guesscost.core.amounts import Number
from guesscost.errors import InputError, quoted
from guesscost.inputs.costs import Cost
from guesscost.inputs.notes import note
from guesscost.inputs.options import Source, threshold_answers
from guesscost.inputs.ranges import ValuesLike
from guesscost.inputs.text import FilePath
from guesscost.render.run import earlier_lines
from guesscost.running.events import Ended
from guesscost.running.executors.executor import ProbeExecutor, Trial
from guesscost.running.executors.functions import Failures, Function, InTurn
from guesscost.running.executors.processes import Processes, require_program
from guesscost.running.executors.program import GRACE, Program
from guesscost.running.hints import mistakes, odd_endings
from guesscost.running.policies.choice import policy_for
from guesscost.running.policies.results import Probe, Result, Value
from guesscost.running.runner import UNFINISHED, Observer, Resuming, Runner
from guesscost.running.settings import MAX_SKIPS, Wishes
from guesscost.running.setup import set_up

Options = ParamSpec("Options")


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


class _TypedByValues(Protocol[Options]):
    """To a type checker, the result holds what the values hold. Text may turn into numbers."""

    @overload
    def __call__(
        self,
        function: Callable[[int], object] | Command,
        values: int | range,
        *args: Options.args,
        **options: Options.kwargs,
    ) -> Result[int]: ...

    @overload
    def __call__(
        self,
        function: Callable[[Any], object] | Command,
        values: Iterable[str] | None = None,
        *args: Options.args,
        **options: Options.kwargs,
    ) -> Result[Any]: ...

    @overload
    def __call__(
        self,
        function: Callable[[Value], object] | Command,
        values: Iterable[Value],
        *args: Options.args,
        **options: Options.kwargs,
    ) -> Result[Value]: ...


def _typed(function: Callable[Concatenate[Any, Any, Options], Any]) -> _TypedByValues[Options]:
    return cast("_TypedByValues[Options]", function)


@_typed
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
    start: Any = None,
    below: Number = None,
    above: Number = None,
    match: str | None = None,
    known: Mapping[Any, str | bool] | None = None,
    forget: Any = (),
    check_ends: bool = False,
    margin: Number = None,
    time_limit: Number = None,
    max_probes: int | None = None,
    flaky: bool = False,
    confidence: Number = None,
    jobs: int = 1,
    executor: Executor | None = None,
    callback: Callable[[Probe[Any]], object] | None = None,
) -> Result[Any]:
    """Search for where `function`, or a `Command`, stops passing.

    The function returns True or False, or "pass", "fail" or "skip". Exceptions named in
    `failures` count as a failure, and any other return then passes. Other exceptions end the
    search and are raised. An `async` function is awaited.

    `values` may be open, as in "1..", and `cost` may be "auto". With `below` or `above`, the
    function returns a number. `callback` is given each probe as it ends.

    >>> result = find_threshold(lambda x: x <= 3000, 4096, pass_cost=10, fail_cost=0.2)
    >>> result.status, result.passed, result.failed
    ('found', 3000, 3001)
    """
    if not (callable(function) or isinstance(function, Command)):
        raise InputError("find_threshold takes the function or Command first, then the values")
    if unfinished not in UNFINISHED:
        raise InputError(f"unfinished is {quoted(unfinished)}; use {', '.join(UNFINISHED)}")
    if not isinstance(known, Mapping | None):
        raise InputError("known maps values to verdicts, as in known={64: 'pass'}")
    if isinstance(jobs, Executor):
        raise InputError("jobs says how many at once; write jobs=4, executor=pool")
    if executor is not None and (isinstance(function, Command) or not hasattr(executor, "submit")):
        raise InputError("executor takes a concurrent.futures.Executor, and runs functions only")
    if hasattr(executor, "get_executor"):
        raise InputError("a Dask client is no executor; give executor=client.get_executor()")
    match values:
        case (int() | float() as low, int() | float() as high) if (
            labels is None and high - low != 1
        ):
            note(
                f"took {values} as two values; for all in between, give range(LO, HI + 1) or "
                "'LO..HI', or confirm with labels=False"
            )
    given = locals()
    setup = set_up(
        threshold_answers(passing),
        Source(values, step, labels, costs, value_column, cost_column),
        {"cost": cost, "pass_cost": pass_cost, "fail_cost": fail_cost},
        prior,
        Wishes(**{name: given[name] for name in Wishes._fields if name in given}),
    )
    several = isinstance(forget, Iterable) and not isinstance(forget, str)
    resuming = Resuming(unfinished, False, forget if several else [forget], (known or {}).items())
    with Runner(setup, partial(policy_for, setup)) as runner:
        observer = _Callback(runner, callback)
        try:
            if isinstance(function, Command):
                return _run_program(function._program, runner, journal, resuming, observer)
            probe = Function(function, failures, setup.settings.limit)
            runner.open(journal, resuming, function=probe.name)
            runner.callback(probe.close)
            slots: ProbeExecutor = InTurn(probe)
            if executor or jobs > 1:
                from guesscost.running.executors.workers import Workers  # It loads multiprocessing.

                slots = Workers(probe, jobs, executor)
            return _with_hints(runner.run(slots, observer), runner, [])
        except BaseException as error:
            error.add_note(f"find_threshold so far: {runner.policy.bracket()}")
            raise


class _Callback(Observer):
    def __init__(self, runner: Runner, callback: Callable[[Probe[Any]], object] | None) -> None:
        self._runner, self._callback = runner, callback

    def ended(self, trial: Trial, ended: Ended) -> None:
        if self._callback and ended.outcome != "abort":
            self._callback(self._runner.policy.account.probes[-1])


def _run_program(
    program: Program,
    runner: Runner,
    journal: FilePath | None,
    resuming: Resuming,
    observer: Observer,
) -> Result[Any]:
    statement, settings = runner.setup.statement, runner.setup.settings
    program.check(statement.values)
    require_program(program)
    runner.open(journal, resuming, program)
    processes = Processes(program, runner.logs, settings.limit, settings.jobs)
    result = runner.run(processes, observer)
    if (
        processes.output_tail
        and (runner.logs or settings.limit)
        and result.status in ("aborted", "none_pass")
    ):
        note(
            "\n  | ".join(["the last probe's output ends:", *[*processes.output_tail.values()][-1]])
        )
    return _with_hints(result, runner, program.args)


def _with_hints(result: Result[Any], runner: Runner, command: list[str]) -> Result[Any]:
    ended, setup = runner.policy.account.ended, runner.setup
    odd = odd_endings(ended, command, setup.statement.values.text)
    earlier = runner.history.earlier(runner.policy.rests_on())
    for line in earlier_lines(
        [setup.statement.values.text(at) for at in earlier.indexes], earlier.age
    ):
        note(line)
    if lines := mistakes(result.status, ended, setup, command) + odd:
        note(" ".join(lines))
    return result
