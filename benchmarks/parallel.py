"""Several jobs: the time that goes by, and what a crash loses. For docs/internals/savings.md.

python benchmarks/parallel.py [elapsed] [kills]
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from simulation import Trial, bisection, play, print_table, setting

BOUNDARIES = range(1, 1002)
KILLS = 200


def elapsed():
    def ratio(prices, jobs, noise, told):
        setup = setting(1000, {"pass_cost": told[0], "fail_cost": told[1]}, jobs=jobs)
        rng, ours, theirs = random.Random(1), 0, 0
        for boundary in BOUNDARIES:

            def probe(x, boundary=boundary):
                error = rng.lognormvariate(-(noise**2) / 2, noise)
                return Trial(x < boundary, prices[x >= boundary] * error)

            result, seconds = play(setup, probe, jobs)
            assert (result.passed or 0) == boundary - 1
            ours += seconds
            theirs += bisection(lambda _, passed: prices[not passed], boundary, 1, 1000)
        return ours / theirs

    cases = {
        "all equal": ((1, 1), 0, (1, 1)),
        "all equal, 10% noise": ((1, 1), 0.1, (1, 1)),
        "pass 1, fail 10": ((1, 10), 0.1, (1, 10)),
        "the same, split evenly": ((1, 10), 0.1, (1, 1)),
    }
    rows = (
        [name, *(ratio(prices, jobs, noise, told) for jobs in (1, 2, 4, 8))]
        for name, (prices, noise, told) in cases.items()
    )
    print_table(["Times", "1 job", "2 jobs", "4 jobs", "8 jobs"], rows)


def kill_and_resume(folder, delay):
    """Whether the run was killed before it ended. Any fault raises."""
    journal, pids = Path(folder, "j"), Path(folder, "pids")
    script = f"echo $$ >> {pids}; setsid sleep 60 & echo $! >> {pids}; sleep 0.03; [ {{}} -lt 420 ]"
    options = ["1000", "--cost", "1", "-j", "4", "--json", "--journal", journal]
    command = [sys.executable, "-m", "guesscost", "run", *options, "--", "sh", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        time.sleep(delay)
        process.kill()
        shown = process.communicate()[1].decode()
    records = (
        [json.loads(line) for line in journal.read_text().splitlines()] if journal.exists() else []
    )
    kept = [int(each["value"]) for each in records if each.get("outcome") in ("pass", "fail")]
    assert len(kept) >= shown.count("(exit ")
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    judged = [each["value"] for each in result["probes"] if each["outcome"] != "cancelled"]
    assert (result["passed"], result["failed"]) == (419, 420)
    assert judged[: len(kept)] == kept and len(set(judged)) == len(judged)
    assert not any(Path("/proc", pid).exists() for pid in pids.read_text().split())
    return process.returncode == -9


def kills(count=KILLS):
    rng, longest, done = random.Random(1), 1.0, 0
    while done < count:
        with tempfile.TemporaryDirectory() as folder:
            delay = rng.uniform(0.2, 1) * longest
            killed = kill_and_resume(folder, delay)
        done, longest = done + killed, longest * 1.02 if killed else delay
    print(f"\n{done} kills with four jobs: no verdict lost, no process left, the same answer.")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["elapsed", "kills"]:
        {"elapsed": elapsed, "kills": kills}[name]()
