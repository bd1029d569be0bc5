"""The probes of a search, what they cost, and what the budget still allows."""

from collections.abc import Iterable
from statistics import median
from typing import Any

from guesscost.core.amounts import Amount, Exact, show
from guesscost.running.costs.models import CostModel
from guesscost.running.events import Ended, Event, Started
from guesscost.running.policies.results import Ending, Probe, Result
from guesscost.running.settings import Settings


class Account:
    def __init__(self, cost_model: CostModel, settings: Settings) -> None:
        self.cost_model, self._settings, self._statement = (
            cost_model,
            settings,
            cost_model.statement,
        )
        self.probes: list[Probe[Any]] = []
        self.ended: list[Ended] = []
        self.running: list[int] = []
        self._paid: Exact = 0

    @property
    def spent(self) -> Amount:
        return self.cost_model.money(self._paid)

    def tell(self, event: Event) -> None:
        if isinstance(event, Started):
            self.running.append(event.at)
        elif isinstance(event, Ended):
            if event.at in self.running:
                self.running.remove(event.at)
            if event.outcome != "abort":
                self._charge(event)
        self.cost_model.tell(event)

    def pace(self) -> float | None:
        """The seconds that one unit of cost has taken."""
        judged = [each for each in self.probes if each.outcome in ("pass", "fail") and each.cost]
        return median(each.seconds / float(each.cost) for each in judged[-9:]) if judged else None

    def left(self, starting: Iterable[int] = ()) -> Exact | None:
        """Of the budget, if running probes and these all get their costlier verdict."""
        if self._settings.budget is None:
            return None
        held = sum(map(self.cost_model.higher_price, [*self.running, *starting]))
        return self._settings.budget - self._paid - held

    def affordable(self, wanted: list[int]) -> list[int]:
        """Those that the budget holds together, taken in order."""
        allowed: list[int] = []
        for index in wanted:
            if (self.left([*allowed, index]) or 0) >= 0:
                allowed.append(index)
        return allowed

    def out_of_budget(self, what: str) -> Ending:
        return Ending(
            "budget", f"{what} could pass the budget of {show(self._settings.budget or 0)}"
        )

    def result(
        self, ending: Ending, passed: int | None, failed: int | None, candidates: list[int] | None
    ) -> Result[Any]:
        values, value_at = self._statement.values, self._statement.value_at
        judged = {each.at for each in self.ended if each.outcome in ("pass", "fail")}
        skipped = {each.at for each in self.ended if each.outcome == "skip"} - judged
        result: Result[Any] = Result(
            ending.status,
            value_at(passed),
            value_at(failed),
            self.spent,
            list(self.probes),
            list(map(value_at, sorted(skipped))),
            None if candidates is None else list(map(value_at, candidates)),
            ending.reason,
        )
        result.passed_text = None if passed is None else values.text(passed)
        result.failed_text = None if failed is None else values.text(failed)
        if passed is not None and ending.status != "conflict":
            result.safe = value_at(self._settings.safe(passed))
        return result

    def _charge(self, ended: Ended) -> None:
        cost = self.cost_model.charge(ended)
        self._paid += cost
        value = self._statement.values[ended.at]
        probe: Probe[Any] = Probe(value, ended.outcome, self.cost_model.money(cost), ended.seconds)
        probe.reading = ended.reading
        self.probes.append(probe)
        self.ended.append(ended)
