"""A problem as the user stated it: the core's problem, with its values, money and words."""

from fractions import Fraction
from typing import Any

from guesscost.core.amounts import Amount, Number, simplest
from guesscost.core.ledger import Answer, Ledger, Move
from guesscost.core.problem import Problem, Side
from guesscost.errors import InputError, option, quoted
from guesscost.inputs.numbers.parsing import read_amount
from guesscost.inputs.values.kinds import Values


class Statement:
    """A problem, with the user's own values, money and words.

    `answers` says where each of the user's words leads. A price of 1 is `unit` in money.
    """

    def __init__(
        self, problem: Problem, values: Values, unit: Fraction, answers: dict[str, Side]
    ) -> None:
        self.problem, self.values, self.unit, self.answers = problem, values, unit, answers
        self._by_word: dict[str, Answer] = {**answers}
        if problem.threshold:
            self._by_word["skip"] = "skip"
        self._words = {answer: word for word, answer in self._by_word.items()}
        self._rounded = problem.prices.rounded

    def money(self, units: int | Fraction) -> Amount:
        """Turn units into the user's money: exact, unless the costs themselves are not."""
        return float(units * self.unit) if self._rounded else simplest(units * self.unit)

    def mean_money(self, units: Fraction | None) -> Amount | None:
        """Turn a mean into money. It is also inexact if the weights are."""
        if units is None:
            return None
        return float(self.money(units)) if self.problem.rounded else self.money(units)

    def budget_units(self, budget: Number) -> int:
        """Return the most whole units that a budget allows."""
        amount = read_amount(budget, "budget")
        if amount < 0:
            raise InputError(f"{option('budget')} is below zero; give the most that may be spent")
        return amount // self.unit

    def value_at(self, index: int | None) -> Any:
        return None if index is None else self.values[index]

    def word(self, answer: Answer) -> str:
        """Return the user's word for an answer."""
        return self._words[answer]

    def answer(self, word: str) -> Answer:
        """Return the answer that a word of the user's stands for."""
        if word not in self._by_word:
            raise InputError(f"{quoted(word)} is no answer; give one of {', '.join(self._by_word)}")
        return self._by_word[word]

    def enter(self, ledger: Ledger, index: int, word: str) -> None:
        """Record the user's answer, unless it cannot be true."""
        answer = self.answer(word)
        if ledger.narrowed(index, answer) is None:
            objection = self.objection(index, answer, ledger.opposing(index, answer))
            raise InputError(f"{objection}; answer again, or undo")
        ledger.record(index, answer)

    def objection(self, index: int, answer: Answer, opposing: Move | None) -> str:
        """Say why an answer cannot be true."""
        claim = f"'{self.word(answer)}' for {self.values.text(index)}"
        if opposing is None:
            return f"{claim} points outside {self.values}"
        earlier = f"'{self.word(opposing.answer)}' for {self.values.text(opposing.at)}"
        return f"{claim} contradicts {earlier}"

    def describe(self, outcome: int) -> str:
        """Put an outcome into words."""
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
