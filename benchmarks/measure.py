"""Time and peak memory of fresh processes, and tables to show them in."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

GUESSCOST = Path(sys.executable).with_name("guesscost")


class Measure(NamedTuple):
    seconds: float
    megabytes: float  # Never below this script's own, which a child starts out with.
    output: str  # Its beginning.


def once(args, stdin=os.devnull, codes=(0,), cwd=None):
    with open(stdin, "rb") as source, tempfile.TemporaryFile() as out, open(os.devnull, "w") as err:
        began = time.perf_counter()
        child = subprocess.Popen(map(str, args), stdin=source, stdout=out, stderr=err, cwd=cwd)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in codes:
            sys.exit(f"exit {child.returncode} from {' '.join(map(str, args))}")
        out.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Measure(seconds, megabytes, out.read(10_000).decode(errors="replace").strip())


def middle(measures):
    seconds, megabytes, outputs = zip(*measures, strict=True)
    return Measure(median(seconds), max(megabytes), outputs[0])


def process(*args, runs=5, **more):
    """A whole process, start-up included."""
    return middle([once(args, **more) for _ in range(runs)])


def in_turns(*jobs, runs=11):
    """Close rivals take turns, so that a slow spell of the machine hits them alike."""
    rounds = [[job() for job in jobs] for _ in range(runs)]
    return map(middle, zip(*rounds, strict=True))


def inside(expression, runs=5, setup=""):
    """The first evaluation of an expression in a fresh Python, after importing guesscost."""
    script = (
        f"import time; from guesscost import *\n{setup}\nbegan = time.perf_counter()\n"
        f"result = {expression}\nprint(time.perf_counter() - began, result)"
    )
    measures = []
    for _ in range(runs):
        whole = once([sys.executable, "-c", script])
        seconds, result = whole.output.split(maxsplit=1)
        measures.append(Measure(float(seconds), whole.megabytes, result))
    return middle(measures)


def agree(ours, theirs):
    if ours.output.split()[-1] != theirs.output.split()[-1]:
        sys.exit(f"the answers differ: {ours.output} and {theirs.output}")


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def shown(measure):
    return f"{duration(measure.seconds)}, {measure.megabytes:.0f} MB" if measure else "-"


def heading(title, *names):
    print(f"\n## {title}\n")
    row(*names)
    print("|---" * len(names) + "|")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
