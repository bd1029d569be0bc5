"""The options of a real search: one record, whether they came as flags or as keywords.

After adding one, run `python tests/test_keyword_types.py`. It writes the keywords' types.
"""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Self

from guesscost.core.amounts import Number
from guesscost.inputs.costs import Cost
from guesscost.inputs.declarations import (
    JOURNAL,
    NOISE,
    PRICES,
    RUNNING,
    STOPPING,
    WHAT,
    declarations,
    declare,
)
from guesscost.inputs.text_files import FilePath
from guesscost.inputs.values.ranges import ValuesLike
from guesscost.verdicts.judging_options import JudgingOptions

# The defaults.
CONFIDENCE = 0.95
GRACE = 5  # Seconds.
MIN_SHIFT = "5%"
MAX_SKIPS = 32

_for_values = partial(declare, only="values")
_for_commits = partial(declare, only="commits")
_paths = partial(_for_commits, (), repeats=True, accepts="FilePath | Iterable[FilePath]")
_for_functions = partial(declare, callers="not Finder")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(JudgingOptions):
    """The options of a search, as they were given. docs/reference.md says more."""

    values: ValuesLike | None = dataclasses.field(default=None, kw_only=False)
    step: Number = _for_values(None, WHAT)
    labels: bool | None = _for_values(None, WHAT)
    passing: str = _for_values("low", WHAT)
    start: Any = _for_values(None, WHAT, "V", "The first value to probe.")
    skip: Iterable[Any] = declare(
        (), WHAT, "V|A..B", "Never probe these; they are untestable.", repeats=True, accepts="Any"
    )
    fix: bool = _for_commits(False, WHAT, help="Find the first commit that passes.")
    first_parent: bool = _for_commits(False, WHAT, help="Do not look inside merged branches.")
    path: Sequence[str] = _paths(WHAT, "P", "Try commits that touch P first.")

    flaky: bool = declare(
        False, NOISE, help="Verdicts may be wrong; go on until the boundary is certain enough."
    )
    all: bool = declare(
        False, NOISE, help="Find where every failure began; with --regression, every step."
    )
    min_shift: Number = declare(
        None, NOISE, "P", f"A smaller shift or gain counts as none. Default: {MIN_SHIFT}."
    )
    confidence: Number = declare(
        None, NOISE, "C", f"How sure a noisy search must be. Default: {CONFIDENCE}."
    )

    setup: str | None = declare(
        None,
        RUNNING,
        "'SHELL'",
        "Build for a value before its probes, unmeasured. A failure is a skip.",
        callers="not Finder",
    )
    jobs: int = declare(
        1,
        RUNNING,
        help="Run N probes at once. GUESSCOST_SLOT tells them apart.",
        short="-j",
        least=1,
        needs_a_command=True,
    )
    retries: int = declare(0, RUNNING, help="Try a skipped value N more times.", least=0)
    max_skips: int = declare(
        MAX_SKIPS,
        RUNNING,
        help=f"Stop once N values in a row are skipped. Default: {MAX_SKIPS}.",
        least=1,
    )
    apply: Sequence[str] = _paths(RUNNING, "PATCH", "Put this patch on each commit.")
    worktree: bool = _for_commits(
        False, RUNNING, help="Probe in a worktree; your checkout is not touched."
    )
    in_place: bool = _for_commits(False, RUNNING, help="Probe in your checkout, also with --setup.")
    share: Sequence[str] = _paths(RUNNING, "PATH", "Link this untracked path into each worktree.")
    no_checkout: bool = _for_commits(
        False, RUNNING, help="Leave the files alone; {} is the commit."
    )
    failures: type[BaseException] | tuple[type[BaseException], ...] = _for_functions(
        (), accepts="Failures"
    )
    executor: Any = _for_functions(None, accepts="Executor | None")
    callback: Callable[[Any], object] | None = _for_functions(
        None, accepts="Callable[[Probe[Any]], object] | None"
    )

    tolerance: Number = _for_values(
        None, STOPPING, "W", "Stop once the bracket is this narrow: 16, or 5%."
    )
    margin: Number = _for_values(
        None, STOPPING, "W", "Also give a safe value, this far inside the passing side: 10%."
    )
    check_ends: bool = declare(False, STOPPING, help="Test both ends first.")
    confirm: int | None = declare(
        None,
        STOPPING,
        help="Re-test both sides N times. Default: 5 to 10 runs in all, or 0 with a price.",
        least=0,
    )
    time_limit: Number = declare(None, STOPPING, "T", "Stop after T, with the bracket reached.")
    max_probes: int | None = declare(None, STOPPING, help="Stop after N more probes.", least=0)
    budget: Number = declare(None, STOPPING, "B", "Start no probe that could take the cost past B.")

    cost: Cost | None = declare(None, PRICES)
    pass_cost: Cost | None = declare(None, PRICES)
    fail_cost: Cost | None = declare(None, PRICES)
    costs: Any = declare(None, PRICES, accepts="FilePath | None")  # Or a table that was read.
    value_column: str | int | None = declare(None, PRICES)
    cost_column: str | int | None = declare(None, PRICES)
    prior: Cost | None = _for_values(None, PRICES)
    objective: str | None = _for_values(None, PRICES)
    method: str = _for_values("auto", callers="command line")

    journal: FilePath | None = declare(
        None, JOURNAL, "FILE", "Record the search here, or resume from here."
    )
    known: Iterable[tuple[Any, Any]] = declare(
        (),
        JOURNAL,
        "V=pass|fail",
        "Add a verdict from elsewhere.",
        repeats=True,
        accepts="Mapping[Any, str | bool] | None",
    )
    forget: Iterable[Any] = declare(
        (), JOURNAL, "V", "Drop the journal's verdicts on a value.", repeats=True, accepts="Any"
    )
    undo: bool = declare(
        False, JOURNAL, help="First take back the journal's last verdict.", callers="command line"
    )
    unfinished: str = declare(
        "retry",
        JOURNAL,
        help="What to make of a probe that never ended. Default: retry.",
        choices=("retry", "fail", "skip"),
    )

    def __post_init__(self) -> None:
        for field, declaration in declarations(self):
            if (given := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, declaration.checked(field.name, given))

    def but(self, **changes: Any) -> Self:
        """Return the same options with these changes."""
        return dataclasses.replace(self, **changes)

    @property
    def in_worktrees(self) -> bool:
        is_wanted = bool(self.worktree or self.jobs != 1 or self.setup)
        return is_wanted and not (self.no_checkout or self.in_place)

    @property
    def keeps_builds(self) -> bool:
        """Whether built commits stay in spare worktrees, as the search will come back to them."""
        comes_back = self.flaky or self.regression or self.confirm
        return bool(self.setup and self.in_worktrees and comes_back)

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
