"""The limits that a user sets on a real search, checked before anything is solved or run."""

from fractions import Fraction

from guesscost.core.amounts import Number
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.numbers import read_amount
from guesscost.inputs.statement import Statement
from guesscost.solvers.planning import BudgetTooLowError, Solved, plan_for

MAX_SKIPS = 32


class Rules:
    def __init__(
        self,
        statement: Statement,
        budget: Number = None,
        tolerance: Number = None,
        confirm: int = 0,
        retries: int = 0,
        max_skips: int = MAX_SKIPS,
    ) -> None:
        self.statement, self.budget = statement, budget
        self.budget_units = None if budget is None else statement.budget_units(budget)
        self.confirm = _count(confirm, "confirm", 0)
        self.retries = _count(retries, "retries", 0)
        self.max_skips = _count(max_skips, "max_skips", 1)
        self.relative = isinstance(tolerance, str) and tolerance.endswith("%")
        if self.relative and not statement.values.numeric:
            raise InputError(
                f"labels have no percentages; give {option('tolerance')} as a number of places"
            )
        self.tolerance = Fraction(0)
        if self.relative:
            self.tolerance = Fraction(read_amount(tolerance.removesuffix("%"), "tolerance"), 100)
        elif tolerance is not None:
            self.tolerance = Fraction(read_amount(tolerance, "tolerance"))
        if self.tolerance < 0:
            raise InputError(f"{option('tolerance')} is below zero; give a width, like 16 or 5%")

    def plan(self, objective: str | None, method: str = "auto") -> tuple[Solved, str | None]:
        """The plan; and if the budget cannot guarantee an answer, the least that would."""
        try:
            return plan_for(self.statement, objective, self.budget, method), None
        except BudgetTooLowError as error:
            return plan_for(self.statement, objective, None, method), error.least


def _count(number: int, name: str, least: int) -> int:
    if not isinstance(number, int) or number < least:
        raise InputError(
            f"{option(name)} is {quoted(number)}; give a whole number of at least {least}"
        )
    return number
