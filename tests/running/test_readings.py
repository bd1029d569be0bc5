"""Verdicts from numbers, and aiming by them."""

import math
import random

import pytest
from conftest import cli, document

from guesscost import Command, InputError, find_threshold
from guesscost.running.readings import Limit


@pytest.mark.parametrize(
    ("output", "below", "match", "reading"),
    [
        ("warming up 3 times\np99 12.5\n", 1, None, 12.5),
        ("12.5 is the p99 of v1.2.3.", 1, None, 12.5),
        ("took 1,234.5 ms", 1, None, 1234.5),
        ("loss=-1.5e-3.", 1, None, -0.0015),
        ("batch 8-16", 1, None, 16),
        ("took 950ms", "1s", None, 0.95),
        ("real 1m2.5s", "1s", None, 62.5),
        ("elapsed 0:01:02", "1s", None, 62),
        ("p50: 3ms p99: 7ms\np50: 4ms p99: 9ms n=100", "1s", r"p50: (\d+)", 0.004),
        ("size64 of 99", 1, r"size(\d+)", 64),
        ("rate 7 of 99", 1, r"rate \d+", 7),
        ("done", 1, None, None),
        ("step 3 loss nan", 1, None, None),
        ("took 950", "1s", None, None),
        ("real 1m2.5s", 100, None, None),
        ("rate 7", 1, "speed (.*)", None),
    ],
)
def test_the_number_that_counts(output, below, match, reading):
    verdict = Limit(below, None, match).judge_output(output, "")
    assert (verdict.reading, verdict.outcome == "abort") == (reading, reading is None)


def test_any_output_is_read_or_aborts():
    rng, pieces = random.Random(1), [*"0123456789.,:-+e m s", "nan", "ms", "\n", "1e999", "9" * 400]
    for _ in range(5000):
        limit = Limit(rng.choice([5, "5s"]), None, rng.choice([None, r"(\d)?", r"\S+"]))
        verdict = limit.judge_output("".join(rng.choices(pieces, k=rng.randrange(9))), "")
        assert verdict.outcome == "abort" or math.isfinite(verdict.reading)


def test_times_in_changing_units_need_a_limit_with_one():
    limit = Limit(100, None, None)
    assert [limit.judge_output(text, "").outcome for text in ("50ms", "1.2s")] == ["pass", "abort"]


def test_a_command_with_a_limit():
    script = "echo $(({} * {})); echo warning 7 >&2; [ {} -lt 900 ]"
    result = document("run", 1000, "--below", 10_000, "--", "sh", "-c", script)
    assert (result["passed"], result["failed"], result["passed_text"]) == (99, 100, "99")
    assert all(each["reading"] == each["value"] ** 2 for each in result["probes"])
    command = Command(["sh", "-c", "echo rate {} >&2; echo 0"])
    assert find_threshold(command, 99, above=7, match=r"rate (\d+)", passing="high").passed == 8


def test_no_number_is_an_abort_that_shows_the_output():
    done = cli("run", 9, "--below", 5, "--", "echo", "all fine", code=1)
    assert "printed no number" in done.stderr and "| all fine" in done.stderr
    for answer in None, True, "pass", math.nan:
        assert find_threshold(lambda x, a=answer: a, 9, below=5)[:2] == ("aborted", None)
    with pytest.raises(InputError, match="needs a limit"):
        find_threshold(abs, 9, match="x")


@pytest.mark.parametrize("curve", [lambda x: 3 * x + 20, lambda x: x * x, lambda x: 1 / (4200 - x)])
def test_a_smooth_reading_takes_few_probes(curve):
    counts = []
    for boundary in range(5, 4096, 97):
        result = find_threshold(curve, 4096, cost=1, below=curve(boundary + 0.5))
        assert result[1:3] == (boundary, boundary + 1)
        counts.append(len(result.probes))
    assert sum(counts) / len(counts) < 0.7 * 12


@pytest.mark.parametrize("more", [{"cost": 1}, {"pass_cost": 1, "fail_cost": 10}])
def test_a_misleading_reading_costs_at_most_two_probes_more(more):
    for boundary in range(301):
        plain = find_threshold(lambda x, b=boundary: x <= b, 300, **more)
        for curve in (
            lambda x, b=boundary: x + 1e6 * (x > b),
            lambda x, b=boundary: 999 - 1 / x if x <= b else 2000 + x * x,
            lambda x, b=boundary: random.Random(x).random() * 999 + 1001 * (x > b),
        ):
            aimed = find_threshold(curve, 300, below=1000, **more)
            assert aimed[:3] == plain[:3] and len(aimed.probes) <= len(plain.probes) + 2
