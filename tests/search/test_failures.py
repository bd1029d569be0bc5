"""Searches for named failures, on random histories whose truth is known."""

import random
from dataclasses import dataclass, field

import pytest

from guesscost.api.results import result_of
from guesscost.git.graph import Graph
from guesscost.search.index_finder import IndexFinder
from guesscost.search.options import Options
from guesscost.search.spec import spec_for
from guesscost.search.text.kinds import text_of
from guesscost.verdicts.events import Exit, Verdict


def line(n):
    return [[], *([at] for at in range(n - 1))]


def with_merges(rng, n):
    """Branches that fork anywhere, and are all merged in the end."""
    parents, tips = [[]], [0]
    for at in range(1, n):
        if len(tips) > 1 and (rng.random() < 0.2 or n - at < len(tips)):
            parents.append([tips.pop(0), tips.pop()])
        elif rng.random() < 0.2 and n - at > len(tips) + 1:
            parents.append([rng.randrange(at)])
        else:
            parents.append([tips.pop(rng.randrange(len(tips)))])
        tips.insert(0, at)
    return parents


def descendants(parents, commit):
    found = {commit}
    for at, own in enumerate(parents):
        if found.intersection(own):
            found.add(at)
    return found


@dataclass
class Search:
    """`failures` gives the names that a run of a commit prints, or None if it is skipped."""

    parents: list
    failures: object
    options: dict = field(default_factory=dict)
    seconds: float = 60

    def __post_init__(self):
        names = [f"c{at}" for at in range(len(self.parents))]
        passing = "high" if self.options.get("fix") else "low"
        options = Options(names, labels=True, cost="auto", passing=passing, **self.options)
        spec = spec_for(options, Graph(names, names, self.parents, 1), runs_probes=True)
        finder, running = IndexFinder(spec), []
        while True:
            while len(running) < spec.settings.jobs and (at := finder.ask()) is not None:
                running.append(at)
            if not running:
                break
            at = running.pop(0)
            finder.tell(at, self.verdict(at), self.seconds)
            assert len(finder.observations.probes) < 3000
        self.result = result_of(finder.snapshot())
        text = text_of(finder.snapshot(), lambda at: ["subject", "author"])
        self.said = "\n".join(text.answer_lines() + text.hints())
        self.probes = len(self.result.probes)
        self.breaks = {each.failure: each.failed for each in self.result.breaks or ()}

    def verdict(self, at):
        names = self.failures(at)
        if not names:
            return Verdict("skip" if names is None else "pass")
        is_other = "fail_if" in self.options and self.options["fail_if"] not in names
        outcome = "skip" if is_other else "fail"
        return Verdict(outcome, "exit 1", exit=Exit("exit", 1), failures=tuple(names))


def failing(**spans):
    """Each name fails from its first commit on, or up to a second."""
    spans = {name: x if isinstance(x, tuple) else (x, 10**6) for name, x in spans.items()}
    return lambda at: [name for name, (first, last) in spans.items() if first <= at <= last]


THREE = failing(a=(8, 24), b=29, c=35, d=35)


def test_an_earlier_break_is_not_blamed():
    search = Search(line(41), THREE)
    assert search.result.culprit == "c29" and search.breaks == {"b": "c29"}
    assert "It brought b." in search.said and "2 other failures remain: c, d" in search.said


def test_all_gives_each_failure_its_commit():
    search = Search(line(41), lambda at: ["old", *THREE(at)], {"all": True})
    assert search.result.breaks == [
        ("b", "c28", "c29"),
        ("c", "c34", "c35"),
        ("d", "c34", "c35"),
        ("old", None, "c0"),
    ]
    assert "Found: 2 commits brought 3 of 4 failures." in search.said
    assert "fails at GOOD (c0) too" in search.said


def test_a_pattern_is_the_one_failure_sought():
    assert Search(line(41), THREE, {"fail_if": "c"}).result.culprit == "c35"


@pytest.mark.parametrize("hider", ["no compiler", "same test"])
def test_a_stretch_that_hides_a_pattern_is_ambiguous(hider):
    def failures(at):
        return ["x", "same test"] if at >= 30 else [hider] if at >= 20 else []

    result = Search(line(41), failures, {"fail_if": "x"}).result
    assert (result.status, result.culprit) == ("ambiguous", None)
    assert result.candidates == [f"c{at}" for at in range(20, 31)]


@pytest.mark.parametrize("gap", range(1, 8))
def test_a_stretch_is_blamed_only_back_to_the_last_pass(gap):
    def failures(at):
        return ["new"] if at >= 30 else ["old"] if at >= 27 else ["a"] * (5 <= at < 27 - gap)

    search = Search(line(41), failures)
    assert search.result.culprit == "c27" and search.result.candidates == [
        "c27",
        "c28",
        "c29",
        "c30",
    ]
    assert "new first shows at c30" in search.said and "another way: old" in search.said


def test_a_test_that_old_commits_lack():
    search = Search(line(41), lambda at: ["new"] if at >= 12 else ["not found"])
    assert search.result.culprit is None and "new first shows at c12" in search.said
    assert search.said.startswith("No culprit: other failures hide it") and search.probes < 25
    assert "lack the test" in search.said and "apply" in search.said


def test_the_latest_of_two_breaks_of_one_test():
    search = Search(
        line(65),
        lambda at: ["a"] * (10 <= at <= 40 or at >= 60) + ["b"] * (at >= 50),
        {"all": True},
    )
    assert search.breaks == {"a": "c60", "b": "c50"}
    assert "a also failed at c32, and then passed" in search.said


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("options", [{}, {"all": True}, {"all": True, "jobs": 3}])
@pytest.mark.slow
def test_random_breaks_against_the_truth(seed, options):
    rng = random.Random(seed)
    n = rng.choice([6, 20, 60])
    parents = with_merges(rng, n) if seed % 2 else line(n)
    began = {f"t{each}": rng.randrange(n) for each in range(rng.randint(1, 4))}
    shows = {name: descendants(parents, at) for name, at in began.items()}
    # One more test was broken and mended, and not by a commit that broke another.
    broken = descendants(parents, rng.randrange(1, n))
    broken -= descendants(parents, rng.choice(sorted(broken)))
    if not any(broken.intersection(parents[at]) for at in {*began.values()} - broken):
        shows["mended"] = broken
    search = Search(parents, lambda at: [x for x in shows if at in shows[x]], options)
    truth = {name: f"c{at}" for name, at in began.items()}
    if options:
        assert search.breaks == truth
    elif newer := {at for at in began.values() if at}:
        culprit = int(search.result.culprit[1:])
        assert search.breaks == {name: at for name, at in truth.items() if at == f"c{culprit}"}
        assert search.breaks and not any(
            culprit in descendants(parents, x) for x in newer - {culprit}
        )
    else:
        assert search.result.status == "none_pass"


MISREADINGS = {
    "renamed": lambda rng, at: [f"name {at // 7}"],
    "one for each commit": lambda rng, at: [f"name {at}"],
    "one for each run": lambda rng, at: [f"name {rng.random()}"],
    "either of two": lambda rng, at: [rng.choice("ab")],
    "with a stray": lambda rng, at: ["a", f"stray {rng.randrange(3)}"],
    "lost in old commits": lambda rng, at: ["noise", *["a"] * (at > 25)],
    "lost in some": lambda rng, at: ["exit 1" if at % 3 else "a"],
}


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("fix", [False, True])
@pytest.mark.parametrize("kind", MISREADINGS)
@pytest.mark.slow
def test_a_misread_name_costs_probes_and_never_the_answer(kind, fix, seed):
    rng = random.Random(seed)
    parents = with_merges(rng, 40) if seed % 2 else line(40)
    culprit = rng.randrange(1, 40)
    new = descendants(parents, culprit)

    def failures(at):
        return MISREADINGS[kind](rng, at) if (at in new) != fix else []

    search = Search(parents, failures, {"fix": fix, "jobs": 1 + seed % 3 // 2})
    assert search.result.culprit == f"c{culprit}" and search.probes <= 50


@pytest.mark.parametrize("seed", range(20))
def test_skips_leave_the_culprit_among_the_candidates(seed):
    rng = random.Random(seed)
    skipped, (b, c) = rng.sample(range(1, 39), 12), sorted(rng.sample(range(12, 40), 2))
    others = failing(old=0, a=(3, 9), b=b, c=c)
    result = Search(line(40), lambda at: None if at in skipped else others(at)).result
    assert f"c{b}" in (result.candidates or [result.culprit])
    assert (result.status == "found") == (b not in skipped and b - 1 not in skipped)


def test_each_fix_is_found():
    search = Search(
        line(41), failing(a=(0, 9), b=(0, 29), old=0, new=35), {"fix": True, "all": True}
    )
    assert search.result.breaks == [("a", "c10", "c9"), ("b", "c30", "c29"), ("old", None, "c40")]
    assert "2 commits mended 2 of 3 failures" in search.said


def test_probes_are_shared():
    def probes(**spans):
        return Search(line(257), failing(**spans), {"all": True}).probes

    assert probes(a=40, b=130, c=200) < probes(a=40) + probes(b=130) + probes(c=200)
    assert probes(**{f"test {each}": 77 for each in range(500)}) == probes(a=77) == 1 + 8 + 5


@pytest.mark.parametrize(("count", "rate"), [(1, 0.1), (1, 0.5), (20, 0.1)])
@pytest.mark.slow
def test_other_flaky_tests_disturb_nothing(count, rate):
    def is_right(seed):
        rng = random.Random(seed)
        real = failing(a=(culprit := rng.randrange(1, 64)))

        def failures(at):
            return real(at) + [f"flaky {each}" for each in range(count) if rng.random() < rate]

        result = Search(line(64), failures).result
        return result.culprit == f"c{culprit}" and result.confidence is None

    assert sum(map(is_right, range(40))) >= 39


@pytest.mark.parametrize("options", [{}, {"flaky": True}])
@pytest.mark.parametrize("others", [{"old": 0}, {"mended": (2, 9)}])
@pytest.mark.slow
def test_a_flaky_failure_among_steady_ones(others, options):
    rng, steady = random.Random(1), failing(**others)

    def failures(at):
        return steady(at) + ["a"] * (at >= 15 and rng.random() < 0.6)

    assert sum(Search(line(24), failures, options).result.culprit == "c15" for _ in range(10)) >= 9


def test_fresh_builds_go_by_the_failure_that_is_sought():
    search = Search(line(12), failing(old=0, a=4), {"flaky": True, "setup": "make"})
    assert search.result.culprit == "c4" and "Fresh builds" not in search.said
