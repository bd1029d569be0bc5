"""The best value: exact for exact readings, and as sure as it says for noisy ones."""

import json
import math
import random
import re
import sys

import numpy as np
import pytest
from conftest import cli

from guesscost import Finder, InputError, find_best
from guesscost.search.stats.pooling import pooled


def highest(function, values, **keywords):
    return find_best(function, values, maximize=True, **keywords)


def noisy(curve, size, seed):
    rng = random.Random(seed)
    return lambda x: curve(x) * math.exp(rng.gauss(0, size))


def hill(x):
    return 100 * math.exp(-(math.log(x / 40) ** 2))


def one_peak(rng, count):
    """Readings that rise to a top, which may be level, and fall. Some at the ends fail."""
    top, width = rng.randrange(count), rng.choice([0, 0, 0, 1, count // 3])
    readings, level = [0] * count, rng.choice([1000, 0.5, -3])
    for side in range(top, -1, -1), range(min(top + width, count - 1), count):
        drop = 0
        for at in side:
            readings[at] = level - drop
            drop += rng.choice([0.01, 1, 30]) * (rng.random() + 0.01)
    readings[top : top + width] = [level] * len(readings[top : top + width])
    if rng.random() < 0.3:
        cut = rng.randrange(count // 4, count) + 1
        readings[cut:] = ["fail"] * (count - cut)
    return readings


@pytest.mark.parametrize("seed", range(30))
def test_exact_readings_give_the_exact_best(seed):
    rng = random.Random(seed)
    readings = one_peak(rng, rng.choice([2, 3, 7, 40, 300]))
    best = max(x for x in readings if x != "fail")
    sign = rng.choice([1, -1])
    signed = [x if x == "fail" else sign * x for x in readings]
    result = find_best(lambda x: signed[x - 1], len(readings), maximize=sign > 0)
    assert (result.best.value, result.best.reading) == (readings.index(best) + 1, sign * best)
    assert len(result.probes) <= 32


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("1..", 40),
        ("40..99", 40),
        ("1..1e15", 40),
        ("0.001..1000", pytest.approx(40, 0.011)),
        ([8, 32, 99], 32),
    ],
)
@pytest.mark.slow
def test_every_kind_of_range(values, expected):
    assert highest(lambda x: hill(float(x)), values).best.value == expected


def test_each_of_a_few_labels_is_tried():
    speeds = {"a": 5, "b": 1, "c": 2, "d": 9, "e": 3, "f": 4, "g": 8}
    assert highest(noisy(speeds.get, 0.01, 1), list(speeds)).best.value == "d"


def test_an_open_range_grows_slowly_and_stops_on_a_plateau():
    result = highest(lambda x: min(x, 50), "1..")
    tried = [each.value for each in result.probes]
    assert result.best.value == 50
    assert max(tried) < 10_000
    assert all(x <= 4 * max(tried[:n]) for n, x in enumerate(tried) if n)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_noisy_readings_give_a_value_as_good(seed):
    result = highest(noisy(hill, 0.05, seed), 256)
    value, reading, low, high = result.best
    assert result.status == "found"
    assert result.confidence >= 0.95
    assert hill(value) >= 95
    assert reading == pytest.approx(hill(value), 0.07)
    assert low <= value <= high
    assert [each.value for each in result.probes[-2:]] == [value, value]
    assert len(result.probes) <= 40


@pytest.mark.slow
def test_the_confidence_holds_at_a_kink():
    def loss(seed):
        cores = random.Random(seed).randint(6, 150)

        def curve(x):
            return min(x / cores, (cores / x) ** 0.4)

        return 1 - curve(highest(noisy(curve, 0.05, seed), 256).best.value)

    assert sum(loss(seed) > 0.05 for seed in range(60)) <= 4


def test_the_cheaper_of_two_as_good_wins():
    prices = {x: 300 - x for x in range(1, 257)}
    assert highest(lambda x: min(x, 16), 256).best.value == 16
    assert highest(lambda x: min(x, 16), 256, cost=prices).best.value > 200
    assert highest(noisy(lambda x: min(x, 16), 0.02, 1), 256).best.value < 32


def test_the_quicker_of_two_as_good_wins():
    finder = Finder("-100..100", minimize=True)
    while (value := finder.ask()) is not None:
        finder.tell(value, max(abs(value), 50), seconds=0.97**value)
    assert finder.result.best.value == 50


def test_the_best_is_found_beside_a_failure(caplog):
    result = highest(lambda x: {"rate": x, "wait": x}, 256, metric="rate", require="wait < 100")
    assert result.best.value == 99
    assert "Ruled out: 100 failed ('wait < 100' was not met)." in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("sign", [1, -1])
def test_a_winner_keeps_a_noisy_limit_in_nine_runs_of_ten(sign, caplog):
    def share_of_the_limit(seed):
        wait = noisy(lambda x: (x / 100) ** sign, 0.15, seed)
        read = lambda x: {"rate": x**sign, "wait": wait(x)}  # noqa: E731
        return (highest(read, 400, metric="rate", require="wait < 1").best.value / 100) ** sign

    shares = list(map(share_of_the_limit, range(20)))
    assert sum(not 0.66 <= each <= 0.83 for each in shares) <= 2
    assert "no value is shown to keep the limit in nine runs of ten" in caplog.text


def test_a_noisy_limit_that_is_far_off_costs_few_runs():
    wait = noisy(float, 0.1, 1)
    result = highest(lambda x: {"a": hill(x), "b": wait(x)}, 256, metric="a", require="b < 110")
    assert result.best.value == 40
    assert len(result.probes) <= 20


@pytest.mark.parametrize("values", ["1..1000", "1.."])
def test_readings_lead_to_the_few_values_that_keep_a_limit(values):
    result = highest(lambda x: {"a": x, "b": abs(x - 700)}, values, metric="a", require="b < 9")
    assert result.best.value == 708


@pytest.mark.parametrize("size", [0, 0.02])
@pytest.mark.parametrize("failing", [range(351, 352), range(330, 400), range(200, 800)])
@pytest.mark.slow
def test_failures_hide_nothing_beyond_them(failing, size):
    read = noisy(float, size, 1)
    result = highest(lambda x: "fail" if x in failing else read(x), "1..1000")
    assert result.best.value >= (950 if size else 1000)


@pytest.mark.parametrize("size", [0, 0.02])
@pytest.mark.parametrize("step", [2, 3, 8, 32])
@pytest.mark.slow
def test_values_that_fail_here_and_there_give_the_best_or_no_claim(step, size):
    read = noisy(hill, size, 1)
    result = highest(lambda x: "fail" if x % step else read(x), 256)
    best = max(map(hill, range(step, 257, step)))
    assert result.status == "ambiguous" or hill(result.best.value) >= best * (0.95 if size else 1)
    assert result.status == "found" or step > 2
    assert len(result.probes) < 80


@pytest.mark.slow
def test_too_many_failures_among_passes_end_the_search():
    result = highest(lambda x: "fail" if 100 < x < 900 else 1000 - abs(x - 500), 1000)
    assert result.status == "ambiguous"
    assert len(result.probes) < 45


@pytest.mark.slow
def test_a_wall_is_doubted_where_values_have_failed_among_passes():
    def outcome(seed):
        read = noisy(lambda x: 1 + (x > 170), 0.03, seed)
        return highest(lambda x: read(x) if x % 2 else "fail", 256)

    assert all(x.status == "ambiguous" or x.best.value > 170 for x in map(outcome, range(8)))


def test_a_lone_pass_is_not_called_the_best():
    result = highest(lambda x: x if x in (38, 999) else "fail", 1000, start=38)
    assert result.status == "ambiguous"


@pytest.mark.slow
def test_an_open_range_goes_on_while_exact_readings_improve():
    assert highest(lambda x: 1000 + math.log(x) if x < 10**7 else 0, "1..").best.value > 9 * 10**6
    assert highest(lambda x: 1 + (2000 < x < 9000), "1..").best.reading == 2
    done = cli("run", "1..", "--minimize", "--", sys.executable, "-S", "-c", "print({} + 0.001)")
    assert re.search(r"No whole number up to \d+ is over 5% better", done.stdout)


def test_each_of_a_few_numbers_is_tried():
    speeds = dict(zip([1, 2, 4, 8, 16, 32, 64, 128], [9, 1, 2, 3, 4, 3, 2, 1], strict=True))
    assert highest(speeds.get, list(speeds)).best.value == 1


def test_a_value_that_read_worse_is_not_as_good():
    def read(x):
        return 90 if x == 5 else 100 + x / 10

    assert highest(read, 9).best[2:] == (6, 9)
    assert highest(lambda x: 1 + (x > 990), 1000).best.reading == 2


def test_one_stray_failure_shuts_nothing_out():
    strays = iter(["fail"])
    result = highest(lambda x: next(strays, x) if x > 60 else x, 256)
    assert result.best.value == 256


def test_a_value_that_fails_once_never_wins():
    calls = []

    def read(x):
        calls.append(x)
        return "fail" if x == 40 and calls.count(x) > 1 else hill(x)

    assert highest(read, 256).best.value == 41


def test_round_readings_must_agree_more_often():
    runs = [len(highest(lambda x, y=each: y / x, 2).probes) for each in (0.12, 0.1234)]
    assert runs[0] >= runs[1] + 2


@pytest.mark.parametrize("read", [lambda x: 7, lambda x: 0, noisy(lambda x: 7, 0.005, 1)])
def test_all_values_may_be_alike(read):
    result = find_best(read, 100)
    assert result.status == "no_change"
    assert result.reason.startswith("all 12 values that were tested read alike, to within")


@pytest.mark.slow
def test_an_end_is_tested_before_it_is_said_to_be_the_best(caplog):
    for seed in range(12):
        caplog.clear()
        result = highest(noisy(lambda x: 1000 + x * (80 - x) / 10, 0.01, seed), 64)
        assert 64 in [each.value for each in result.probes] or "than 64" not in caplog.text


def test_a_best_at_an_end_is_said_to_be(caplog):
    assert find_best(noisy(float, 0.02, 1), "5..50").best.value == 5
    assert "Nothing reads better than 5, an end of the range" in caplog.text
    caplog.clear()
    highest(hill, 256)
    assert "an end" not in caplog.text


@pytest.mark.parametrize(("values", "most"), [(1000, 12), ("1..", 12), (2, 2)])
@pytest.mark.parametrize("answer", ["fail", math.nan])
def test_nothing_passes(values, most, answer):
    result = find_best(lambda x: answer, values)
    assert (result.status, result.best, len(result.probes)) == ("none_pass", None, most)


def test_skipped_values_are_left_alone():
    result = highest(lambda x: "skip" if x == 41 else hill(x), 256, skip="35..40")
    assert result.best.value == 42
    assert not {each.value for each in result.probes} & set(range(35, 41))
    assert find_best(lambda x: "skip", 5).status == "ambiguous"


def test_a_journal_goes_on_alike():
    whole, read = highest(noisy(hill, 0.05, 1), 256), noisy(hill, 0.05, 1)
    for _ in whole.probes:
        finder = Finder(256, maximize=True, journal="j.jsonl")
        finder.tell(value := finder.ask(), read(value))
    assert finder.done
    assert finder.result.best == whole.best


def test_jobs_get_different_values():
    finder, read, sizes = Finder(256, maximize=True, jobs=3), noisy(hill, 0.05, 1), []
    while not finder.done:
        batch = [x for x in (finder.ask() for _ in range(3)) if x is not None]
        sizes.append(len(set(batch)))
        for value in batch:
            finder.tell(value, read(value))
    assert hill(finder.result.best.value) >= 95
    assert sizes.count(3) >= 3


@pytest.mark.parametrize(
    "keywords",
    [{"flaky": True}, {"regression": True}, {"margin": 2}, {"maximize": True, "minimize": True}],
)
def test_what_has_no_meaning_is_refused(keywords):
    with pytest.raises(InputError, match="leave out"):
        find_best(hill, 10, **keywords)


def test_the_command_and_its_reports():
    probe = sys.executable, "-S", "-c", "print('<b>', abs({} - 3) + 1.234, 'ms')"
    done = cli("run", "1..5", "--minimize", "--json", "--journal", "j.jsonl", "--", *probe)
    assert json.loads(done.stdout)["best"] == {"value": 3, "reading": 0.001234, "low": 3, "high": 3}
    assert "<- best" in done.stderr
    assert "Found: 3 is best, at 1.234 ms." in cli("show", "j.jsonl").stdout
    cli("show", "j.jsonl", "-o", "report.html")
    with open("report.html", encoding="utf-8") as file:
        page = file.read()
    assert ", the best value is 3.</h1>" in page
    assert ", best</span>" in page
    assert "<b>" not in page


def test_pooling_makes_light_of_a_spike_and_heeds_drift():
    groups, levels = np.zeros(8, int), np.array([0.01, -0.01] * 3 + [0, 5])
    assert abs(pooled(groups, levels, np.ones(1), 0).means[0]) < 0.1
    steady, drifting = (pooled(groups[:4], levels[:4], np.ones(1), x) for x in (0, 0.85))
    assert steady.covariance[0, 0] == pytest.approx(1 / 4)
    truth = 0.85 ** abs(np.arange(4) - np.arange(4)[:, None])
    assert drifting.covariance[0, 0] == pytest.approx(1 / np.linalg.inv(truth).sum())
