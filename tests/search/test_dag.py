"""The search through merges, on made-up graphs and against their plain ancestry."""

import random

import pytest

from guesscost import Finder
from guesscost.api.results import result_of
from guesscost.git.graph import OLDER, Graph
from guesscost.search.index_finder import IndexFinder
from guesscost.search.options import Options
from guesscost.search.policies import regression_dag
from guesscost.search.policies.chain import Chain
from guesscost.search.spec import spec_for
from guesscost.verdicts.events import Verdict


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
    return IndexFinder(spec_for(Options(graph.hashes, labels=True, cost=1, **options), graph))


def hunt(graph, verdict, rng, **options):
    finder, running = finder_for(graph, **options), []
    while True:
        while len(running) < options.get("jobs", 1) and (at := finder.ask()) is not None:
            running.append(at)
        if not running:
            return finder.snapshot().answer.culprit, result_of(finder.snapshot())
        at = running.pop(rng.randrange(len(running)))
        said = "cancelled" if finder.is_unneeded(at) else verdict(at)
        finder.tell(
            at, Verdict(said) if isinstance(said, str) else Verdict("pass", reading=said), 1
        )
        assert len(finder.observations.probes) < 2000


@pytest.mark.parametrize("more", [{}, {"jobs": 3}, {"passing": "high", "confirm": 1}])
@pytest.mark.parametrize("skips", [0, 0.25])
@pytest.mark.slow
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


@pytest.mark.slow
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


def test_the_doubts_of_several_lines_add_up():
    """Each line leaves some doubt, so the last is less sure than the first."""
    names = [f"c{at}" for at in range(7)]
    graph = Graph(names, names, [[], [0], [0], [2], [3], [1, 4], [5]], 1)
    finder, bad, claims = finder_for(graph, flaky=True), contains(graph, 3), []
    while (at := finder.ask()) is not None:
        finder.tell(at, Verdict("fail" if at in bad else "pass"))
        claims.append(finder.snapshot().answer.confidence)
    first, *_, last = filter(None, claims)
    assert finder.snapshot().answer.culprit == 3 and 0.95 <= last < first - 0.001


@pytest.mark.parametrize("more", [{}, {"confirm": 1, "retries": 1}, {"flaky": True}])
def test_a_replay_of_the_history_goes_the_same_way(more):
    for seed in range(2 if "flaky" in more else 25):
        rng = random.Random(seed)
        graph = tangled(rng, 20)
        live, resumed = finder_for(graph, **more), finder_for(graph, **more)
        bad = contains(graph, rng.randint(1, 20))
        while (at := live.ask()) is not None:
            assert resumed.ask() == at
            outcome = "skip" if rng.random() < 0.15 else "fail" if at in bad else "pass"
            live.tell(at, Verdict(outcome)), resumed.tell(at, Verdict(outcome))
            if rng.random() < 0.3:
                resumed.replay(resumed.history)
        assert (resumed.ending, resumed.snapshot().answer) == (live.ending, live.snapshot().answer)


def test_a_verdict_given_off_the_line_is_put_to_use():
    names = [f"c{at}" for at in range(33)]
    graph = Graph(names, names, [[], [0], [0], *([at] for at in range(2, 31)), [1, 31]], 1)
    finder = finder_for(graph, known=[("c2", "fail")])
    finder.tell(finder.ask(), Verdict("pass"))
    finder.resume(finder.history)
    assert (finder.ask(), finder.snapshot().answer.culprit) == (None, 2)


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.slow
def test_a_regression_through_merges(noise):
    for seed in range(3 if noise else 12):
        rng = random.Random(seed)
        graph = tangled(rng, rng.randint(1, 14))
        for parents in graph.parents:  # For this search, every parent is listed.
            parents[:] = dict.fromkeys(max(at, 0) for at in parents)
        for culprit in range(1, len(graph.hashes)):
            bad = contains(graph, culprit)

            def reading(at, bad=bad, rng=rng):
                return (130 if at in bad else 100) * rng.gauss(1, noise)

            found, result = hunt(graph, reading, rng, regression=True)
            assert (found, result.status) == (culprit, "found"), seed
            assert result.confidence >= 0.95 and 0.75 < result.shift.share < 1.3


def test_a_culprit_on_a_branch_is_only_as_sure_as_the_less_sure_line(monkeypatch):
    chains = []

    def recorded(*args):
        chains.append(Chain(*args))
        return chains[-1]

    monkeypatch.setattr(regression_dag, "Chain", recorded)
    names = ["base", "main", "side", "culprit", "merge"]
    graph = Graph(names, names, [[], [0], [0], [2], [1, 3]], 1)
    rng, bad = random.Random(0), contains(graph, 3)
    finder = finder_for(graph, regression=True)
    while (at := finder.ask()) is not None:
        reading = (130 if at in bad else 100) + rng.gauss(0, 3)
        finder.tell(at, Verdict("pass", reading=reading), 1)
    first, second = (chain.answer.confidence for chain in chains)
    assert finder.snapshot().answer.culprit == 3
    assert finder.snapshot().answer.confidence == pytest.approx(min(first, second), abs=2e-6)
    assert first != second


def test_a_contradiction_is_put_in_terms_of_commits_or_of_values():
    names = ["a", "b", "c", "d"]
    known = [("b", "fail"), ("c", "pass")]
    finder = finder_for(Graph(names, names, [[], [0], [1], [2]], 1))
    for name, outcome in known:
        finder.tell(names.index(name), Verdict(outcome), 1)
    assert result_of(finder.snapshot()).reason.endswith("so no one commit did it")
    values = Finder(names, cost=1)
    for name, outcome in known:
        values.tell(name, outcome)
    assert values.result.reason.endswith("so this is no threshold")


def test_a_step_on_a_branch_has_its_own_share_of_the_whole_change():
    """The merge brings in two steps of 30%, of which one is found."""
    names = ["base", "main", "first", "second", "merge"]
    graph = Graph(names, names, [[], [0], [0], [2], [1, 3]], 1)
    readings = [100, 100, 130, 169, 169]
    _, result = hunt(graph, readings.__getitem__, random.Random(0), regression=True)
    assert result.shift.share == pytest.approx(30 / 69)


def tell_a_suite(finder, graph, culprits):
    """Each metric is 30% higher for each of its culprits that a commit contains."""
    while (at := finder.ask()) is not None:
        readings = {
            name: 1.5 * 1.3 ** sum(at in contains(graph, each) for each in own)
            for name, own in culprits.items()
        }
        finder.tell(at, finder.spec.settings.judge.of_answer(readings), 1)
    return result_of(finder.snapshot())


@pytest.mark.parametrize("seed", range(20))
def test_every_step_of_a_suite_through_merges(seed):
    rng = random.Random(seed)
    graph = tangled(rng, rng.randint(2, 14))
    for parents in graph.parents:
        parents[:] = dict.fromkeys(max(at, 0) for at in parents)
    commits = range(1, len(graph.hashes))
    culprits = {"a": rng.sample(commits, 1), "b": rng.sample(commits, 2), "c": []}
    result = tell_a_suite(finder_for(graph, regression=True, all=True), graph, culprits)
    true = {(name, f"c{at}") for name, own in culprits.items() for at in own}
    assert sorted((each.metric, each.failed) for each in result.shifts) == sorted(true)
    assert (result.status, result.confidence >= 0.95) == ("found", True)
    assert result.culprit == result.failed in {each.failed for each in result.shifts}


def test_a_merge_is_not_blamed_for_a_shift_that_is_a_little_smaller_on_its_branch():
    names = ["base", "main", "side", "culprit", "merge"]
    graph = Graph(names, names, [[], [0], [0], [2], [1, 3]], 1)
    readings = [100, 100, 100, 104.8, 105.2]
    assert hunt(graph, readings.__getitem__, random.Random(0), regression=True)[0] == 3
