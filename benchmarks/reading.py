"""How long it takes to get a verdict from a megabyte of output, in its slowest shapes.

The baseline is one regular expression that finds the digits, and neither reads nor names them.
"""

import json
import random
import re
import time
from itertools import count

from simulation import print_table

from guesscost.search.options import Options
from guesscost.verdicts.judge import Judge

SIZE = 2**20


def lines(form, rng):
    size = 0
    for at in count():
        yield (line := form.format(at, *(rng.uniform(1, 999) for _ in range(8))))
        if (size := size + len(line)) >= SIZE:
            return


def outputs(rng):
    """Each has the metric "wanted median" at its very start."""
    forms = {
        "A training log": "12:00:01 epoch {} loss={:.4f} acc={:.2f}% took {:.1f} ms\n",
        "A name on each line": "test_{} ... bench: {:.1f} ns/iter (+/- {:.1f})\n",
        "JSON lines": '{{"name": "case_{}", "mean": {:.3f}, "max": {:.3f}}}\n',
        "Numbers alone": "{1:.0f} ",
        "Prose": "nothing was measured on this line of the log\n",
    }
    for name, form in forms.items():
        yield name, "wanted median: 5 ms\n" + "".join(lines(form, rng))
    heading = "Name (time in ms)   Median" + "".join(f"{x:>9}" for x in ("Min", "Max", "Mean"))
    rows = "".join(lines("test_{:<12}" + "{:9.2f}" * 4 + "\n", rng))
    yield "A table", f"{heading}\nwanted           {'     5.00' * 4}\n{rows}"
    cases = [{"name": "wanted", "median": "5 ms"}]
    cases += [{"name": f"case_{at}", "median": rng.random(), "n": at} for at in range(11_500)]
    yield "One JSON document", json.dumps({"cases": cases}, indent=2)


def seconds(job, *args):
    began = time.perf_counter()
    result = job(*args)
    return time.perf_counter() - began, result


def main():
    judge, rows = Judge(Options(below="1s", metric="wanted median")), []
    for name, text in outputs(random.Random(1)):
        took, verdict = seconds(judge.of_output, text)  # Once, so that no cache is warm.
        assert verdict.reading == 0.005, (name, verdict.detail)
        baseline, _ = seconds(re.findall, r"[0-9]+(?:\.[0-9]+)?", text)
        rows.append([name, f"{1000 * took:.0f} ms", f"{took / baseline:.1f}"])
    print_table(["Output", "Time", "Times the baseline"], rows)


if __name__ == "__main__":
    main()
