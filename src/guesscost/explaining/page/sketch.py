"""The part of a large search that fits a page: the widest branches, and some secrets."""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

from guesscost.core import progress
from guesscost.core.ledger import Ledger
from guesscost.core.solution import Solution
from guesscost.errors import LimitError
from guesscost.explaining.paths import Turn, turn_of
from guesscost.inputs.statement import Statement
from guesscost.solvers.planning import Solved

MOST_BRANCHES, MOST_MOVES = 255, 3000
MOST_TURNS = 10_000  # Of all the plan's games together.
SAMPLES = {10**6: 60, 10**30: 30}  # By the most values. Past those, a game takes seconds.
FEWEST_SAMPLES, FEWEST_BRANCHES = 3, 3
MOST_WORK = 5 * 10**7  # For the games, and again for the branches.


class Branch(NamedTuple):
    place: float  # From 0 at the low end to 1 at the high one.
    parent: int | None
    text: str


class SamplePath(NamedTuple):
    branches: list[int]
    turns: list[Turn]
    units: int  # What it pays.


class Sample(NamedTuple):
    place: float
    words: str
    walks: list[SamplePath]  # The plan's, and bisection's.


class Sketch(NamedTuple):
    ends: list[str]
    trees: list[list[Branch]]  # The plan's, and bisection's.
    samples: list[Sample]
    dearest: int  # The sample that costs the plan most.
    guarantee: int  # The plan's worst case, in units.


def sketch_of(solved: Solved, depth: int | None) -> Sketch:
    statement, solution = solved.statement, solved.solution
    count, both = statement.problem.count, [solution, solution.bisection]
    outcomes = statement.problem.outcomes(0, count)
    many = next((each for most, each in SAMPLES.items() if count <= most), FEWEST_SAMPLES)
    wanted: list[int | None] = [outcomes * (2 * step + 1) // (2 * many) for step in range(many)]
    if solution.first_guess > count // 2:  # Games are shortest on the side of the first guess.
        wanted.reverse()
    if count <= max(SAMPLES):
        wanted.insert(0, None)  # The dearest.
    with progress.task("Playing") as report:
        games = _short_games(solution, wanted, report)
        games = games or _short_games(solution, [0, outcomes - 1], report)  # It scans from one end.
        if not games:
            raise LimitError(f"the games pass {MOST_MOVES} guesses; narrow the range")
        trees = [_widest_branches(statement, each, depth) for each in both]
        samples = []
        for game in games:
            pairs = zip((game, solution.bisection.played(game.lo)), trees, strict=True)
            walks = [_walk(statement, ledger, list(tree)) for ledger, tree in pairs]
            samples.append(Sample(game.lo / outcomes, statement.describe(game.lo), walks))
    return Sketch(
        [statement.values.text(0), statement.values.text(count - 1)],
        [list(tree.values()) for tree in trees],
        samples,
        max(range(len(games)), key=lambda place: (games[place].paid, place)),
        solution.worst,
    )


def _short_games(
    solution: Solution, outcomes: Sequence[int | None], report: Callable[[float], None]
) -> list[Ledger]:
    """In order of outcome, and without those that would take long to play, or fill the page."""
    games: dict[int, Ledger] = {}
    enough = solution.strategy.work + MOST_WORK
    for done, outcome in enumerate(outcomes):
        report(done / len(outcomes))
        ledger = Ledger(solution.problem)
        while len(ledger.moves) < MOST_MOVES and solution.move(ledger, outcome):
            if games and solution.strategy.work > enough:
                break
        if ledger.lo == ledger.hi:
            games[ledger.lo] = ledger
    while sum(len(game.moves) for game in games.values()) > MOST_TURNS:
        del games[max(games, key=lambda outcome: len(games[outcome].moves))]
    return [games[outcome] for outcome in sorted(games)]


def _widest_branches(
    statement: Statement, solution: Solution, depth: int | None
) -> dict[int, Branch]:
    """By the index of the guess."""
    problem = statement.problem
    branches: dict[int, Branch] = {}
    pending: list[tuple[int, int, int, int, int | None]] = [(-problem.count, 0, 0, 1, None)]
    enough = solution.strategy.work + MOST_WORK
    while pending and len(branches) < MOST_BRANCHES:
        if len(branches) >= FEWEST_BRANCHES and solution.strategy.work > enough:
            break
        negative_size, lo, paid, level, parent = heapq.heappop(pending)
        hi = lo - negative_size
        x = solution.strategy.guess(lo, hi, paid)
        for side, (low, high) in problem.sides(x, lo, hi).items():
            if low < high and level != depth:
                after = paid + problem.price(x, side)
                heapq.heappush(pending, (low - high, low, after, level + 1, len(branches)))
        branches[x] = Branch(x / problem.count, parent, statement.values.text(x))
    return branches


def _walk(statement: Statement, ledger: Ledger, drawn: list[int]) -> SamplePath:
    return SamplePath(
        [place for place, guess in enumerate(drawn) if guess in ledger.answers],
        [turn_of(statement, move) for move in ledger.moves],
        ledger.paid,
    )
