"""A problem as the user stated it: the core's problem, with its values, money and words."""

from fractions import Fraction

from guesscost.core.amounts import Amount, simplest
from guesscost.core.problem import Problem, Side
from guesscost.inputs.values import Values


class Statement:
    """`answers` says where each of the user's words leads. A price of 1 is `unit` in money."""

    def __init__(
        self, problem: Problem, values: Values, unit: Fraction, answers: dict[str, Side]
    ) -> None:
        self.problem, self.values, self.unit, self.answers = problem, values, unit, answers
        self._words = {side: word for word, side in answers.items()}
        self._rounded = problem.prices.rounded

    def money(self, units: int | Fraction) -> Amount:
        """Units in the user's terms: exact, unless the costs themselves are not."""
        return float(units * self.unit) if self._rounded else simplest(units * self.unit)

    def word(self, side: Side) -> str:
        """The user's word for an answer."""
        return self._words[side]

    def describe(self, outcome: int) -> str:
        """An outcome in words."""
        values = self.values
        if not self.problem.threshold:
            return f"the secret is {values.text(outcome)}"
        below, above = self.word("higher"), self.word("lower")
        if outcome in (0, values.count):
            everywhere = above if outcome == 0 else below
            return "all pass" if everywhere == "pass" else "none pass"
        verbs = {"pass": "passes", "fail": "fails"}
        low, high = values.text(outcome - 1), values.text(outcome)
        return f"{low} {verbs[below]} and {high} {verbs[above]}"
