"""Searches that plan as they go, beside bisection and doubling. For docs/internals/savings.md.

python benchmarks/unplanned.py [learned] [open] [readings] [planning] [sleeps]
"""

import math
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simulation import Trial, bisection, doubling, play, print_table, setting

from guesscost import find_threshold

TIMES = {
    "all equal": lambda x, passed: 1,
    "x": lambda x, passed: x,
    "x²": lambda x, passed: x * x,
    "pass 1, fail 2": lambda x, passed: 1 if passed else 2,
    "pass 1, fail 10": lambda x, passed: 1 if passed else 10,
    "pass 10, fail 0.2": lambda x, passed: 10 if passed else 0.2,
}
CURVES = {
    "3x + 20": lambda x: 3 * x + 20,
    "x²": lambda x: x * x,
    "x log x": lambda x: x * math.log(x + 1),
    "a queue, 1 / (4200 - x)": lambda x: 1 / (4200 - x),
    "exp(x / 500)": lambda x: math.exp(x / 500),
}


def mean_cost(setup, seconds, boundaries, noise, warm_up=1):
    """Noise and the warm-up mislead the search, but are charged to neither side."""
    rng, total = random.Random(1), 0
    for boundary in boundaries:
        factors = [warm_up]

        def probe(x, boundary=boundary, factors=factors):
            true = seconds(x, x < boundary)
            error = rng.lognormvariate(0, noise) * (factors.pop() if factors else 1)
            return Trial(x < boundary, true, true * error)

        result, cost = play(setup, probe)
        assert (result.passed or 0) == boundary - 1
        total += cost
    return total


def learned():
    setup, boundaries = setting(1000, {"cost": "auto"}), range(2, 1002, 3)

    def row(name, seconds):
        theirs = sum(bisection(seconds, boundary, 1, 1000) for boundary in boundaries)
        ways = [(0.1, 1), (0.3, 1), (0.3, 10)]
        return [name, *(mean_cost(setup, seconds, boundaries, *way) / theirs for way in ways)]

    headings = ["Times", "10% noise", "30% noise", "30%, and a first probe ten times too slow"]
    print_table(headings, (row(*each) for each in TIMES.items()))


def open_range():
    setup, boundaries = setting("1..", {}), [round(16 * 1024 ** (k / 150)) for k in range(150)]

    def row(name, seconds):
        theirs = sum(doubling(seconds, boundary) for boundary in boundaries)
        return [name, mean_cost(setup, seconds, boundaries, 0.1) / theirs]

    print_table(["Times", "Against doubling"], (row(*each) for each in TIMES.items()))


def readings():
    def row(name, curve):
        ours = theirs = 0
        for boundary in range(2, 4097, 7):
            ours += len(find_threshold(curve, 4096, cost=1, below=curve(boundary - 0.5)).probes)
            theirs += bisection(TIMES["all equal"], boundary, 1, 4096)
        return [name, ours / theirs]

    print_table(["Reading", "Probes against bisection"], (row(*each) for each in CURVES.items()))


def planning():
    def row(*options):
        with tempfile.TemporaryDirectory() as folder:
            stamps = Path(folder, "stamps")
            script = f"date +%s.%N >> {stamps}; [ ${{#GUESSCOST_VALUE}} -lt 7 ]"
            command = ["guesscost", "run", *options, "--journal", f"{folder}/j", "--", "sh", "-c"]
            began = time.time()
            subprocess.run(
                [sys.executable, "-m", *command, script], capture_output=True, check=True
            )
            times = [float(line) for line in stamps.read_text().split()]
        each = (times[-1] - times[0]) / (len(times) - 1)
        return [f"`{' '.join(options)}`", f"{times[0] - began:.2f} s", f"{1000 * each:.0f} ms"]

    cases = [["1.."], ["1..1e9"], ["1..1e100", "--cost", "sqrt(x)", "--prior", "log"]]
    print_table(["Search", "To the first probe", "Between probes"], (row(*each) for each in cases))


def sleeps():
    def row(name, unit):
        ours = theirs = 0
        for boundary in range(21, 1001, 40):

            def sleep(x, passed):
                began = time.perf_counter()
                time.sleep(TIMES[name](x, passed) * unit)
                return time.perf_counter() - began

            def probe(x, boundary=boundary):
                sleep(x, x < boundary)
                return x < boundary

            ours += find_threshold(probe, 1000, cost="auto", confirm=0).spent
            theirs += bisection(sleep, boundary, 1, 1000)
        return [name, ours / theirs]

    cases = [("all equal", 0.02), ("pass 1, fail 10", 0.01), ("pass 10, fail 0.2", 0.01)]
    print_table(["Real sleeps", "Against bisection"], (row(*each) for each in cases))


if __name__ == "__main__":
    parts = {"learned": learned, "open": open_range, "readings": readings}
    parts |= {"planning": planning, "sleeps": sleeps}
    for name in sys.argv[1:] or parts:
        parts[name]()
