"""The best value, beside scipy and Optuna; and the safe one. For docs/internals/curves.md.

    python benchmarks/best.py [--peers FOLDER] [--searches 100] [--only best|ranges|safe]

FOLDER has scipy and optuna, as from `pip install --target`. Each gets as many runs as we took.
"""

import argparse
import logging
import math
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, islice, product
from pathlib import Path
from statistics import mean, median, quantiles

from regression import TIMINGS, times_in
from simulation import print_table

from guesscost import Finder

VALUES = range(1, 257)


def anywhere(rng, low=4, high=200):
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def smooth(rng):
    peak, width = anywhere(rng), rng.uniform(0.6, 1.5)
    return lambda x: 0.1 + math.exp(-((math.log(x / peak) / width) ** 2) / 2)


def kink(rng):
    """As at the number of cores."""
    cores, fall = anywhere(rng), rng.uniform(0.1, 0.6)
    return lambda x: min((x / cores) ** 0.9, (cores / x) ** fall)


def plateau(rng):
    knee = anywhere(rng, 2, 64)
    return lambda x: x / (x**3 + knee**3) ** (1 / 3)


def cliff(rng):
    """As where a cache or the memory is full."""
    edge, left = anywhere(rng, 8), rng.uniform(0.1, 0.7)
    knee = edge * rng.uniform(0.1, 1)
    return lambda x: x / (x + knee) if x <= edge else left * edge / (edge + knee)


def two_peaks(rng):
    places, heights = (anywhere(rng, 3, 12), anywhere(rng, 50, 200)), rng.sample([1, 0.85], 2)
    bumps = list(zip(places, heights, strict=True))
    return lambda x: 0.2 + sum(y * math.exp(-2 * math.log(x / at) ** 2) for at, y in bumps)


SHAPES = {each.__name__: each for each in (smooth, kink, plateau, cliff, two_peaks)}


def white(size, rng):
    return (math.exp(rng.gauss(0, size)) for _ in count())


def recorded(times, rng):
    """A slow run has a low throughput."""
    usual = median(times)
    return (usual / times[at % len(times)] for at in count(rng.randrange(len(times))))


def noises_in(folder, *sizes):
    noises = {f"{size:.0%}": partial(white, size) for size in sizes}
    return noises | {x.stem: partial(recorded, times_in(x)) for x in sorted(folder.glob("*.txt"))}


def search(read, values, **keywords):
    """Return the result, and our own time for each probe."""
    logging.disable()  # Remarks on each result would bury the tables.
    began, finder = time.perf_counter(), Finder(values, **keywords)
    while (value := finder.ask()) is not None:
        finder.tell(value, read(value), seconds=1)
    result = finder.result
    return result, (time.perf_counter() - began) / len(result.probes)


def brent(read, runs, seed):
    """It searches the logarithm, as anyone would who knew the shapes."""
    from scipy.optimize import minimize_scalar

    bounds, options = (0, math.log(VALUES[-1])), {"maxiter": runs, "xatol": 1e-3}
    best = minimize_scalar(lambda u: -read(round(math.exp(u))), bounds=bounds, options=options)
    return round(math.exp(best.x))


def tpe(read, runs, seed):
    import optuna

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(lambda trial: read(trial.suggest_int("x", 1, VALUES[-1], log=True)), runs)
    return study.best_params["x"]


def one_best(shape, noise, rivals, seed):
    """Return our runs, time and error in the reading; then our loss, and that of each rival."""
    curve = shape(random.Random(seed))
    top = max(map(curve, VALUES))

    def reader():
        factors = noise(random.Random(f"noise {seed}"))
        return lambda x: curve(x) * next(factors)

    result, seconds = search(reader(), VALUES, maximize=True)
    runs, best = len(result.probes), result.best
    found = [best.value, *(rival(reader(), runs, seed) for rival in rivals)]
    losses = [1 - curve(x) / top for x in found]
    return runs, seconds, best.reading / curve(best.value) - 1, *losses


def best_rows(pool, args, rivals):
    all_losses = []
    for (name, noise), shape in product(noises_in(args.timings, 0.05, 0.1).items(), SHAPES):
        searches = pool.map(partial(one_best, SHAPES[shape], noise, rivals), args.seeds)
        runs, seconds, errors, *losses = zip(*searches, strict=True)
        all_losses.append(list(map(mean, losses)))
        right = mean(loss <= 0.05 for loss in losses[0])
        figures = f"{mean(runs):.0f}", f"{1000 * mean(seconds):.0f}", f"{median(errors):+.1%}"
        yield name, shape, *figures, f"{right:.0%}", *(f"{x:.1%}" for x in all_losses[-1])
    yield "all", *[""] * 5, *(f"{mean(x):.2%}" for x in zip(*all_losses, strict=True))


def decades(x, best):
    return math.log10((x + 1e-12) / best)


# For each job: its range, where its best may lie, and its loss, which is 1 at that place.
JOBS = {
    "dropout": ("0.0..1.0", (0.05, 0.95), lambda x, best: 1 + 3 * (x - best) ** 2),
    "weight decay": ("0.0..0.1", (1e-6, 0.03), lambda x, best: 1 + 0.1 * decades(x, best) ** 2),
    "momentum": ("0.9..0.9999", (2e-4, 0.06), lambda x, best: 1 + decades(1 - x, best) ** 2 / 2),
    "rate that diverges": ("1e-6..1", (1e-4, 0.1), lambda x, best: best / x if x <= best else 1e30),
    "wide range": ("1..1e12", (100, 1e8), lambda x, best: (best / x + x / best) / 2),
    "needle": ("0.01..0.99", (0.1, 0.9), lambda x, best: 1 + 100 * abs(x - best)),
}


def one_job(name, noise, seed):
    """Return the runs and the loss."""
    (values, places, loss), rng = JOBS[name], random.Random(seed)
    best, factors = anywhere(rng, *places), white(noise, rng)
    result, _ = search(lambda x: loss(x, best) * next(factors), values, minimize=True)
    return len(result.probes), 1 - 1 / loss(result.best.value, best)


def job_rows(pool, args):
    for name, (values, _, _) in JOBS.items():
        row = [name, f"`{values}`"]
        for noise in 0, 0.05:
            runs, losses = zip(*pool.map(partial(one_job, name, noise), args.seeds), strict=True)
            row += [f"{mean(runs):.0f}", f"{mean(loss <= 0.05 for loss in losses):.0%}"]
        yield *row, f"{max(losses):.0%}"


# Latencies, by the load as a share of that at which they reach the limit of 1.
LATENCIES = {
    "straight": lambda load: load,
    "square": lambda load: load**2,
    "queue": lambda load: 0.1 / max(1 - 0.9 * load, 0.01),
    "knee": lambda load: max(0.2, 4 * load - 3),
}


def one_safe(shape, noise, seed):
    """Return the runs, and the answer as a share of the highest value that is truly safe."""
    rng, latency, values = random.Random(seed), LATENCIES[shape], ["1..1000", "1.."][seed % 2]
    edge, factors = anywhere(rng, 30, 700), noise(random.Random(f"noise {seed}"))
    low = quantiles(islice(noise(rng), 20_000), n=10)[0]
    true = max(x for x in range(1, 1001) if latency(x / edge) / low < 1)
    result, _ = search(lambda x: latency(x / edge) / next(factors), values, below=1)
    return len(result.probes), (result.safe or result.passed or 0) / true


def safe_rows(pool, args):
    for (name, noise), shape in product(noises_in(args.timings, 0.05, 0.2).items(), LATENCIES):
        runs, shares = zip(*pool.map(partial(one_safe, shape, noise), args.seeds), strict=True)
        right, too_high = mean(0.8 <= x <= 1 for x in shares), mean(x > 1 for x in shares)
        figures = right, too_high, median(shares)
        yield name, shape, f"{mean(runs):.0f}", max(runs), *(f"{x:.0%}" for x in figures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers")
    parser.add_argument("--searches", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timings", type=Path, default=TIMINGS)
    parser.add_argument("--only", choices=["best", "ranges", "safe"])
    args = parser.parse_args()
    args.seeds = range(args.seed, args.seed + args.searches)
    sys.path += [args.peers] if args.peers else []
    rivals = [brent, tpe] if args.peers else []
    with ProcessPoolExecutor() as pool:
        if args.only in (None, "best"):
            ours = ["Runs", "ms a probe", "Error in the reading", "Within 5%", "Mean loss"]
            headings = ["Noise", "Shape", *ours, *["Brent's", "Optuna's"][: len(rivals)]]
            print_table(headings, best_rows(pool, args, rivals))
        if args.only in (None, "ranges"):
            noisy = ["Runs at 5% noise", "Within 5%", "Worst loss"]
            print_table(["Job", "Range", "Exact runs", "Within 5%", *noisy], job_rows(pool, args))
        if args.only in (None, "safe"):
            headings = ["Noise", "Shape", "Runs", "At most", "Right", "Too high", "Median share"]
            print_table(headings, safe_rows(pool, args))


if __name__ == "__main__":
    main()
