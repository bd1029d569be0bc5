"""How often a regression hunt is right, and how many runs it takes. For docs/regression.md.

    python benchmarks/regression.py [--searches 200] [--timings FOLDER] [--only PART]

The folder holds recordings: text files with one wall time a line, of one unchanged command.
"""

import argparse
import logging
import math
import random
import resource
import subprocess
import tempfile
import time
from collections import Counter
from functools import cache, partial
from itertools import count, cycle
from multiprocessing import Pool
from pathlib import Path
from statistics import mean, median

from simulation import Trial, play, print_table, setting

from guesscost import Finder, find_commit
from guesscost.git.graph import Graph
from guesscost.search.options import Options
from guesscost.search.spec import spec_for

N, COMMITS = 256, 24
HISTORY = f"""git init -q; for n in $(seq 0 {COMMITS}); do echo $n > number; git add number
git -c user.name=demo -c user.email=demo@example.com commit -qm $n; done"""
TIMINGS = Path(__file__).parent.parent.parent / "shared" / "data" / "timings"


def white(rng):
    return (math.exp(rng.gauss(0, 0.05)) for _ in count())


def spikes(rng):
    """One run in ten is up to twice as slow."""
    return (each * (rng.uniform(1.2, 2) if rng.random() < 0.1 else 1) for each in white(rng))


def drift(rng):
    """The machine's level takes a step of 2% between runs."""
    level = 1.0
    for each in white(rng):
        level *= math.exp(rng.gauss(0, 0.02))
        yield each * level


def coarse(rng):
    """A timer with two possible readings."""
    return (rng.choice([1, 1.5]) for _ in count())


def none(rng):
    return (1 for _ in count())


@cache
def times_in(path):
    return list(map(float, path.read_text().split()))


def recorded(path, rng):
    times = times_in(path)
    return (times[at % len(times)] for at in count(rng.randrange(len(times))))


def ours(read, values=N):
    finder = Finder(values, regression=True, cost=1)
    while not finder.done:
        finder.tell(value := finder.ask(), read(value), seconds=0)
    return finder.result


def halving(read, repeats):
    """Keep the half whose ends differ more, by medians, in the manner of asv find."""
    level = cache(lambda x: math.log(median(read(x) for _ in range(repeats))))
    low, high = 1, N
    while high - low > 1:
        middle = (low + high) // 2
        is_lower = abs(level(middle) - level(low)) >= abs(level(high) - level(middle))
        low, high = (low, middle) if is_lower else (middle, high)
    return high


def one_step(noise, shift, seed):
    """Right, a wrong value blamed, the runs; and whether each rival is right."""
    rng = random.Random(seed)
    boundary, factors = rng.randint(2, N), noise(rng)

    def read(x):
        return 100 * next(factors) * (1 + shift if x >= boundary else 1)

    result = ours(read)
    is_right = result.failed == boundary if shift else result.status == "no_change"
    is_wrong = result.status == "found" and not is_right
    rivals = [bool(shift) and halving(read, repeats) == boundary for repeats in (5, 11)]
    return is_right, is_wrong, len(result.probes), *rivals


def two_steps(noise, shift, seed):
    """One of them blamed, the rest reported, a wrong value blamed, and the runs."""
    rng = random.Random(seed)
    boundaries, factors = rng.sample(range(2, N + 1), 2), noise(rng)
    result = ours(lambda x: next(factors) * (1 + shift) ** sum(x >= each for each in boundaries))
    is_right = result.failed in boundaries
    is_told = is_right and result.shift.share < 0.8
    return is_right, is_told, result.status == "found" and not is_right, len(result.probes)


def creep(noise, shift, seed):
    factors = noise(random.Random(seed))
    result = ours(lambda x: next(factors) * (1 + shift * x / N))
    return False, "gradually" in result.reason, result.status == "found", len(result.probes)


def with_builds(noise, shift, seed):
    """Right, the runs and the builds, in a real repository. The setup far outlasts a probe."""
    rng = random.Random(seed)
    boundary, factors = rng.randint(1, COMMITS), noise(rng)

    def read(_, folder):
        return next(factors) * (1 + shift if int((folder / "built").read_text()) >= boundary else 1)

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(HISTORY, shell=True, cwd=folder, check=True)
        setup = f"cp number built; echo >> {folder}/builds; sleep 0.02"
        result = find_commit(read, f"HEAD~{COMMITS}", repo=folder, regression=True, setup=setup)
        subject = ["git", "log", "-1", "--format=%s", result.culprit or f"HEAD~{COMMITS}"]
        is_right = int(subprocess.check_output(subject, cwd=folder)) == boundary
        count = len(Path(folder, "builds").read_text())
    return is_right, len(result.probes), count, count <= 14


def slight(rng):
    return (math.exp(rng.gauss(0, 0.02)) for _ in count())


def warming(seed):
    """Each value has a cache that warms: its first run is 50% slower, the next 40%, and so on."""
    runs, factors = Counter(), slight(random.Random(seed))

    def read(x):
        runs[x] += 1
        return next(factors) * (1 + 0.5 * 0.8 ** (runs[x] - 1))

    return ours(read, 32)


def alternating(seed):
    """Exact readings that alternate, whatever the value."""
    readings = cycle([100 + seed, 160 + seed])  # The coin is seeded from them.
    return ours(lambda _: next(readings), 32)


def in_a_repository(factor, seed):
    """`factor` takes a build's folder, its own random numbers, and how often it has run."""
    factors, runs = slight(random.Random(seed)), Counter()

    def read(_, folder):
        build = (folder / "built").read_text()
        runs[build] += 1
        return next(factors) * factor(folder, random.Random(f"{seed} {build}"), runs[build])

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(HISTORY, shell=True, cwd=folder, check=True)
        setup = f"echo >> {folder}/builds; wc -l < {folder}/builds > built; sleep 0.02"
        return find_commit(read, f"HEAD~{COMMITS}", repo=folder, regression=True, setup=setup)


def warming_build(seed):
    return in_a_repository(lambda _, rng, runs: 1 + 0.5 * 0.8 ** (runs - 1), seed)


def slow_folder(seed):
    """One of the four worktrees is 15% slower."""
    folders = {}

    def factor(folder, rng, runs):
        return 1.15 if folders.setdefault(folder, len(folders)) == seed % 4 else 1

    return in_a_repository(factor, seed)


def lucky_build(seed):
    """Each build is off by an amount of its own, with a spread of 3%."""
    return in_a_repository(lambda _, rng, runs: math.exp(rng.gauss(0, 0.03)), seed)


def blame(search, seed):
    result = search(seed)
    return result.status == "found", result.status == "no_change", len(result.probes)


def unchanged(means, recordings):
    """Nothing has changed, but something other than the value stays with each build."""

    def row(search):
        blamed, no_change, runs = means(partial(blame, search))
        return [search.__name__, f"{blamed:.1%}", f"{no_change:.1%}", f"{runs:.0f}"]

    searches = warming, alternating, warming_build, slow_folder, lucky_build
    print_table(["Case", "Wrong blame", "No change", "Runs"], map(row, searches))


def steps(means, recordings):
    made_up = [(white, 0.1), (white, 0.3), (spikes, 0.1), (drift, 0.1), (none, 0.3)]
    cases = [(noise.__name__, noise, shift) for noise, shift in made_up]
    cases += [(name, noise, shift) for name, noise in recordings.items() for shift in (0.3, 1)]
    cases += [(each.__name__, each, 0) for each in (white, spikes, drift, none, coarse)]
    cases += [(name, noise, 0) for name, noise in recordings.items()]

    def row(name, noise, shift):
        right, wrong, runs, *rivals = means(partial(one_step, noise, shift))
        return [
            name,
            f"{shift:.0%}",
            f"{right:.1%}",
            f"{wrong:.1%}",
            f"{runs:.0f}",
            *(f"{x:.0%}" for x in rivals),
        ]

    headings = ["Noise", "Shift", "Right", "Wrong blame", "Runs", "Medians of 5", "Medians of 11"]
    print_table(headings, (row(*case) for case in cases))


def shares(means, recordings):
    noises = {"none": none, "white": white, **recordings}

    def row(history, shift, name):
        *parts, runs = means(partial(history, noises[name], shift))
        return [history.__name__, f"{shift:.0%}", name, *(f"{x:.1%}" for x in parts), f"{runs:.0f}"]

    cases = [(two_steps, 0.3, name) for name in noises] + [(two_steps, 0.1, "white")]
    cases += [(creep, 0.3, "none"), (creep, 0.3, "white")]
    headings = [
        "History",
        "Size",
        "Noise",
        "A step found",
        "The rest reported",
        "Wrong blame",
        "Runs",
    ]
    print_table(headings, (row(*case) for case in cases))


def builds(means, recordings):
    def row(name, noise, shift):
        right, runs, count, few = means(partial(with_builds, noise, shift))
        return [name, f"{shift:.0%}", f"{right:.1%}", f"{runs:.0f}", f"{count:.1f}", f"{few:.1%}"]

    cases = [("white", white, 0.3), *((name, noise, 0.3) for name, noise in recordings.items())]
    headings = ["Noise", "Shift", "Right", "Runs", "Builds", "At most 14 builds"]
    print_table(headings, (row(*case) for case in cases))


def planning(means, recordings):
    """For commits, the time of reading the history from git is left out."""

    def on_commits(count):
        names = list(map(str, range(count)))
        parents = [[], [0], *([at - 1, at - 2][: 1 + (at % 10 == 0)] for at in range(2, count))]
        return spec_for(
            Options(names, labels=True, regression=True), Graph(names, names, parents, 1)
        )

    def row(count, kind):
        setup = on_commits(count) if kind == "commits" else setting(count, {}, regression=True)
        factors, began = white(random.Random(1)), time.process_time()
        result, _ = play(
            setup,
            lambda x: Trial(True, 1, reading=next(factors) * (1.1 if int(x) > count // 3 else 1)),
        )
        took = 1000 * (time.process_time() - began) / len(result.probes)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        return [f"{count:,} {kind}", result.status, len(result.probes), f"{took:.1f}", peak]

    ours(lambda _: 1, 2)  # Loads NumPy.
    cases = [(N, "values"), (10**12, "values"), (10**5, "commits")]
    print_table(["Range", "Status", "Runs", "ms a probe", "MB"], (row(*case) for case in cases))


def main():
    parts = {part.__name__: part for part in (steps, shares, unchanged, builds, planning)}
    logging.getLogger("guesscost").disabled = True
    parser = argparse.ArgumentParser()
    parser.add_argument("--searches", type=int, default=200)
    parser.add_argument("--timings", type=Path, default=TIMINGS)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    recordings = {
        path.stem: partial(recorded, path) for path in sorted(options.timings.glob("*.txt"))
    }

    def means(search):
        return map(mean, zip(*pool.map(search, range(options.searches)), strict=True))

    with Pool() as pool:
        for name in [options.only] if options.only else parts:
            parts[name](means, recordings)


if __name__ == "__main__":
    main()
