"""Versions as values: their order, the lists that tools print, and a stretch of a list."""

import copy
import json
import pickle
import random
from decimal import Decimal
from itertools import pairwise

import pytest
from conftest import cli, document

from guesscost import Finder, Game, InputError, Threshold, find_threshold, solve
from guesscost.api.plan import solved_of

# Each from the oldest. The first two follow the rules of PEP 440 and of SemVer 2.0.0.
ORDERS = {
    "pip": "0.9 0.9.1 0.11 1.0.dev4 1.0a1 1.0a12 1.0b2 1.0rc1 1.0 1.0+cu118 1.0.post1 1.10 1!0.1",
    "npm": "1.0.0-0 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.11 1.0.0-beta 1.0.0-dev.1 1.0.0-next.3 "
    "1.0.0-rc10 1.0.0-rc2 1.0.0 1.2.0 1.10.0",
    "tags": "1.0.0 v1.1.0-0 v1.1.0-rc2 v1.1.0-rc10 v1.1.0 v1.9.0 v1.10.0",
    "Linux": "v5.9 v5.10-rc2 v5.10-rc10 v5.10 v5.10.1",
    "tmux": "2.9 2.9a 3.0 3.1 3.1a 3.1b 3.1c 3.1.1 3.2",
    "Python": "2.7 3.8 3.9 3.10 3.11",
    "pytz": "2005e 2005.post0 2009 2009u 2013d 2013.6 2014.1.1",
    "before 1.0": "0.1 0.2 0.10",
    "whole": "v1 v2 v10",
    "named": "jq-1.5rc1 jq-1.5 jq-1.7 jq-1.7.1",
    "a digit in the name": "py3-1.2.0 py3-1.10.0",
    "scoped": "@a/b@1.2.0 @a/b@1.10.0",
    "underscores": "curl-7_9_8 curl-7_88_1 curl-8_4_0",
}


def values_of(items, **more):
    return list(solved_of(solve(Game(items, cost=1, **more))).statement.values.all())


def listed(*args, stdin=""):
    """Every value in order, and the notes."""
    done = cli("explain", *args, "--cost", 1, "--json", stdin=stdin)
    return [each["guess"] for each in json.loads(done.stdout)["options"]], done.stderr


@pytest.mark.parametrize("kind", ORDERS)
def test_versions_in_any_order_are_sorted(kind):
    versions = ORDERS[kind].split()
    for seed in range(5):
        shuffled = random.Random(seed).sample(versions, len(versions))
        assert values_of(shuffled) == versions
        assert values_of(shuffled, labels=True) == shuffled


@pytest.mark.parametrize(
    "text",
    [
        "70b 13b 1.5b",
        "resnet152 resnet50 resnet18",
        "lr0.5 lr0.25 lr0.125",
        "gcc-12.1.0 clang-9.0.1",
        "2.0.0 1.0.0 main",
        "13.03.2026 02.04.2026",
        "2.000.000 1.000.000",
    ],
)
def test_other_labels_keep_their_order(text):
    assert values_of(text.split()) == text.split()


@pytest.mark.parametrize("text", ["0.05 0.10 0.2", "0.10 0.2 0.9", "1.05 1.10 1.2", "0.5 0.75 1.0"])
def test_decimals_stay_decimals(text):
    assert values_of(text.split()) == list(map(Decimal, text.split()))


def test_costs_follow_their_versions_through_the_sort():
    plan = solve(Threshold(["1.10.0", "1.2.0", "1.9.0"], cost=[10, 2, 9]), objective="worst")
    for each in plan, copy.deepcopy(plan), pickle.loads(pickle.dumps(plan)):
        assert [each.cost(x, x) for x in ("1.2.0", "1.9.0", "1.10.0")] == [2, 9, 10]
    assert values_of(iter(["v4", "v1", "v3", "v2"]), step=2) == ["v1", "v3"]


PRINTED = {
    "pip": "tool (1.10)\nAvailable versions: 1.10, 1.9, 1.2\n  INSTALLED: 1.9\n  LATEST:    1.10\n",
    "pip's error": "ERROR: No such version (from versions: 1.2, 1.9, 1.10)\nERROR: x\n",
    "pip's JSON": '{"name": "tool", "versions": ["1.10", "1.9", "1.2"], "latest": "1.10"}',
    "npm": "[\n  '1.2', '1.9',\n  '1.10'\n]\n",
    "git": "1.10\n1.2\n1.9\n",
    "git, with other tags": "1.10\n1.2\n1.9\ndocs-2.0.0\nnightly\n",
    "a column": "Releases\n\nVersion,Date\n1.10,2026-03-01\n1.9,2026-02-01\n1.2,2026-01-01\n",
}


@pytest.mark.parametrize("tool", PRINTED)
def test_versions_as_tools_print_them(tool):
    values, notes = listed("--values-from", "-", stdin=PRINTED[tool])
    assert values == ["1.2", "1.9", "1.10"]
    assert ("left out 'docs-2.0.0' and 1 other" in notes) == ("other" in tool)


def test_versions_with_their_costs_need_no_headings():
    assert listed("--values-from", "-", stdin="1.10.0,4\n1.9.0,3\n")[0] == ["1.9.0", "1.10.0"]


def test_a_spare_weight_lies_past_the_newest_version():
    plan = solve(Threshold(["v2", "v3", "v1"], cost=1, prior=[1, 1, 1, 50]))
    assert plan.first_guess == "v3"


def test_pip_is_believed_that_decimals_are_versions():
    text = "Available versions: 2024.2, 2024.1, 2023.4\n"
    assert listed("--values-from", "-", stdin=text) == (["2023.4", "2024.1", "2024.2"], "")


def test_a_list_in_an_order_of_the_users_own_loses_nothing():
    assert listed("--values-from", "-", stdin="1.0.0\n1.1.0\nmain\n")[0][-1] == "main"


def test_numbered_labels_are_not_thinned_out_as_tags_are():
    text = "auto\nresnet50\nresnet18\nresnet152\n"
    assert listed("--values-from", "-", stdin=text) == (text.split(), "")


def test_what_is_too_long_for_versions_is_labels():
    assert values_of([f"2.{'9' * 5000}", "1.0"])[1] == "1.0"
    assert values_of([f"2.0.{'9' * 300}", "1.0.0"])[1] == "1.0.0"
    many = [f"v{number}" for number in range(50_001, 0, -1)]
    assert values_of(many) == many


def test_a_list_that_npm_has_cut_short_is_refused():
    text = "[\n  '1.0.0', '1.0.1',\n  ... 19 more items\n]\n"
    assert "--json" in cli("solve", "--values-from", "-", stdin=text, code=2).stderr


@pytest.mark.parametrize(
    ("span", "given", "values"),
    [
        ("1.22..2.1", "2.1.1 2.1.0 2.0.0 1.22.0 1.22.0rc1 1.9.3", "1.22.0 2.0.0 2.1.0"),
        ("3.8..3.13", "3.10 3.14 3.7 3.9", "3.9 3.10"),
        ("1.2..", "v1.10.0 v1.1.0 v1.2.0", "v1.2.0 v1.10.0"),
        ("..1.2", "release-1.10 release-1.1 release-1.2", "release-1.1 release-1.2"),
        ("b@1.0.0..b@3.0.0", "a@1.0.0 a@2.0.0 a@3.0.0 b@1.0.0 b@2.0.0", "b@1.0.0 b@2.0.0"),
        ("23.1..24", "22.3 23.1 23.2 24.1", "23.1 23.2"),
        ("10..100", "256 64 16 4", "16 64"),
        ("medium..huge", "small medium large huge vast", "medium large huge"),
    ],
)
def test_a_range_picks_a_stretch_of_the_list(span, given, values):
    found, _ = listed(span, "--values-from", "-", stdin=given.replace(" ", "\n"))
    assert " ".join(map(str, found)) == values


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("solve 2.0..1.0 --values 1.0.0,2.0.0", "holds none of the values 1.0.0..2.0.0"),
        ("solve 1.9..2.1 --values 1.10,1.11,2.0,2.1", "on the other as a version"),
        ("solve a..z --values a,b", "'z' is not among the values"),
        ("solve 10 --values a,b", "no stretch"),
        ("run 3.8..3.13 -- true", "versions need a list"),
        ("run 1.1..3.0.2 -- true", "versions need a list"),
        ("solve v1..v9", "versions need a list"),
    ],
)
def test_refusals(args, message):
    assert message in cli(*args.split(), code=2).stderr


@pytest.mark.parametrize(
    ("span", "said"),
    [
        ("2.1..2.12", "versions need a list"),
        ("0.5G..8G", "write 512M..8G"),
        ("1.5GB..8GB", "write 1500MB..8GB"),
        ("0.5..0.99", None),
        ("1.5..2.25", None),
        ("0.5s..8s", None),
    ],
)
def test_a_range_that_may_be_meant_otherwise_gets_a_note(span, said, caplog):
    Finder(span)
    assert said in caplog.text if said else not caplog.text


def test_versions_are_priced_by_the_clock_unless_a_cost_is_promised():
    versions = [f"1.{minor}.0" for minor in range(12)]

    def costs(**more):
        result = find_threshold(lambda version: version in versions[:5], versions, **more)
        assert (result.passed, result.failed) in pairwise(versions)
        return {probe.cost == 1 for probe in result.probes}

    assert (costs(), costs(cost=1), costs(budget=9)) == ({False}, {True}, {True})


def test_a_stretch_to_skip_need_not_end_at_a_release():
    versions = ["1.0.0", "2.0.0", "2.1.0", "3.0.0"]
    result = find_threshold(lambda version: version < "2.1", versions, skip="2..2.9")
    assert result.candidates == versions[1:]
    with pytest.raises(InputError, match="not among"):
        Finder(versions, skip="main")


@pytest.mark.posix
def test_a_release_that_will_not_install_is_a_skip():
    setup = "test {} != 1.3.0 && echo {} > installed"
    result = document(
        *("run", "1.1..1.10", "--values-from", "-", "--start", "1.3.0", "--setup", setup),
        *("--", "grep", "-q", r"^1\.[0-4]\.", "installed"),
        stdin=f"Available versions: {', '.join(f'1.{x}.0' for x in range(12, -1, -1))}\n",
    )
    assert (result["passed"], result["failed"], result["skipped"]) == ("1.4.0", "1.5.0", ["1.3.0"])
