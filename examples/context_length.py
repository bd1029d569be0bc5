"""Plan a search for the longest context that works, from a few timed lengths.

    python examples/context_length.py [TIMES.csv]

The file has two columns, length and seconds. Without one, a toy model is timed here.
"""

import sys
import time

import guesscost


def seconds_to_prefill(length):
    """Each token looks at all before it, so the time grows with the square."""
    began = time.perf_counter()
    for token in range(length):
        sum(range(token))
    return round(time.perf_counter() - began, 6)


lengths = range(1024, 8192 + 1, 64)
if len(sys.argv) > 1:
    problem = guesscost.Threshold(lengths, costs=sys.argv[1], prior="log")
else:
    measured = {length: seconds_to_prefill(length) for length in (1024, 2048, 4096, 8192)}
    problem = guesscost.Threshold(lengths, cost=guesscost.Points(measured), prior="log")

plan = guesscost.solve(problem)
for name, each in ("plan", plan), ("bisection", plan.bisect):
    mean, worst = float(each.mean_cost), float(each.worst_cost)
    print(f"{name}: start at {each.first_guess}; {mean:.3f} s on average, {worst:.3f} s at most")
