"""A plan written out as a tree, whole or cut at a depth."""

import os
from collections import deque
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from guesscost.api.plan import Plan, require_plan
from guesscost.core import progress
from guesscost.core.amounts import Amount
from guesscost.core.problem import Side
from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, LimitError, quoted
from guesscost.inputs.text import FilePath

MOST_NODES = {"json": MOST_LISTED, "dot": 100_000} | dict.fromkeys(
    ("txt", "svg", "png", "pdf"), 5000
)
MOST_NODES_OF_HUGE = 2**15  # Past a million values, each node is a solve of its own.


class Node(NamedTuple):
    """A guess, or a branch that was `cut`, which has no guess and no children."""

    guess: Any
    lower: int | None  # The index of the next node below the guess, or None if nothing is left.
    higher: int | None
    low: Any  # The values still in question, ends included.
    high: Any
    paid: Amount  # The sum paid on the way here.
    dearest: bool  # Whether it is on the dearest path.
    cut: bool
    worst_cost: Amount | None  # For a cut branch, the most that it adds to `paid`.


class Branch(NamedTuple):
    """A node by index and in whole units."""

    lo: int
    hi: int
    at: int | None
    paid: int
    level: int
    children: dict[Side, int]


class Tree:
    """Made by `tree`. `nodes` is flat with the root first, and `str` gives it as text."""

    def __init__(self, plan: Plan, depth: int | None) -> None:
        self._plan, self._depth = plan, depth

    @cached_property
    def nodes(self) -> list[Node]:
        self._require_room("json")
        values, money, dearest = self._plan._values, self._plan._money, self._dearest[0]
        return [
            Node(
                None if at is None else values[at],
                children.get("lower"),
                children.get("higher"),
                values[lo],
                values[hi - 1],
                money(paid),
                index in dearest,
                at is None,
                money(self._plan._worst(lo, hi, paid)) if at is None else None,
            )
            for index, (lo, hi, at, paid, _, children) in enumerate(self._branches)
        ]

    def save(self, path: FilePath) -> None:
        """Write a .txt, .json, .dot, .svg, .png or .pdf file. A failure leaves the old file."""
        from guesscost.render.files import replacing

        kind = kind_of(path)
        self._require_room(kind)
        with replacing(path) as file:
            if kind in ("txt", "json", "dot"):
                file.write(self._text(kind).encode() + b"\n")
            else:
                from guesscost.render.picture import write_picture

                write_picture(self, file, kind)

    def __str__(self) -> str:
        return self._text("txt")

    def __repr__(self) -> str:
        return f"<Tree of {self._plan!r}>"

    def _text(self, kind: str) -> str:
        from guesscost.render import documents, dot, text

        self._require_room(kind)
        if kind == "json":
            nodes = [node._asdict() for node in self.nodes]
            return documents.to_json(documents.summary(self._plan) | {"nodes": nodes})
        return "\n".join(dot.tree_lines(self) if kind == "dot" else text.tree_lines(self))

    def _require_room(self, kind: str) -> None:
        require_room(self._plan._values.count, self._depth, kind)

    @cached_property
    def _branches(self) -> list[Branch]:
        problem, strategy = self._plan._problem, self._plan._strategy
        most = _most_nodes(problem._statement.values.count, self._depth)
        branches: list[Branch] = []
        pending = deque([(0, problem._statement.values.count, 0, 0)])
        with progress.task("Building the tree") as report:
            while pending:
                lo, hi, paid, level = pending.popleft()
                at = None if level == self._depth else strategy.guess(lo, hi, paid)
                branches.append(branch := Branch(lo, hi, at, paid, level, {}))
                if at is not None and hi - lo > 1:
                    report(len(branches) / most)
                    for side, (low, high) in problem._statement.problem.sides(at, lo, hi).items():
                        if low < high:
                            branch.children[side] = len(branches) + len(pending)
                            price = problem._statement.problem.price(at, side)
                            pending.append((low, high, paid + price, level + 1))
        return branches

    def _endings(self, branch: Branch) -> dict[Side, tuple[int, int]]:
        """The answers that end the search at a node, each with its outcome and total."""
        problem = self._plan._problem
        if branch.at is None:
            return {}
        return {
            side: (lo, branch.paid + problem._statement.problem.price(branch.at, side))
            for side, (lo, hi) in problem._statement.problem.sides(
                branch.at, branch.lo, branch.hi
            ).items()
            if lo == hi
        }

    @cached_property
    def _dearest(self) -> tuple[set[int], int | None]:
        """The nodes on the dearest path, and its outcome unless it is cut."""
        plan, branches, path = self._plan, self._branches, [0]
        outcome = plan._dearest_outcome()
        while (branch := branches[path[-1]]).at is not None:
            side = plan._side_toward(outcome, branch.at, branch.lo, branch.hi)
            if side not in branch.children:
                return set(path), self._endings(branch)[side][0]
            path.append(branch.children[side])
        return set(path), None


def tree(plan: Plan, depth: int | None = None) -> Tree:
    """The plan's tree, or its first `depth` levels of guesses.

    >>> import guesscost
    >>> [node[:3] for node in tree(guesscost.solve(guesscost.Game(3))).nodes]
    [(2, 1, 2), (1, None, None), (3, None, None)]
    """
    require_plan(plan)
    if depth is not None and (not isinstance(depth, int) or depth < 1):
        raise InputError(f"{quoted(depth)} is no depth; give a whole number of at least 1")
    return Tree(plan, depth)


def kind_of(path: FilePath) -> str:
    kind = Path(path).suffix.lower().removeprefix(".").replace("gv", "dot")
    if kind not in MOST_NODES:
        kinds = ", ".join(f".{each}" for each in MOST_NODES)
        raise InputError(f"{quoted(os.fspath(path))} names no format; end it in one of {kinds}")
    return kind


def require_room(count: int, depth: int | None, kind: str) -> None:
    most = MOST_NODES[kind] if count <= MOST_LISTED else min(MOST_NODES[kind], MOST_NODES_OF_HUGE)
    if _most_nodes(count, depth) > most:
        fits = (most + 1).bit_length() - 2
        raise LimitError(f"the tree may pass the limit of {most} nodes; use --depth {fits} or less")


def _most_nodes(count: int, depth: int | None) -> int:
    return count if depth is None or depth >= count.bit_length() else min(count, (2 << depth) - 1)
