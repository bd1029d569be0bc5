"""The two kinds of problem: immutable, and checked once."""

from guesscost.core.amounts import Number
from guesscost.errors import InputError
from guesscost.inputs.costs import Cost
from guesscost.inputs.statement import Statement
from guesscost.inputs.terms import GAME_ANSWERS, Source, state, threshold_answers
from guesscost.inputs.text_files import FilePath
from guesscost.inputs.values.ranges import ValuesLike


class Problem:
    """The common ground of `Game` and `Threshold`."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self._statement.values}>"


class Game(Problem):
    """Find a secret among the values. A guess is too low, too high or a hit.

    By default a wrong guess x costs x (a wrong label costs 1) and the hit is free. A cost is a
    number, a formula in x, a sequence, a mapping, a function of the value, or `Points`.

    >>> Game(range(1, 101), cost="x^2", hit_cost=5)
    <Game on 1..100>
    """

    def __init__(
        self,
        values: ValuesLike | None = None,
        *,
        cost: Cost | None = None,
        low_cost: Cost | None = None,
        high_cost: Cost | None = None,
        hit_cost: Cost | None = None,
        prior: Cost | None = None,
        step: Number = None,
        costs: FilePath | None = None,
        labels: bool | None = None,
        value_column: str | int | None = None,
        cost_column: str | int | None = None,
    ) -> None:
        by_name = {"cost": cost, "low_cost": low_cost, "high_cost": high_cost, "hit_cost": hit_cost}
        source = Source(values, step, labels, costs, value_column, cost_column)
        super().__init__(state(GAME_ANSWERS, source, by_name, prior))


class Threshold(Problem):
    """Find where the values stop passing (or, with `passing="high"`, start). Every probe is paid.

    n values give n + 1 outcomes, as all may pass or none. Costs are given as for `Game`.
    """

    def __init__(
        self,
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
    ) -> None:
        answers = threshold_answers(passing)
        by_name = {"cost": cost, "pass_cost": pass_cost, "fail_cost": fail_cost}
        source = Source(values, step, labels, costs, value_column, cost_column)
        super().__init__(state(answers, source, by_name, prior))


def statement_of(problem: object) -> Statement:
    if not isinstance(problem, Problem):
        raise InputError("solve takes a Game or a Threshold, as in solve(Game(100))")
    return problem._statement
