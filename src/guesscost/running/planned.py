"""The rules of a real search: what to probe next, and what the verdicts prove. No I/O here."""

from collections import Counter
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from guesscost.api.plan import BudgetTooLowError, Plan, budget_units, solve
from guesscost.api.problems import Problem
from guesscost.core.amounts import Amount, Number, counted, show
from guesscost.errors import InputError, quoted
from guesscost.inputs.values import read_amount

Status = Literal["found", "all_pass", "none_pass", "ambiguous", "budget", "conflict", "aborted"]
OUTCOMES = ("pass", "fail", "skip")
MAX_SKIPS = 32
MOST_CANDIDATES = 10_000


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


class Rules:
    """The limits that a user sets, checked before anything is solved or run."""

    def __init__(
        self,
        problem: Problem,
        budget: Number = None,
        tolerance: Number = None,
        confirm: int = 0,
        retries: int = 0,
        max_skips: int = MAX_SKIPS,
    ) -> None:
        self.problem, self.budget = problem, budget
        self.units = None if budget is None else budget_units(problem, budget)
        self.confirm = _count(confirm, "--confirm", 0)
        self.retries = _count(retries, "--retries", 0)
        self.max_skips = _count(max_skips, "--max-skips", 1)
        self.relative = isinstance(tolerance, str) and tolerance.endswith("%")
        if self.relative and not problem._statement.values.numeric:
            raise InputError("labels have no percentages; give --tolerance as a number of places")
        number = tolerance[:-1] if self.relative else 0 if tolerance is None else tolerance
        self.tolerance = Fraction(read_amount(number, "--tolerance"), 100 if self.relative else 1)
        if self.tolerance < 0:
            raise InputError("--tolerance is below zero; give a width, like 16 or 5%")

    def plan(self, objective: str | None, method: str = "auto") -> tuple[Plan, str | None]:
        """The plan; and if the budget cannot guarantee an answer, the least that would."""
        try:
            return solve(self.problem, objective=objective, budget=self.budget, method=method), None
        except BudgetTooLowError as error:
            return solve(self.problem, objective=objective, method=method), error.least


def _count(number: int, name: str, least: int) -> int:
    if not isinstance(number, int) or number < least:
        raise InputError(f"{name} is {quoted(number)}; give a whole number of at least {least}")
    return number


class Hunt:
    """A `Search` under rules. Its state follows from the verdicts alone, so a journal replays."""

    def __init__(self, plan: Plan, rules: Rules) -> None:
        self.plan, self.rules, self.values = plan, rules, plan._values
        self._reset()

    def _reset(self) -> None:
        self.search = self.plan.start()
        self.history: list[tuple[int, str, float]] = []
        self.probes: list[Probe] = []
        self._paid = 0
        self._verdicts: Counter[int] = Counter()
        self._skips: Counter[int] = Counter()  # Since the value's last verdict.
        self._skip_streak: set[int] = set()
        self._conflict = ""

    @property
    def spent(self) -> Amount:
        return self.plan._money(self._paid)

    def record(self, index: int, outcome: str, seconds: float) -> None:
        price = self.search._price(index, outcome)
        self._paid += price
        self.history.append((index, outcome, seconds))
        self.probes.append(Probe(self.values[index], outcome, self.plan._money(price), seconds))
        if outcome == "skip":
            self._skips[index] += 1
            self._skip_streak.add(index)
        else:
            self._verdicts[index] += 1
            self._skips[index] = 0
            self._skip_streak.clear()
        if self.search._after(index, outcome) is None:
            objection = self.search._objection(index, outcome)
            self._conflict = f"'{outcome}' for {self.values.text(index)} {objection}"
        else:
            self.search._tell(index, outcome)

    def undo(self) -> None:
        if not self.history:
            raise InputError("there is no verdict to undo; go on with the search")
        history = self.history[:-1]
        self._reset()
        for entry in history:
            self.record(*entry)

    def next(self) -> int | None:
        """The index to probe, or None if the search has ended."""
        wanted = self._wanted()
        if wanted is None or self._affordable(wanted):
            return wanted
        return None if self._located() else self._nearest_affordable(wanted)

    def _wanted(self) -> int | None:
        if self._conflict:
            return None
        if self._located():
            open_ = [i for i in self._unconfirmed() if self._skips[i] <= self.rules.retries]
            return min(open_, key=self._verdicts.__getitem__, default=None)
        if self.history:
            last, outcome, _ = self.history[-1]
            if outcome == "skip" and self._skips[last] <= self.rules.retries:
                return last
        return None if len(self._skip_streak) >= self.rules.max_skips else self.search._next

    def _located(self) -> bool:
        """Whether the boundary is known, or lies between two tested values within tolerance."""
        lo, hi = self.search._range
        if lo == hi or lo == 0 or hi == self.values.count:
            return lo == hi
        low, high = self.values.number(lo - 1), self.values.number(hi)
        scale = min(abs(low), abs(high)) if self.rules.relative else 1
        return high - low <= self.rules.tolerance * scale

    def _unconfirmed(self) -> list[int]:
        sides = map(self.search._nearest, ("pass", "fail"))
        return [i for i in sides if i is not None and self._verdicts[i] <= self.rules.confirm]

    def _affordable(self, index: int) -> bool:
        """Whether the budget holds whatever the verdict. A skip is priced as the dearer one."""
        budget = self.rules.units
        return budget is None or self._paid + self.search._price(index, "skip") <= budget

    def _nearest_affordable(self, wanted: int) -> int | None:
        """What is left of the budget may still narrow the bracket."""
        assert self.rules.units is not None
        (lo, hi), left = self.search._range, self.rules.units - self._paid
        for series in self.plan._problem._statement.problem.prices[:2]:
            slope, start = series.line or (0, series.least)  # A line need not be walked.
            if slope > 0:
                hi = min(hi, (left - start) // slope + 1)
            elif slope < 0:
                lo = max(lo, -((left - start) // -slope))
            elif start > left:
                return None
        runs = range(min(wanted, hi - 1), lo - 1, -1), range(max(wanted, lo), hi)
        firsts = [
            next((i for i in run if i not in self._skips and self._affordable(i)), None)
            for run in runs
        ]
        found = [index for index in firsts if index is not None]
        return min(found, key=lambda index: abs(index - wanted), default=None)

    def result(self, aborted: str = "") -> Result:
        """The result of a search that has ended, or that was aborted for this reason."""
        status, reason = self._ending(aborted)
        search, (lo, hi) = self.search, self.search._range
        skipped = [self.values[i] for i in sorted(self._skips) if not self._verdicts[i]]
        candidates = None
        if status == "ambiguous" and hi - lo <= MOST_CANDIDATES:
            failed = search._nearest("fail")
            indexes = sorted([*range(lo, hi), *([] if failed is None else [failed])])
            candidates = [self.values[index] for index in indexes]
        tested = search.passed, search.failed
        return Result(status, *tested, self.spent, list(self.probes), skipped, candidates, reason)

    def _ending(self, aborted: str) -> tuple[Status, str]:
        lo, hi = self.search._range
        if aborted:
            return "aborted", aborted
        if self._conflict:
            return "conflict", f"{self._conflict}, so this is no threshold"
        if self._wanted() is not None:
            what = "a re-test" if self._located() else "another probe"
            budget = show(read_amount(self.rules.budget, "--budget"))
            return "budget", f"{what} could pass the budget of {budget}"
        if not self._located():
            if self.search._next is None:
                return "ambiguous", f"skips hide the boundary in {self.values.span(lo, hi)}"
            streak = counted(len(self._skip_streak), "value")
            return "ambiguous", f"{streak} in a row got skipped; --max-skips allows more"
        if unconfirmed := self._unconfirmed():
            return "ambiguous", f"the re-test of {self.values.text(unconfirmed[0])} was skipped"
        if lo < hi:
            return "found", f"{self.bracket()}, which is within the tolerance"
        if self.search._nearest("fail") is None:
            return "all_pass", f"{self.bracket()}, so the range holds no boundary"
        if self.search._nearest("pass") is None:
            return "none_pass", f"{self.bracket()}, so the range holds no boundary"
        return "found", self.bracket()

    def bracket(self) -> str:
        """The tested values on either side, in words."""
        sides = {self.search._nearest("pass"): "passes", self.search._nearest("fail"): "fails"}
        tested = sorted(index for index in sides if index is not None)
        words = " and ".join(f"{self.values.text(index)} {sides[index]}" for index in tested)
        return words or "nothing has passed or failed"
