"""What is searched and what it costs, in the terms that every solver shares.

A value is an index, a range is the indexes lo <= i < hi, and a price is a whole number. An answer
is named by the side on which the search goes on.
"""

from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from guesscost.core.series import Series

Side: TypeAlias = Literal["lower", "higher", "hit"]
Objective: TypeAlias = Literal["worst", "mean"]


class Prices(NamedTuple):
    """The price of each guess, by its answer."""

    lower: Series
    higher: Series
    hit: Series

    def on(self, side: Side) -> Series:
        series: Series = getattr(self, side)
        return series

    @property
    def rounded(self) -> bool:
        return any(series.rounded for series in self)


class Problem:
    """A game, or a threshold search.

    Outcome i of a game is that the secret is value i. Outcome i of a threshold search is that the
    boundary lies just below value i. So it has one outcome more than it has values, and no hits.
    `weights` has one item for each outcome, or is None if all are equally likely.
    """

    def __init__(self, prices: Prices, weights: Series | None, threshold: bool) -> None:
        self.count = prices.lower.count
        self.prices, self.weights, self.threshold = prices, weights, threshold

    @property
    def rounded(self) -> bool:
        """Whether a price or a weight had to be rounded to become whole."""
        return self.prices.rounded or (self.weights is not None and self.weights.rounded)

    @property
    def straight(self) -> bool:
        """Whether the prices of each answer lie on a line."""
        return all(series.line for series in self.prices)

    def price(self, guess: int, side: Side) -> int:
        return self.prices.on(side)[guess]

    def outcomes(self, lo: int, hi: int) -> int:
        """How many outcomes a range has. The first of them is outcome lo."""
        return hi - lo + 1 if self.threshold else hi - lo

    def weight(self, lo: int, hi: int) -> int:
        """The weight of all the outcomes of a range."""
        outcomes = self.outcomes(lo, hi)
        if not self.weights:
            return outcomes
        return self.weights.sum_below(lo + outcomes) - self.weights.sum_below(lo)

    def sides(self, guess: int, lo: int, hi: int) -> dict[Side, tuple[int, int]]:
        """The answers that a guess within the range can get, and the range that each leaves.

        An empty range ends the search, and its lo is the outcome.
        """
        if self.threshold:
            return {"lower": (lo, guess), "higher": (guess + 1, hi)}
        sides: dict[Side, tuple[int, int]] = {}
        if lo < guess:
            sides["lower"] = (lo, guess)
        if guess + 1 < hi:
            sides["higher"] = (guess + 1, hi)
        sides["hit"] = (guess, guess)
        return sides

    def side_of(self, outcome: int, guess: int) -> Side:
        """The true answer to a guess."""
        if outcome == guess and not self.threshold:
            return "hit"
        return "lower" if outcome <= guess else "higher"

    @cached_property
    def as_game(self) -> Prices:
        """The prices of a game with the same worst case on every range.

        A threshold search is a game whose hit costs the costlier answer: each probe is paid at that
        price on some outcome, and nothing else is paid once a side is empty.
        """
        if not self.threshold:
            return self.prices
        lower, higher, _ = self.prices
        if lower.same_as(higher) or (lower.constant and higher.constant):
            return Prices(lower, higher, hit=lower if lower[0] >= higher[0] else higher)
        return Prices(lower, higher, hit=Series.listed(list(map(max, lower.items, higher.items))))
