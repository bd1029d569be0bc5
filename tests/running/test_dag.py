"""The search through merges, on made-up graphs and against their plain ancestry."""

import random

import pytest

from guesscost.api.results import result_of
from guesscost.inputs.run_options import Options
from guesscost.render.conclusions import Wording
from guesscost.running.events import Verdict
from guesscost.running.finder import IndexFinder
from guesscost.running.graph import OLDER, Graph
from guesscost.running.setup import set_up


def tangled(rng, count):
    """Nested, octopus and criss-cross merges, and branches from before the old end."""
    parents = [[]]
    for at in range(1, count):
        earlier = [*range(max(at - 5, 0), at), *([OLDER] if rng.random() < 0.2 else [])]
        parents.append(rng.sample(earlier, min(rng.choice([1, 1, 1, 2, 2, 3]), len(earlier))))
    loose = set(range(count)) - {at for each in parents for at in each}
    parents.append(sorted(loose, reverse=True))
    names = [f"c{at}" for at in range(count + 1)]
    return Graph(names, names, parents, 1)


def contains(graph, culprit):
    bad = {culprit}
    for at, parents in enumerate(graph.parents):
        if bad.intersection(parents):
            bad.add(at)
    return bad


def finder_for(graph, **options):
    return IndexFinder(set_up(Options(graph.hashes, labels=True, cost=1, **options), graph))


def hunt(graph, verdict, rng, **options):
    finder, running = finder_for(graph, **options), []
    while True:
        while len(running) < options.get("jobs", 1) and (at := finder.ask()) is not None:
            running.append(at)
        if not running:
            return finder.conclusion().culprit, result_of(Wording(finder))
        at = running.pop(rng.randrange(len(running)))
        finder.tell(at, Verdict("cancelled" if finder.is_unneeded(at) else verdict(at)), 1)
        assert len(finder.observations.probes) < 2000


@pytest.mark.parametrize("more", [{}, {"jobs": 3}, {"passing": "high", "confirm": 1}])
@pytest.mark.parametrize("skips", [0, 0.25])
def test_every_commit_as_the_culprit(more, skips):
    old, new = ("fail", "pass") if "passing" in more else ("pass", "fail")
    for seed in range(12):
        rng = random.Random(seed)
        graph = tangled(rng, rng.randint(1, 22))
        for culprit in range(1, len(graph.hashes)):
            bad = contains(graph, culprit)
            lost = {at for at in range(len(graph.hashes)) if rng.random() < skips}

            def verdict(at, bad=bad, lost=lost):
                return "skip" if at in lost else new if at in bad else old

            found, result = hunt(graph, verdict, rng, **more)
            if found is None:
                assert result.status == "ambiguous" and f"c{culprit}" in result.candidates
                assert lost & {0, culprit, *graph.parents[culprit]}
                continue
            tested = {int(p.value[1:]) for p in result.probes if p.outcome in ("pass", "fail")}
            assert found == culprit and culprit in tested
            for parent in graph.parents[culprit]:
                assert contains(graph, max(parent, 0)) & (tested - bad)


@pytest.mark.parametrize(("outcome", "status"), [("pass", "all_pass"), ("fail", "none_pass")])
def test_a_wrong_end_blames_nobody(outcome, status):
    for seed in range(30):
        rng = random.Random(seed)
        found, result = hunt(tangled(rng, 15), lambda _: outcome, rng)
        assert (found, result.status) == (None, status)


def test_a_flaky_test_through_merges():
    rng, right = random.Random(1), 0
    graph = tangled(rng, 16)
    for culprit in range(1, 17):
        bad = contains(graph, culprit)

        def verdict(at, bad=bad):
            return "fail" if at in bad and rng.random() < 0.7 else "pass"

        found, result = hunt(graph, verdict, rng, flaky=True)
        right += found == culprit and result.confidence >= 0.95
    assert right >= 15
