"""The options of a real search: one record, whether they came as flags or as keywords."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from guesscost.core.amounts import Number
from guesscost.inputs.costs import Cost
from guesscost.inputs.text_files import FilePath
from guesscost.inputs.values.ranges import ValuesLike

CONFIDENCE = 0.95
GRACE = 5
MIN_SHIFT = "5%"
MAX_SKIPS = 32
REAL_TOLERANCE = "1%"
MEASURES = {"time": "seconds", "cpu": "seconds", "memory": "bytes"}  # With their kinds of unit.
UNFINISHED = ("retry", "fail", "skip")


class Options(NamedTuple):
    """As they were given. docs/run.md and docs/bisect.md say what each one means."""

    # What is searched, and at what price.
    values: ValuesLike | None = None
    step: Number = None
    labels: bool | None = None
    costs: Any = None  # A path, or a table that was read already.
    value_column: str | int | None = None
    cost_column: str | int | None = None
    cost: Cost | None = None
    pass_cost: Cost | None = None
    fail_cost: Cost | None = None
    passing: str = "low"
    prior: Cost | None = None
    # How to search, and when to stop.
    objective: str | None = None
    method: str = "auto"
    start: Any = None
    skip: Iterable[Any] = ()
    check_ends: bool = False
    confirm: int | None = None
    retries: int = 0
    max_skips: int = MAX_SKIPS
    tolerance: Number = None
    margin: Number = None
    budget: Number = None
    time_limit: Number = None
    max_probes: int | None = None
    # How to judge a probe.
    below: Number = None
    above: Number = None
    metric: str | None = None
    match: str | None = None
    measure: str | None = None
    require: Sequence[str] = ()
    fail_if: str | None = None
    regression: bool = False
    min_shift: Number = None
    flaky: bool = False
    confidence: Number = None
    failures: type[BaseException] | tuple[type[BaseException], ...] = ()
    # How to run the probes.
    setup: str | None = None
    jobs: int = 1
    executor: Any = None
    callback: Callable[[Any], object] | None = None
    # The journal, and what to change in it first.
    journal: FilePath | None = None
    unfinished: str = "retry"
    undo: bool = False
    forget: Iterable[Any] = ()
    known: Iterable[tuple[Any, Any]] = ()
    # For commits.
    fix: bool = False
    first_parent: bool = False
    path: Sequence[str] = ()
    apply: Sequence[str] = ()
    worktree: bool = False
    share: Sequence[str] = ()
    no_checkout: bool = False

    @property
    def in_worktrees(self) -> bool:
        return bool(self.worktree or self.jobs != 1 or self.setup) and not self.no_checkout

    @property
    def has_prices(self) -> bool:
        return any(each is not None for each in (self.costs, *self.prices.values()))

    @property
    def promises_a_cost(self) -> bool:
        """Whether a price or a budget is declared. Prices that are learned promise nothing."""
        is_learned = isinstance(self.cost, str) and self.cost == "auto"
        return (self.has_prices and not is_learned) or self.budget is not None

    @property
    def prices(self) -> dict[str, Cost | None]:
        return {"cost": self.cost, "pass_cost": self.pass_cost, "fail_cost": self.fail_cost}
