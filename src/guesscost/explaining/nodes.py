"""A plan written out as a tree, whole or cut at a depth."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from guesscost.core import progress
from guesscost.core.amounts import Amount
from guesscost.core.problem import Side
from guesscost.explaining.summary import Headline, headline_of
from guesscost.solvers.planning import Solved


class Node(NamedTuple):
    """A guess, or a branch that was `cut`, which has no guess and no children."""

    guess: Any
    lower: int | None  # The index of the next node below the guess, or None if nothing is left.
    higher: int | None
    low: Any  # The values still in question, ends included.
    high: Any
    paid: Amount  # The sum paid on the way here.
    dearest: bool  # Whether it is on the most expensive path.
    cut: bool
    worst_cost: Amount | None  # For a cut branch, the most that it adds to `paid`.


class Ending(NamedTuple):
    outcome: int
    words: str
    paid: Amount


class Arrow(NamedTuple):
    """An answer, and where it leads: to a box, by its index, or to the end of the search."""

    side: Side
    answer: str
    target: int | Ending
    dearest: bool


class Box(NamedTuple):
    """A node for showing. A hit that costs nothing has no arrow."""

    lo: int
    hi: int
    at: int | None  # None if the branch is cut.
    level: int
    text: str  # The guess, or the range of a cut branch.
    paid: Amount
    worst_cost: Amount | None
    dearest: bool
    arrows: list[Arrow]


class Diagram(NamedTuple):
    headline: Headline
    boxes: list[Box]  # Level by level, so the root is first.


class _Branch(NamedTuple):
    """A node by index and in whole units."""

    lo: int
    hi: int
    at: int | None
    paid: int
    level: int
    children: dict[Side, int]


def most_nodes(count: int, depth: int | None) -> int:
    if depth is None or depth >= count.bit_length():
        return count
    return min(count, (2 << depth) - 1)


class Outline:
    """Walks the plan once, for whichever records are then asked for."""

    def __init__(self, solved: Solved, depth: int | None) -> None:
        self.solved, self.depth = solved, depth
        self._statement, self._solution = solved.statement, solved.solution

    def nodes(self) -> list[Node]:
        values, dearest = self._statement.values, self._dearest_path
        return [
            Node(
                None if branch.at is None else values[branch.at],
                branch.children.get("lower"),
                branch.children.get("higher"),
                values[branch.lo],
                values[branch.hi - 1],
                self._statement.money(branch.paid),
                dearest=index in dearest,
                cut=branch.at is None,
                worst_cost=self._worst_if_cut(branch),
            )
            for index, branch in enumerate(self._branches)
        ]

    def diagram(self) -> Diagram:
        values, dearest = self._statement.values, self._dearest_path
        boxes = [
            Box(
                branch.lo,
                branch.hi,
                branch.at,
                branch.level,
                values.span(branch.lo, branch.hi) if branch.at is None else values.text(branch.at),
                self._statement.money(branch.paid),
                self._worst_if_cut(branch),
                dearest=index in dearest,
                arrows=list(self._arrows(branch, dearest.get(index))),
            )
            for index, branch in enumerate(self._branches)
        ]
        return Diagram(headline_of(self.solved), boxes)

    def _worst_if_cut(self, branch: _Branch) -> Amount | None:
        if branch.at is not None:
            return None
        return self._statement.money(self._solution.worst_over(branch.lo, branch.hi, branch.paid))

    def _arrows(self, branch: _Branch, dearest: Side | None) -> Iterator[Arrow]:
        if branch.at is None:
            return
        statement, problem = self._statement, self._statement.problem
        for side, (outcome, _) in problem.sides(branch.at, branch.lo, branch.hi).items():
            price = problem.price(branch.at, side)
            if side == "hit" and price == 0:
                continue
            target: int | Ending
            if side in branch.children:
                target = branch.children[side]
            else:
                paid = statement.money(branch.paid + price)
                target = Ending(outcome, statement.describe(outcome), paid)
            yield Arrow(side, statement.word(side), target, dearest=side == dearest)

    @cached_property
    def _branches(self) -> list[_Branch]:
        problem, strategy = self._solution.problem, self._solution.strategy
        most = most_nodes(problem.count, self.depth)
        branches: list[_Branch] = []
        pending = deque([(0, problem.count, 0, 0)])
        with progress.task("Building the tree") as report:
            while pending:
                lo, hi, paid, level = pending.popleft()
                at = None if level == self.depth else strategy.guess(lo, hi, paid)
                branch = _Branch(lo, hi, at, paid, level, {})
                branches.append(branch)
                if at is None or hi - lo == 1:
                    continue
                report(len(branches) / most)
                for side, (low, high) in problem.sides(at, lo, hi).items():
                    if low < high:
                        branch.children[side] = len(branches) + len(pending)
                        pending.append((low, high, paid + problem.price(at, side), level + 1))
        return branches

    @cached_property
    def _dearest_path(self) -> dict[int, Side | None]:
        """Its nodes by index, each with the answer given there, or None where it is cut."""
        path: dict[int, Side | None] = {}
        index: int | None = 0
        while index is not None:
            branch = self._branches[index]
            if branch.at is None:
                path[index] = None
                break
            side = self._solution.side_on_dearest_path(branch.at, branch.lo, branch.hi)
            path[index] = side
            index = branch.children.get(side)
        return path
