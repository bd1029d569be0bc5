"""The ledger against a plain list of the outcomes that are still possible."""

import random

from oracle import random_case

from guesscost.api.problems import statement_of
from guesscost.core.ledger import Ledger


def fits(outcome, index, answer, threshold):
    if answer == "lower":
        return outcome <= index if threshold else outcome < index
    return {"higher": outcome > index, "hit": outcome == index, "skip": True}[answer]


def state(ledger):
    answers = {index: list(each) for index, each in ledger.answers.items()}
    lo, hi = ledger.lo, ledger.hi
    stretch = ledger.skips.within(lo, hi) and ledger.skips.likeliest_stretch(lo, hi)
    return lo, hi, ledger.paid, answers, list(ledger.conflicts), stretch


def test_moves_narrow_the_outcomes_and_undo_restores_them():
    for seed in range(200):
        rng, problem = random.Random(seed), statement_of(random_case(seed).problem()).problem
        ledger, before = Ledger(problem), []
        possible = list(range(problem.outcomes(0, problem.count)))
        for _ in range(8):
            index = rng.randrange(problem.count)
            answer = rng.choice(["lower", "higher", "skip" if problem.threshold else "hit"])
            left = [each for each in possible if fits(each, index, answer, problem.threshold)]
            assert (ledger.narrowed(index, answer) is None) == (not left)
            before.append(state(ledger))
            ledger.record(index, answer)
            if answer == "hit" and left:
                break
            possible = left or possible
            assert (ledger.lo, problem.outcomes(ledger.lo, ledger.hi)) == (
                possible[0],
                len(possible),
            )
            if problem.threshold:
                assert (ledger.moves[-1].contradicts is None) == bool(left)
        while before:
            ledger.undo()
            assert state(ledger) == before.pop()
