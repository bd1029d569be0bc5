"""Play a real searcher against made-up probes, on a clock that does not wait."""

import heapq
from itertools import count
from typing import NamedTuple

from guesscost.inputs.options import Source, threshold_answers
from guesscost.running.events import Ended, Started
from guesscost.running.policies.choice import policy_for
from guesscost.running.settings import Wishes
from guesscost.running.setup import set_up


class Trial(NamedTuple):
    passed: bool
    seconds: float
    seen: float | None = None  # The time that the searcher is told, if not the true one.
    reading: float | None = None


def setting(values, costs, **wishes):
    return set_up(threshold_answers("low"), Source(values), costs, None, Wishes(**wishes))


def play(setup, probe, jobs=1, searcher=None):
    """The result, and the time that went by. `probe` takes a value and gives a Trial."""
    searcher, values = searcher or policy_for(setup), setup.statement.values
    now, running, order = 0.0, [], count()
    while True:
        while len(running) < jobs:
            wanted = searcher.next_probes({at: now - began for _, _, at, began, _ in running})
            for at in wanted[: jobs - len(running)]:
                searcher.tell(Started(at))
                trial = probe(values[at])
                heapq.heappush(running, (now + trial.seconds, next(order), at, now, trial))
            if not wanted:
                break
        if not running:
            return searcher.result(), now
        now = running[0][0]
        while running and running[0][0] == now:
            _, _, at, _, trial = heapq.heappop(running)
            outcome = "pass" if trial.passed else "fail"
            searcher.tell(Ended(at, outcome, trial.seen or trial.seconds, "", trial.reading))
        for entry in [entry for entry in running if searcher.is_unneeded(entry[2])]:
            running.remove(entry)
            searcher.tell(Ended(entry[2], "cancelled", now - entry[3]))
        heapq.heapify(running)


def bisection(seconds, boundary, low, high):
    """The cost of bisecting low..high, where `boundary` is the first value that fails."""
    cost = 0
    while low <= high:
        x = (low + high) // 2
        cost += seconds(x, x < boundary)
        low, high = (x + 1, high) if x < boundary else (low, x - 1)
    return cost


def doubling(seconds, boundary):
    """1, 2, 4, ... until one fails, then bisection."""
    cost, x = 0, 1
    while x < boundary:
        cost, x = cost + seconds(x, True), 2 * x
    return cost + seconds(x, False) + bisection(seconds, boundary, x // 2 + 1, x - 1)


def print_table(headings, rows):
    print("\n| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    for row in rows:
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
