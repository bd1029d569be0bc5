"""A tree of guesses as a chain: each guess is followed by the next one if it gets the cheap answer.

The costly answer leads to the values that the guess has stepped over, which are a chain of their
own. Equal parts are shared, so a chain of any length is small.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

# The depths of the trees to choose from: all up to 32, and then 16 for each doubling.
DEPTHS = [*range(32), *(depth << power for power in range(1, 14) for depth in range(16, 32))]


class Chain:
    """Either one guess, just past the values of `inner`; or a `first` chain and then a `second`.

    `cheap` and `costly` count those answers over all outcomes of a threshold search.
    """

    __slots__ = ("cheap", "costly", "depth", "first", "inner", "second", "size", "steps")

    def __init__(self) -> None:
        """Make an empty chain."""
        self.size = self.steps = self.depth = self.cheap = self.costly = 0
        self.inner: Chain | None = None
        self.first = self.second = self

    @classmethod
    def stride(cls, inner: "Chain") -> "Chain":
        chain = cls()
        chain.inner, chain.size, chain.steps = inner, inner.size + 1, 1
        chain.depth, chain.cheap = inner.depth + 1, inner.cheap + 1
        chain.costly = inner.costly + inner.size + 1
        return chain

    def then(self, second: "Chain") -> "Chain":
        if not (self.size and second.size):
            return self if self.size else second
        chain = Chain()
        chain.first, chain.second = self, second
        chain.size, chain.steps = self.size + second.size, self.steps + second.steps
        chain.depth = max(self.depth, self.steps + second.depth)
        chain.cheap = self.cheap + self.steps * second.size + second.cheap
        chain.costly = self.costly + second.costly
        return chain


EMPTY = Chain()


def in_turn(chains: Sequence[Chain]) -> Chain:
    """Join chains, in such a way that any guess is quick to find."""
    if len(chains) <= 2:
        return reduce(Chain.then, chains, EMPTY)
    return in_turn(chains[: len(chains) // 2]).then(in_turn(chains[len(chains) // 2 :]))


class Row(NamedTuple):
    """Trees of rising size. No path through tree i costs more than `budgets[i]` at some prices."""

    trees: list[Chain]
    sizes: list[int]
    budgets: Sequence[int]


class Trees:
    """The trees for the values within a stride, up to `most` values and `deepest` guesses."""

    def __init__(self, most: int, deepest: int) -> None:
        self._most, self._depths = most, DEPTHS[: bisect_left(DEPTHS, deepest)]
        self.strides, self.by_eggs = cache(self._strides), cache(self._by_eggs)
        self.by_prices = cache(self._by_prices)

    def _strides(self, inner: Chain, count: int) -> Chain:
        """Return so many equal strides, one after another."""
        if count <= 1:
            return Chain.stride(inner) if count else EMPTY
        return self.strides(inner, count // 2).then(self.strides(inner, count - count // 2))

    def _by_eggs(self, eggs: int) -> Row:
        """Return the widest trees with at most so many costly answers. Their budgets are depths.

        That is the puzzle of the eggs and the tower. It suits prices that differ hugely.
        """
        inner = self.by_eggs(eggs - 1).trees if eggs > 1 else [EMPTY] * len(self._depths)
        trees = [EMPTY]
        for (depth, deeper), each in zip(pairwise(self._depths), inner, strict=False):
            if (tree := self.strides(each, deeper - depth).then(trees[-1])).size >= self._most:
                break
            trees.append(tree)
        return Row(trees, [each.size for each in trees], self._depths[: len(trees)])

    def _by_prices(self, cheap: int, costly: int, count: int) -> Row:
        """Return the widest trees by budget, if `count` cheap answers and one costly one cost this.

        The budgets leave out the answer to the last guess, which in the game is a hit.
        """
        # Several strides in a row must each be within the budget of the last of them.
        last = costly + cheap * (count > 1)
        trees: list[Chain] = []
        while not trees or trees[-1].size < self._most:
            inner, rest = (
                trees[-price] if price <= len(trees) else EMPTY for price in (last, cheap)
            )
            trees.append(self.strides(inner, count if trees else 1).then(rest))
        return Row(trees[:-1], [each.size for each in trees[:-1]], range(len(trees) - 1))
