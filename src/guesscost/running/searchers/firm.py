"""The searcher that follows a plan: what to probe next, and what the verdicts prove."""

from itertools import takewhile

from guesscost.core.amounts import counted, show
from guesscost.core.ledger import Ledger, Move
from guesscost.errors import InputError, option
from guesscost.inputs.numbers import read_amount
from guesscost.running.events import OUTCOMES, Ended, Event, Undone
from guesscost.running.searchers.rules import Rules
from guesscost.running.searchers.searcher import Probe, Progress, Result, Status
from guesscost.solvers.planning import Solved

MOST_CANDIDATES = 10_000


class FirmSearcher:
    """A `Searcher` whose whole state is one ledger."""

    def __init__(self, solved: Solved, rules: Rules) -> None:
        self._statement, self._solution, self._rules = solved.statement, solved.solution, rules
        self._values, self._ledger = solved.statement.values, Ledger(solved.statement.problem)
        self._skipped_in_a_row: set[int] = set()

    def tell(self, event: Event) -> None:
        if isinstance(event, Ended) and event.outcome in OUTCOMES:
            self._ledger.record(event.at, self._statement.answer(event.outcome), event.seconds)
            if event.outcome == "skip":
                self._skipped_in_a_row.add(event.at)
            else:
                self._skipped_in_a_row.clear()
        elif isinstance(event, Undone):
            if not self._ledger.moves:
                raise InputError("there is no verdict to undo; go on with the search")
            self._ledger.undo()
            skips = takewhile(lambda move: move.answer == "skip", reversed(self._ledger.moves))
            self._skipped_in_a_row = {move.at for move in skips}

    def next_probe(self) -> int | None:
        wanted = self._wanted()
        if wanted is None or self._affordable(wanted):
            return wanted
        return None if self._located() else self._nearest_affordable(wanted)

    def progress(self) -> Progress:
        ledger = self._ledger
        return Progress(
            len(ledger.moves),
            self._probe(ledger.moves[-1]) if ledger.moves else None,
            self._statement.money(ledger.paid),
            self._values.span(ledger.lo, ledger.hi) if ledger.lo < ledger.hi else None,
            self._bracket(),
        )

    def result(self, aborted: str = "") -> Result:
        status, reason = self._ending(aborted)
        ledger, values = self._ledger, self._values
        passed, failed = self._nearest("pass"), self._nearest("fail")
        candidates = None
        if status == "ambiguous" and ledger.hi - ledger.lo <= MOST_CANDIDATES:
            indexes = list(range(ledger.lo, ledger.hi))
            if failed is not None:
                indexes.append(failed)
            candidates = [values[index] for index in sorted(indexes)]
        return Result(
            status,
            self._statement.value_at(passed),
            self._statement.value_at(failed),
            self._statement.money(ledger.paid),
            [self._probe(move) for move in ledger.moves],
            [values[index] for index in sorted(ledger.answers) if self._verdicts(index) == 0],
            candidates,
            reason,
        )

    def _probe(self, move: Move) -> Probe:
        outcome, cost = self._statement.word(move.answer), self._statement.money(move.price)
        return Probe(self._values[move.at], outcome, cost, move.seconds)

    def _nearest(self, verdict: str) -> int | None:
        return self._ledger.nearest(self._statement.answers[verdict])

    def _verdicts(self, index: int) -> int:
        answers = self._ledger.answers[index]
        return len(answers) - answers.count("skip")

    def _may_retry(self, index: int) -> bool:
        """Whether a value has retries left, counting its skips since its last verdict."""
        skips = takewhile(lambda answer: answer == "skip", reversed(self._ledger.answers[index]))
        return len(list(skips)) <= self._rules.retries

    def _wanted(self) -> int | None:
        """The next probe, were there no budget."""
        ledger = self._ledger
        if ledger.conflicts:
            return None
        if self._located():
            retests = filter(self._may_retry, self._unconfirmed())
            return min(retests, key=self._verdicts, default=None)
        last = ledger.moves[-1] if ledger.moves else None
        if last and last.answer == "skip" and self._may_retry(last.at):
            return last.at
        if len(self._skipped_in_a_row) >= self._rules.max_skips:
            return None
        return self._solution.next_guess(ledger)

    def _located(self) -> bool:
        """Whether the boundary is known, or lies between two tested values within tolerance."""
        lo, hi = self._ledger.lo, self._ledger.hi
        if lo == hi:
            return True
        if lo == 0 or hi == self._values.count:
            return False
        low, high = self._values.number(lo - 1), self._values.number(hi)
        scale = min(abs(low), abs(high)) if self._rules.relative else 1
        return high - low <= self._rules.tolerance * scale

    def _unconfirmed(self) -> list[int]:
        sides = self._nearest("pass"), self._nearest("fail")
        return [at for at in sides if at is not None and self._verdicts(at) <= self._rules.confirm]

    def _affordable(self, index: int) -> bool:
        """Whether the budget holds whatever the verdict. A skip is priced as the dearer one."""
        budget = self._rules.budget_units
        return budget is None or self._ledger.paid + self._ledger.price(index, "skip") <= budget

    def _nearest_affordable(self, wanted: int) -> int | None:
        """What is left of the budget may still narrow the bracket."""
        assert self._rules.budget_units is not None
        ledger, prices = self._ledger, self._statement.problem.prices
        lo, hi, left = ledger.lo, ledger.hi, self._rules.budget_units - ledger.paid
        for series in prices.lower, prices.higher:
            slope, start = series.line or (0, series.least)  # A line need not be walked.
            if slope > 0:
                hi = min(hi, (left - start) // slope + 1)
            elif slope < 0:
                lo = max(lo, -((left - start) // -slope))
            elif start > left:
                return None
        found = []
        for run in range(min(wanted, hi - 1), lo - 1, -1), range(max(wanted, lo), hi):
            for index in run:
                if index not in ledger.answers and self._affordable(index):
                    found.append(index)
                    break
        return min(found, key=lambda index: abs(index - wanted), default=None)

    def _ending(self, aborted: str) -> tuple[Status, str]:
        ledger, values = self._ledger, self._values
        if aborted:
            return "aborted", aborted
        if ledger.conflicts:
            move = ledger.conflicts[-1]
            objection = self._statement.objection(move.at, move.answer, move.contradicts)
            return "conflict", f"{objection}, so this is no threshold"
        if self._wanted() is not None:
            what = "a re-test" if self._located() else "another probe"
            budget = show(read_amount(self._rules.budget, "budget"))
            return "budget", f"{what} could pass the budget of {budget}"
        if not self._located():
            if self._solution.next_guess(ledger) is None:
                hidden = values.span(ledger.lo, ledger.hi)
                return "ambiguous", f"skips hide the boundary in {hidden}"
            streak = counted(len(self._skipped_in_a_row), "value")
            return "ambiguous", f"{streak} in a row got skipped; {option('max_skips')} allows more"
        if unconfirmed := self._unconfirmed():
            return "ambiguous", f"the re-test of {values.text(unconfirmed[0])} was skipped"
        if ledger.lo < ledger.hi:
            return "found", f"{self._bracket()}, which is within the tolerance"
        if self._nearest("fail") is None:
            return "all_pass", self._one_sided("pass")
        if self._nearest("pass") is None:
            return "none_pass", self._one_sided("fail")
        return "found", self._bracket()

    def _one_sided(self, outcome: str) -> str:
        tested = sum(self._verdicts(index) > 0 for index in self._ledger.answers)
        if tested == self._values.count:
            return f"every value was tested, and {self._bracket()}"
        return (
            f"{self._bracket()}, like every value tested ({tested} of {self._values.count}); "
            f"the others are assumed to {outcome}"
        )

    def _bracket(self) -> str:
        sides = {self._nearest("pass"): "passes", self._nearest("fail"): "fails"}
        tested = sorted(index for index in sides if index is not None)
        words = " and ".join(f"{self._values.text(index)} {sides[index]}" for index in tested)
        return words or "nothing has passed or failed"
