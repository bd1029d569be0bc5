"""Inputs that could be taken in two ways, or used to end in a traceback."""

import copy
import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from conftest import document
from helpers import answer_of, sides_of

from guesscost import Game, InputError, find_threshold, solve


@pytest.mark.parametrize(
    ("values", "pair"),
    [
        ("27.02.2026,13.03.2026,02.04.2026", None),
        ("27.02.26,13.03.26", None),
        ("4K,8K,32K,64K,16K", "'64K' before '16K'"),
        ("500ms,2s,900ms", "'2s' before '900ms'"),
        ("2024-01-05,2023-12-01", "'2024-01-05' before '2023-12-01'"),
        ("1.0.0-rc1,1.0.0,1.0.0.post1,1.10.0", None),
        ("512,4K,1MB,2g", None),
        ("64K,32K,16K", None),
        ("small,large,medium", None),
        ("f00dcafe,1234567,0abcdef", None),
    ],
)
def test_labels_that_look_out_of_order(values, pair, caplog):
    Game(values.split(","), labels=True)
    assert not caplog.text
    Game(values.split(","))
    assert pair in caplog.text if pair else not caplog.text


def test_dates_without_dashes(caplog):
    Game("20220125..20221305")
    assert not caplog.text
    Game("20220125..20220205")
    assert "write 2022-01-25..2022-02-05" in caplog.text


@pytest.mark.parametrize(
    ("text", "first"), [('["a", "b", "c"]', "b"), ("[\n 8,\n 16,\n 32\n]", 16)]
)
def test_a_json_list_of_values(text, first):
    result = document("solve", "--values-from", "-", "--cost", 1, stdin=text)
    assert (result["first_guess"], result["worst_cost"]) == (first, 1)


@pytest.mark.parametrize("first", ["NA", "nan", "timeout"])
@pytest.mark.parametrize("rows", [5, 50_000])
def test_a_missing_first_cost_is_no_heading(first, rows):
    Path("t").write_text(first + "\n7" * rows)
    with pytest.raises(InputError, match=f"line 1, .*'{first}' gives no amount"):
        Game(costs="t")


@pytest.mark.parametrize(
    "text",
    [
        "size   time\n----   ----\n8      ~20 s\n16     ~165 s\n1024   300 s\n",
        "   8  20\n  16 165\n1024 300\n",
        "batch size   seconds   remarks\n8   20   warm, 2 runs\n16   165\n1024   300   slow\n",
        "size,seconds,remarks\n8,20,fine\n16,≈165,\n1024,300,near the limit\n",
        "8,20\n16,165,noisy\n1024,300\n",
    ],
)
def test_tables_as_people_type_them(text):
    Path("t").write_text(text, encoding="utf-8")
    plan = solve(Game(costs="t", hit_cost=0))
    assert (plan.first_guess, plan.worst_cost, plan.cost(8, 16)) == (16, 165, 20)


def test_a_pair_is_two_values_and_says_so(caplog):
    assert sides_of(find_threshold(lambda x: x < 9, (1, 4096))) == (1, 4096)
    assert "range(" in caplog.text


@pytest.mark.parametrize("failures", [(), Exception])
def test_a_function_that_trips_over_a_decimal_is_told_why(failures):
    with pytest.raises(TypeError, match=r"use float\(x\)"):
        find_threshold(lambda x: x * 0.5 < 0.3, "0.1..0.9", step=0.1, failures=failures)
    assert find_threshold(lambda x: float(x) < 0.3, "0.1..0.9", step=0.1).passed == Decimal("0.2")


def test_a_result_can_be_copied_and_pickled():
    result = find_threshold(lambda x: x, 99, below=51, margin=10)
    assert (result.safe, result.interval) == (40, (51, 51))
    assert pickle.loads(pickle.dumps(result)) == copy.copy(result) == result


def dies_above_300(x):
    if x > 300:
        os.kill(os.getpid(), signal.SIGKILL)
    return True


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.posix
def test_a_killed_worker_is_a_failure_of_its_own_value_only(jobs, caplog):
    with ProcessPoolExecutor(jobs) as pool:
        result = find_threshold(dies_above_300, 1000, cost=1, jobs=jobs, executor=pool)
    assert answer_of(result) == ("found", 300, 301) and caplog.text.count("a worker died") == 1
