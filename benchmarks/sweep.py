"""Look for cliffs: run each command over shapes of cost and sizes, and list what stands out.

    python benchmarks/sweep.py [--only TEXT]

It lists every call that is slow, large or refused, and every loss of exactness: a plan that is not
proven while the same cost at a larger size, or its mirror, is.
"""

import argparse
import itertools
import os
import random
import re
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from measure import GUESSCOST, heading, row

SECONDS, MEGABYTES, GIVE_UP = 3, 500, 20
SIZES = [10, 10**3, 10**4, 10**6, 10**9, 10**12, 10**18]
# In x, and in y for x mirrored; n is the size, and t a tenth of it.
FORMULAS = ["x", "y", "x^2", "y^2", "x^8", "x//t", "y//t", "ceil(x/64)^2", "x*log(x)", "sqrt(x)"]
COSTS = {
    **{formula: f"--cost {formula}" for formula in FORMULAS},
    "points": "--costs points-n.csv",
    "x or 50": "--low-cost x --high-cost 50",
    "10x or x": "--low-cost 10*x --high-cost x",
    "x or sqrt": "--low-cost x --high-cost sqrt(x)",
    "log prior": "--prior log",
}
COMMANDS = {
    "solve": "solve {n} {cost}",
    "mean": "solve {n} {cost} --objective mean",
    "explain": "explain {n} {cost}",
    "replay": "replay {n} {cost} --secret 1",
    "page": "tree {n} {cost} -o plan.html",
}


def measured(args):
    """Seconds, megabytes, the exit code, and all that it printed."""
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        child = subprocess.Popen([GUESSCOST, *args], stdout=out, stderr=out)
        (timer := threading.Timer(GIVE_UP, child.kill)).start()
        _, status, usage = os.wait4(child.pid, 0)
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        return time.perf_counter() - began, usage.ru_maxrss / 1024, child.returncode, out.read()


def options(cost, n):
    text = re.sub(r"\by\b", "(n+1-x)", COSTS[cost])
    return re.sub(r"\bt\b", str(n // 10), re.sub(r"\bn\b", str(n), text))


def write_points(n):
    values = sorted({1, n, *(random.Random(k).randint(1, n) for k in range(12))})
    rows = "".join(f"{x},{1 + 50 * (x / n) ** 1.5:.3f}\n" for x in values)
    Path(f"points-{n}.csv").write_text(f"value,cost\n{rows}")


def sweep(only):
    proven, calls = {}, 0
    for cost, command, n in itertools.product(COSTS, COMMANDS, SIZES):
        line = COMMANDS[command].format(n=n, cost=options(cost, n))
        if not re.search(only, f"{command} {cost} 1e{len(str(n)) - 1}"):
            continue
        seconds, megabytes, code, output = measured(line.split())
        calls += 1
        if command == "solve" and not code:
            proven[cost, n] = b"Proven optimal" in output
        if seconds > SECONDS or megabytes > MEGABYTES or code:
            fate = "stopped" if code < 0 else "refused" if code else f"{output.count(10)} lines"
            row(command, cost, f"{n:.0e}", f"{seconds:.1f} s", f"{megabytes:.0f} MB", fate)
    for (cost, n), is_proven in proven.items():
        kin = {cost, cost.translate(str.maketrans("xy", "yx"))}
        if not is_proven and any(ok for (c, m), ok in proven.items() if c in kin and m >= n):
            row("solve", cost, f"{n:.0e}", "", "", "not proven")
    print(f"\n{calls} calls.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for 'COMMAND COST SIZE'")
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for n in SIZES:
            write_points(n)
        heading("Cliffs", "Command", "Cost", "Values", "Time", "Memory", "Outcome")
        sweep(only)


if __name__ == "__main__":
    main()
