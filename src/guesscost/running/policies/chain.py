"""One line of commits, searched as any list of values is."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial

from guesscost.core.amounts import Exact
from guesscost.core.problem import Prices, Problem, Side
from guesscost.core.series import Series
from guesscost.inputs.listed import Listed
from guesscost.inputs.statement import Statement
from guesscost.running.costs.models import CostModel, Quote
from guesscost.running.events import Elsewhere, Event
from guesscost.running.graph import Graph, Line
from guesscost.running.policies.choice import policy_for
from guesscost.running.policies.results import Ending
from guesscost.running.priors import Prior
from guesscost.running.settings import Settings, Wishes
from guesscost.running.setup import Setup

SUSPECT = 1000  # The weight of one suspect, where a wrong end weighs 1.


class _Along(CostModel):
    """The whole history's costs, by place on the line."""

    def __init__(self, statement: Statement, whole: CostModel, commits: list[int]) -> None:
        super().__init__(statement)
        self._whole, self._commits, self.has_bargains = whole, commits, whole.has_bargains

    def price(self, index: int, side: Side) -> Exact:
        return self._whole.price(self._commits[index], side)

    def quotes(self, indexes: Sequence[int]) -> list[Quote]:
        return self._whole.quotes([self._commits[index] for index in indexes])


class Chain:
    """It speaks of commits by their place in the graph."""

    def __init__(self, graph: Graph, line: Line, cost_model: CostModel, wishes: Wishes) -> None:
        self.line, count = line, len(line.commits)
        self._places = {commit: place for place, commit in enumerate(line.commits)}
        self._values = Listed([graph.names[commit] for commit in line.commits], labels=True)
        one, free = (Series.straight(count, 0, price) for price in (1, 0))
        weights = Series.listed([SUSPECT * each or 1 for each in [*line.suspects, 0]])
        problem, answers = (
            Problem(Prices(one, one, free), weights, True),
            cost_model.statement.answers,
        )
        statement = Statement(problem, self._values, Fraction(1), answers)
        self._low_passes = answers["pass"] == "higher"
        settings = Settings(wishes, self._values, self._low_passes, is_open=False)
        along = partial(_Along, statement, cost_model, line.commits)
        self.policy = policy_for(Setup(statement, settings, Prior(problem), along))

    def tell(self, event: Event) -> None:
        if not isinstance(event, Elsewhere) and event.at in self._places:
            self.policy.tell(event._replace(at=self._places[event.at]))

    def next_probes(self, ages: Mapping[int, float]) -> list[int]:
        own = {self._places[at]: age for at, age in ages.items() if at in self._places}
        return [self.line.commits[place] for place in self.policy.next_probes(own)]

    def is_unneeded(self, commit: int) -> bool:
        return commit not in self._places or self.policy.is_unneeded(self._places[commit])

    def sides(self) -> tuple[int | None, int | None]:
        """The places of the nearest old commit and the nearest new one."""
        result = self.policy.result(Ending("aborted", ""))
        passed, failed = (None if at is None else self._values.find(at) for at in result[1:3])
        return (passed, failed) if self._low_passes else (failed, passed)
