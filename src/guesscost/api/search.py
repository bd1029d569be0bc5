"""One search in progress: ask, tell, skip and undo. No input or output happens here."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from guesscost.api.problems import Problem
from guesscost.core.amounts import Amount
from guesscost.core.strategy import Strategy
from guesscost.errors import InputError, quoted

_OTHER_WORDS = {"too low": "higher", "too high": "lower", "True": "pass", "False": "fail"}


class Step(NamedTuple):
    """A guess, its answer and what it cost."""

    guess: Any
    answer: str
    cost: Amount


class Move(NamedTuple):
    """A step by index, with the range and the sum paid after it."""

    at: int
    answer: str
    lo: int
    hi: int
    paid: int


class Search:
    """Made by `Plan.start`. Read `guess`, try it, `tell` the answer, and go on until `done`.

    >>> import guesscost
    >>> search = guesscost.solve(guesscost.Game(10)).start()
    >>> while not search.done:
    ...     search.tell("hit" if search.guess == 6 else "higher" if search.guess < 6 else "lower")
    >>> [step.guess for step in search.steps], search.spent
    ([7, 3, 5, 6], 15)
    """

    def __init__(self, problem: Problem, strategy: Strategy) -> None:
        self._problem, self._strategy, self._values = problem, strategy, problem._statement.values
        self._moves = [Move(-1, "", 0, self._values.count, 0)]
        self._skips: list[int] = []
        self._planned: tuple[int | None] | None = None

    @property
    def guess(self) -> Any:
        """The value to try next, or None when nothing is left to try."""
        return self._value(self._next)

    @property
    def done(self) -> bool:
        return self._next is None

    @property
    def spent(self) -> Amount:
        return self._problem._statement.money(self._now.paid)

    @property
    def remaining(self) -> tuple[Any, Any] | None:
        """The lowest and highest value still in question, or None."""
        lo, hi = self._range
        return (self._values[lo], self._values[hi - 1]) if lo < hi else None

    @property
    def steps(self) -> list[Step]:
        return [Step(self._values[move.at], move.answer, cost) for move, cost in self._priced()]

    @property
    def passed(self) -> Any:
        """The value nearest the boundary that was tested and passed, or None."""
        return self._value(self._nearest("pass"))

    @property
    def failed(self) -> Any:
        """The value nearest the boundary that was tested and failed, or None."""
        return self._value(self._nearest("fail"))

    def tell(self, answer: str | bool, guess: Any = None) -> None:
        """Give the answer to the planned guess, or to a `guess` of your own.

        In the game it is "higher", "lower" or "hit". In a threshold search it is "pass" (or True),
        "fail" (or False), or "skip" for a value that cannot be tested, which costs the dearer of
        the two. An answer that contradicts earlier ones is refused and changes nothing.
        """
        index = self._next if guess is None else self._values.index(guess)
        if index is None:
            raise InputError("the search is over; call undo() or start a new one")
        self._tell(index, _OTHER_WORDS.get(str(answer), str(answer)))

    def undo(self) -> None:
        """Take back the last answer and its cost."""
        if len(self._moves) == 1:
            raise InputError("there is nothing to undo")
        if self._moves.pop().answer == "skip":
            self._skips.pop()
        self._planned = None

    @property
    def _now(self) -> Move:
        return self._moves[-1]

    @property
    def _range(self) -> tuple[int, int]:
        return self._now.lo, self._now.hi

    @property
    def _next(self) -> int | None:
        if self._planned is None:
            lo, hi = self._range
            if skipped := self._skipped():
                from guesscost.core.skipping import around_skips

                index = around_skips(
                    self._problem._statement.problem,
                    self._strategy,
                    lo,
                    hi,
                    skipped,
                    self._now.paid,
                )
            else:
                index = self._strategy.guess(lo, hi, self._now.paid) if lo < hi else None
            self._planned = (index,)
        return self._planned[0]

    def _skipped(self) -> list[int]:
        """The skipped indexes that still matter."""
        lo, hi = self._range
        return sorted({index for index in self._skips if lo <= index < hi})

    def _value(self, index: int | None) -> Any:
        return None if index is None else self._values[index]

    def _nearest(self, answer: str) -> int | None:
        side = self._problem._statement.answers.get(answer)
        index = self._now.lo - 1 if side == "higher" else self._now.hi
        return index if side and 0 <= index < self._values.count else None

    def _priced(self) -> Iterator[tuple[Move, Amount]]:
        for before, move in zip(self._moves, self._moves[1:], strict=False):
            yield move, self._problem._statement.money(move.paid - before.paid)

    def _price(self, index: int, answer: str) -> int:
        prices = self._problem._statement.problem.prices
        if answer == "skip":
            return max(prices.lower[index], prices.higher[index])
        return prices.on(self._problem._statement.answers[answer])[index]

    def _after(self, index: int, answer: str) -> tuple[int, int] | None:
        """The range that an answer leaves, or None if it contradicts the earlier ones."""
        lo, hi = self._range
        match self._problem._statement.answers.get(answer):
            case "lower":
                hi = min(hi, index)
            case "higher":
                lo = max(lo, index + 1)
            case "hit":
                return (index, index) if lo <= index < hi else None
        return (lo, hi) if lo < hi + self._problem._statement.problem.threshold else None

    def _tell(self, index: int, answer: str) -> None:
        words = [
            *self._problem._statement.answers,
            *["skip"] * self._problem._statement.problem.threshold,
        ]
        if answer not in words:
            raise InputError(f"{quoted(answer)} is no answer; give one of {', '.join(words)}")
        after = self._after(index, answer)
        if after is None:
            raise InputError(
                f"'{answer}' for {self._values.text(index)} {self._objection(index, answer)}; "
                "answer again, or undo"
            )
        self._moves.append(Move(index, answer, *after, self._now.paid + self._price(index, answer)))
        self._skips += [index] * (answer == "skip")
        self._planned = None

    def _objection(self, index: int, answer: str) -> str:
        side = self._problem._statement.answers[answer]
        from_below = side == "lower" or (side == "hit" and index < self._now.lo)
        bound = self._now.lo - 1 if from_below else self._now.hi
        for move in self._moves[:0:-1]:
            if move.answer == "hit" or (move.at == bound and move.answer != "skip"):
                return f"contradicts '{move.answer}' for {self._values.text(move.at)}"
        return f"points outside {self._values}"
