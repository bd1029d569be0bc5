"""Exported trees are played by a checker that knows only their format."""

import json
import os
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import cli, document
from oracle import Case, random_case

from guesscost import Game, Threshold, solve, tree
from guesscost.api.plan import solved_of
from guesscost.core.progress import listener
from guesscost.explaining.chart import chart_of
from guesscost.explaining.nodes import Outline
from guesscost.explaining.picture import draw

AWKWARD = ['a"b', "c\\N", "<i>&amp;", "$x^$", "[bold]é", "%s{}"]


def dearest_secret(case, nodes):
    """The most that any secret pays on a tree of (guess, lower, higher)."""

    def paid(secret):
        index, total, above = 0, 0, case.n + 1
        while index is not None:
            guess, lower, higher = nodes[index]
            answer, price = case.answer(guess, secret)
            total += price
            if answer == "hit":
                return total
            index, above = (higher, above) if guess < secret else (lower, guess)
        assert case.threshold and above == secret
        return total

    assert sorted(node[0] for node in nodes) == list(range(1, case.n + 1))
    return max(map(paid, case.secrets))


def from_json(found):
    return [(node["guess"], node["lower"], node["higher"]) for node in found["nodes"]]


def from_dot(text):
    guesses = re.findall(r'^  n\d+ \[label="(\d+)', text, re.M)
    nodes = [[int(guess), None, None] for guess in guesses]
    for parent, child, answer in re.findall(r'n(\d+) -> n(\d+) \[label="(\w+)', text):
        nodes[int(parent)][1 if answer in ("lower", "fail") else 2] = int(child)
    return nodes


def from_text(text):
    nodes, latest = [], {}
    for guide, answer, guess in re.findall(r"^([ │├└─]*)(?:(\w+): )?(\d+) \(", text, re.M):
        if answer:
            nodes[latest[len(guide) - 3]][1 if answer in ("lower", "fail") else 2] = len(nodes)
        latest[len(guide)] = len(nodes)
        nodes.append([int(guess), None, None])
    return nodes


@pytest.mark.parametrize("objective", ["worst", "mean"])
def test_every_export_plays_to_its_stated_cost(objective):
    for seed in range(80):
        case = random_case(seed, most=25)
        whole = tree(solve(case.problem(), objective=objective))
        whole.save("t.json")
        whole.save("t.dot")
        found = json.loads(Path("t.json").read_text())
        assert dearest_secret(case, from_json(found)) == found["worst_cost"], case
        assert dearest_secret(case, from_dot(Path("t.dot").read_text())) == found["worst_cost"]
        assert dearest_secret(case, from_text(str(whole))) == found["worst_cost"]


def test_a_tree_of_20000():
    found, prices = document("tree", 20000), range(1, 20001)
    assert dearest_secret(Case(False, prices, prices), from_json(found)) == found["worst_cost"]


def test_cut_branches_show_their_range_and_cost():
    cut = [node for node in tree(solve(Game(10)), 1).nodes if node.cut]
    assert [(n.low, n.high, n.paid, n.worst_cost) for n in cut] == [(1, 6, 7, 8), (8, 10, 7, 9)]
    nodes = document("tree", "1e18", "--depth", 3)["nodes"]
    totals = {n["paid"] + n["worst_cost"] for n in nodes if n["cut"] and n["dearest"]}
    assert totals == {53960757718747709498}


def test_a_refusal_names_a_depth_that_fits():
    depth = re.search(r"--depth (\d+)", cli("tree", 6000, code=2).stderr)[1]
    assert "more" in cli("tree", 6000, "--depth", depth).stdout


def test_a_terminal_without_unicode_gets_ascii():
    text = cli("tree", 5, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout
    assert "`- higher: " in text and "\\u" not in text


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_accepts_the_dot_and_labels_stay_text():
    tree(solve(Threshold(AWKWARD))).save("t.dot")
    drawn = subprocess.run(["dot", "-Tsvg", "t.dot"], capture_output=True, check=True)
    assert not drawn.stderr
    assert set(AWKWARD) <= set(ElementTree.fromstring(drawn.stdout).itertext())


@pytest.mark.parametrize(
    ("name", "opening"), [("t.png", b"\x89PNG"), ("t.PDF", b"%PDF"), ("t.svg", b"<?xml")]
)
def test_the_extension_picks_the_picture(name, opening):
    tree(solve(Game(AWKWARD))).save(name)
    assert Path(name).read_bytes().startswith(opening)


@pytest.mark.parametrize("n", [1, 10, 30, 100, 1000])
def test_labels_never_overlap_and_the_costs_are_the_plans(n):
    plan = solve(Game(n))
    figure = draw(chart_of(Outline(solved_of(plan), None)))
    figure.draw_without_rendering()
    top, bottom = figure.axes
    assert len(top.texts) == n if n <= 30 else len(top.texts) > 30
    for boxes in (
        [label.get_bbox_patch().get_window_extent() for label in top.texts],
        [label.get_window_extent() for label in bottom.get_xticklabels()],
    ):
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    bisection, ours, _ = bottom.get_lines()
    assert ours.get_linestyle() != bisection.get_linestyle()
    assert max(ours.get_ydata()) == plan.worst_cost
    assert max(bisection.get_ydata()) == plan.bisect.worst_cost


@pytest.mark.posix
def test_a_failed_write_leaves_the_old_file():
    def small_disk():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    Path("t.json").write_text("old")
    done = cli("tree", 100, "-o", "t.json", code=1, preexec_fn=small_disk)
    assert "cannot write t.json" in done.stderr
    assert (os.listdir(), Path("t.json").read_text()) == (["t.json"], "old")


def test_without_matplotlib_a_picture_names_the_install():
    Path("matplotlib.py").write_text("raise ImportError")
    assert "pip install matplotlib" in cli("tree", 5, "-o", "t.svg", code=1).stderr


@pytest.mark.parametrize("label", ["a\ufffeb\uffff", "&é" * 10_000], ids=["not XML", "long"])
def test_any_label_gives_valid_files(label):
    strategy = tree(solve(Threshold([label, "b", label + "c"])))
    strategy.save("plan.svg")
    assert ElementTree.parse("plan.svg").getroot().tag.endswith("svg")
    if shutil.which("dot"):
        strategy.save("plan.dot")
        drawn = subprocess.run(["dot", "-Tsvg", "plan.dot"], capture_output=True, check=True)
        assert ElementTree.fromstring(drawn.stdout).tag.endswith("svg")


def test_the_progress_of_a_sampled_chart_runs_from_nothing_to_all():
    outline, shares = Outline(solved_of(solve(Game(10**5))), 2), []
    token = listener.set(lambda task, share: task.startswith("Pricing") and shares.append(share))
    try:
        chart_of(outline)
    finally:
        listener.reset(token)
    assert (min(shares), max(shares)) == (0, 1)
