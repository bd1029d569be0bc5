"""The policy that trusts every verdict: what to probe next, and what the verdicts prove."""

from collections.abc import Mapping
from itertools import takewhile
from typing import Any

from guesscost.core.amounts import counted
from guesscost.core.ledger import Ledger
from guesscost.errors import option
from guesscost.running.events import OUTCOMES, Elsewhere, Ended, Event, Known
from guesscost.running.observations import Account
from guesscost.running.policies.chooser import Chooser
from guesscost.running.policies.results import Ending, Result
from guesscost.running.setup import Setup

MOST_CANDIDATES = 10_000


class Deterministic:
    """A `Policy` whose verdicts are one ledger."""

    def __init__(self, setup: Setup) -> None:
        self._statement, self._values, self._settings = (
            setup.statement,
            setup.statement.values,
            setup.settings,
        )
        self.ledger = Ledger(setup.statement.problem)
        self.account = Account(setup.new_cost_model(), setup.settings)
        self._chooser = Chooser(setup, self.ledger, self.account)
        self._skipped_in_a_row: set[int] = set()
        self._given: set[int] = set()
        self._hinted = (0, self._values.count)  # The range that verdicts on other numbers leave.

    def tell(self, event: Event) -> None:
        self.account.tell(event)
        if isinstance(event, Elsewhere) and event.outcome != "skip":
            (lo, hi), past = self._hinted, self._values.count_below(event.number)
            higher = self._statement.answer(event.outcome) == "higher"
            self._hinted = (max(lo, past), hi) if higher else (lo, min(hi, past))
        elif isinstance(event, Ended | Known) and event.outcome in OUTCOMES:
            self.ledger.record(event.at, self._statement.answer(event.outcome))
            if event.outcome == "skip":
                self._skipped_in_a_row.add(event.at)
            else:
                self._skipped_in_a_row.clear()
            if isinstance(event, Known):
                self._given.add(event.at)
            elif event.reading is not None and self._chooser.interpolation:
                self._chooser.interpolation.readings[event.at] = event.reading

    def next_probes(self, ages: Mapping[int, float]) -> list[int]:
        wanted = self._wanted(ages)
        allowed = self.account.affordable(wanted)
        if wanted and not (allowed or self.account.running or self._located()):
            return self._chooser.nearest_affordable(wanted[0], self.ledger.lo, self.ledger.hi)
        return allowed

    def is_unneeded(self, index: int) -> bool:
        if self.ledger.conflicts:
            return True
        if index in self._settings.ends:
            return False
        if self._located():
            return index not in self._unconfirmed()
        return not self.ledger.lo <= index < self.ledger.hi

    def position(self) -> str:
        if self._located():
            return "re-test"
        lo, hi = self.ledger.lo, self.ledger.hi
        if self._settings.is_open and hi == self._values.count:
            return f"{self._values.text(lo)}.. open"
        return f"{self._values.span(lo, hi)} open"

    def bracket(self) -> str:
        sides = {self.nearest("pass"): "passes", self.nearest("fail"): "fails"}
        tested = sorted(index for index in sides if index is not None)
        words = " and ".join(f"{self._values.text(index)} {sides[index]}" for index in tested)
        return words or "nothing has passed or failed"

    def forecast(self) -> float | None:
        lo, hi = self._likely_range()
        return self._chooser.forecast(lo, hi) if lo < hi and not self._located() else None

    def remarks(self) -> list[str]:
        lines = []
        if self._located() and self.ledger.lo > 0 and self.ledger.hi < self._values.count:
            lines.append("This assumes that the verdict changes only once over the range.")
        for index in sorted(self._given & {self.nearest("pass"), self.nearest("fail")}):
            if self._verdicts(index) == 1:
                lines.append(f"The verdict on {self._values.text(index)} was given, not tested.")
        return [] if self.ledger.conflicts else lines

    def rests_on(self) -> list[int]:
        return sorted(at for at in (self.nearest("pass"), self.nearest("fail")) if at is not None)

    def disputed(self) -> list[int]:
        moves = [each for move in self.ledger.conflicts for each in (move, move.contradicts)]
        return sorted({move.at for move in moves if move})

    def result(self, stop: Ending | None = None) -> Result[Any]:
        ending, lo, hi = stop or self._ending(), self.ledger.lo, self.ledger.hi
        passed, failed = self.nearest("pass"), self.nearest("fail")
        candidates = None
        if ending.status == "ambiguous" and hi - lo <= MOST_CANDIDATES:
            candidates = sorted([*range(lo, hi), *([] if failed is None else [failed])])
        result = self.account.result(ending, passed, failed, candidates)
        if passed is not None and failed is not None and not self.ledger.conflicts:
            first, last = (lo, hi) if self._settings.low_passes else (lo - 1, hi - 1)
            result.interval = (self._values[first], self._values[last])
        return result

    def nearest(self, verdict: str) -> int | None:
        return self.ledger.nearest(self._statement.answers[verdict])

    def _verdicts(self, index: int) -> int:
        answers = self.ledger.answers[index]
        return len(answers) - answers.count("skip")

    def _may_retry(self, index: int) -> bool:
        """Whether a value has retries left, counting its skips since its last verdict."""
        skips = takewhile(lambda answer: answer == "skip", reversed(self.ledger.answers[index]))
        return len(list(skips)) <= self._settings.retries

    def _is_new(self, index: int) -> bool:
        return index not in self.ledger.answers and index not in self.account.running

    def _wanted(self, ages: Mapping[int, float]) -> list[int]:
        """The next probes, were there no budget."""
        ledger, settings, running = self.ledger, self._settings, self.account.running
        if ledger.conflicts:
            return []
        if ends := list(filter(self._is_new, settings.ends)):
            return ends
        if self._located():
            retests = [
                at for at in self._unconfirmed() if self._may_retry(at) and at not in running
            ]
            return sorted(retests, key=self._verdicts)
        for move in ledger.moves[-settings.jobs :]:
            again = move.answer == "skip" and self._may_retry(move.at) and move.at not in running
            if again and not self.is_unneeded(move.at):
                return [move.at]
        if len(self._skipped_in_a_row) >= settings.max_skips:
            return []
        lo, hi = self._likely_range()
        if (
            settings.start is not None
            and lo <= settings.start < hi
            and self._is_new(settings.start)
        ):
            return [settings.start]
        if not settings.is_narrow(lo, hi) and (wanted := self._chooser.choose(lo, hi, ages)):
            return wanted
        if (lo, hi) == (ledger.lo, ledger.hi) or running:
            return []
        # The result names tested values only, so the edges of the hinted range get their turn.
        edges = [at for at in (lo - 1, hi) if ledger.lo <= at < ledger.hi and self._is_new(at)]
        return edges or self._chooser.choose(ledger.lo, ledger.hi, ages)

    def _likely_range(self) -> tuple[int, int]:
        """Verdicts on other numbers only guide the search, until those on the values disagree."""
        lo, hi = max(self.ledger.lo, self._hinted[0]), min(self.ledger.hi, self._hinted[1])
        return (lo, hi) if lo <= hi else (self.ledger.lo, self.ledger.hi)

    def _located(self) -> bool:
        return self._settings.is_narrow(self.ledger.lo, self.ledger.hi)

    def _unconfirmed(self) -> list[int]:
        sides = self.nearest("pass"), self.nearest("fail")
        return [
            at for at in sides if at is not None and self._verdicts(at) <= self._settings.confirm
        ]

    def _ending(self) -> Ending:
        ledger, values = self.ledger, self._values
        if ledger.conflicts:
            move = ledger.conflicts[-1]
            objection = self._statement.objection(move.at, move.answer, move.contradicts)
            return Ending("conflict", f"{objection}, so this is no threshold")
        if self._wanted({}):
            return self.account.out_of_budget("a re-test" if self._located() else "another probe")
        if not self._located():
            if not self._chooser.choose(ledger.lo, ledger.hi, {}):
                hidden = self.position().removesuffix(" open")
                return Ending("ambiguous", f"skips hide the boundary in {hidden}")
            streak = counted(len(self._skipped_in_a_row), "value")
            return Ending(
                "ambiguous", f"{streak} in a row got skipped; {option('max_skips')} allows more"
            )
        if unconfirmed := self._unconfirmed():
            return Ending("ambiguous", f"the re-test of {values.text(unconfirmed[0])} was skipped")
        if ledger.lo < ledger.hi:
            return Ending("found", f"{self.bracket()}, which is within the tolerance")
        if self.nearest("fail") is None:
            return Ending("all_pass", self._one_sided("pass"))
        if self.nearest("pass") is None:
            return Ending("none_pass", self._one_sided("fail"))
        return Ending("found", self.bracket())

    def _one_sided(self, outcome: str) -> str:
        tested = sum(self._verdicts(index) > 0 for index in self.ledger.answers)
        if tested == self._values.count:
            return f"every value was tested, and {self.bracket()}"
        if self._settings.is_open and self.ledger.lo:
            return f"{self.bracket()}, like every value tested; an open range ends there"
        of_all = "" if self._settings.is_open else f" of {self._values.count}"
        return (
            f"{self.bracket()}, like every value tested ({tested}{of_all}); "
            f"the others are assumed to {outcome}"
        )
