"""The page as a file. tests/browser drives it."""

import json
import re
from collections import defaultdict
from fractions import Fraction
from math import inf
from pathlib import Path

import pytest
from conftest import cli

from guesscost import Game, Threshold, solve, tree
from guesscost.api.problems import statement_of


def data_of(problem, depth=None, objective="worst"):
    tree(solve(problem, objective=objective), depth).save("plan.html")
    text = Path("plan.html").read_text(encoding="utf-8")
    return json.loads(re.search(r'type="application/json">(.*?)</script>', text)[1])


def test_at_100_it_is_one_small_file_that_names_no_other():
    cli("tree", 100, "-o", "plan.html")
    text = Path("plan.html").read_text(encoding="utf-8")
    assert len(text.encode()) < 400_000
    assert re.findall(r"https?://[^\"]*", text) == ["http://www.w3.org/2000/svg"]


@pytest.mark.parametrize(
    "problem",
    [
        Game(9),
        Game("2..9"),
        Game(9, low_cost="x^2", hit_cost="40 * (x == 3)"),
        Threshold(9, fail_cost=7, passing="high"),
    ],
)
@pytest.mark.slow
def test_the_listings_give_the_table(problem):
    data, statement = data_of(problem), statement_of(problem)

    def price(x, word):
        return statement.problem.price(x - 1, statement.answer(word))

    names = {"defaultdict": defaultdict, "inf": inf, "price": price}
    exec("\n".join(data["listings"]), names)
    count = len(data["whole"]["names"])
    table = names["table"](count)
    for lo, row in enumerate(data["whole"]["costs"], 1):
        ends = range(lo, count + 1)
        assert list(map(int, row.split())) == [table[lo, hi] for hi in ends]
        assert list(map(int, row.split())) == [names["C"](lo, hi) for hi in ends]
    assert not data["plain"] or len(data["listings"][1].splitlines()) == 10


@pytest.mark.parametrize("problem", [Game(7, hit_cost=2), Threshold(7, fail_cost=3)])
def test_the_listings_give_the_table_of_means(problem):
    data, statement = data_of(problem, objective="mean"), statement_of(problem)
    more = int(statement.problem.threshold)

    def chance(word, x, lo, hi):
        counts = {"lower": x - lo + more, "higher": hi - x + more, "hit": 1}
        return Fraction(counts[statement.answer(word)], hi - lo + 1 + more)

    names = {"defaultdict": defaultdict, "chance": chance}
    names["price"] = lambda x, word: statement.problem.price(x - 1, statement.answer(word))
    exec("\n".join(data["listings"]), names)
    means = [Fraction(int(x), n + more) for n, x in enumerate(data["whole"]["costs"][0].split(), 1)]
    assert means == [names["table"](7)[1, n] for n in range(1, 8)]
    assert means == [names["C"](1, n) for n in range(1, 8)]


def test_a_plan_that_scans_keeps_its_short_games():
    sketch = data_of(Threshold(10**9, pass_cost=0, fail_cost=1), depth=4)["sketch"]
    assert [sample["words"] for sample in sketch["samples"]] == ["none pass"]
    assert list(map(len, sketch["trees"])) == [4, 15]


def test_a_plan_shows_itself_with_labels_as_text():
    shown = solve(Game(["<i>", "b", "c&"]))._repr_html_()
    assert "1 guarantees a win on &lt;i&gt;..c&amp;." in shown and "<i>" not in shown


def test_a_large_game_is_sketched_by_many_whole_games():
    assert len(data_of(Game(10**7))["sketch"]["samples"]) >= 30
