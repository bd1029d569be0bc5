"""Real ranges, units, steps by a ratio, and falling lists."""

import random
from fractions import Fraction
from itertools import pairwise

import pytest
from conftest import cli, document
from helpers import sides_of

from guesscost import Finder, Game, InputError, Threshold, find_threshold, solve
from guesscost.inputs.values.ranges import to_values


def texts(*args, **more):
    values = to_values(*args, **more)
    return [values.text(index) for index in range(values.count)]


@pytest.mark.parametrize(
    ("span", "step", "expected"),
    [
        ("1..20", "x2", "1 2 4 8 16"),
        (20, "x3", "1 3 9"),
        ("1e-6..0.01", "x10", "1e-6 1e-5 0.0001 0.001 0.01"),
        ("0.000001..0.0001", "x10", "0.000001 0.00001 0.0001"),
        ("1e15..1e17", "x10", f"{10**15} {10**16} {10**17}"),
        ("1..12", "x1.5", "1 2 3 5 8 11"),
        ("256m..2g", "x2", "256m 512m 1024m 2048m"),
        ("256Mi..1Gi", "256Mi", "256Mi 512Mi 768Mi 1024Mi"),
        ("500MB..1GB", 250, "500MB 750MB 1000MB"),
        ("1G..2G", "512M", "1024M 1536M 2048M"),
        ("30s..2m", "30s", "30s 60s 90s 120s"),
        ("10m..1h30m", "40m", "10m 50m 90m"),
        ("0..3G", None, "0G 1G 2G 3G"),
    ],
)
def test_finite_forms(span, step, expected):
    assert texts(span, step) == expected.split()
    assert solve(Game(span, step=step)).exact


@pytest.mark.parametrize(
    ("span", "step", "cause"),
    [
        ("1m..10m", None, "minutes or mega"),
        ("1m..", None, "minutes or mega"),
        ("1M..10s", None, "'1M' is a size and '10s' is a time"),
        ("1..32G", None, "only one end"),
        ("1px..9px", None, "'px' is no unit"),
        ("0..10", "x2", "cannot start from 0"),
        ("1..10", "x1", "leads nowhere"),
        ("1..1e9", "x1.00001", "larger ratio"),
        ("10m..1s", None, "write 1s..10m"),
        ("1s..9s", "2G", "'2G'"),
        ("1s..9s", "0s", "step"),
        ("0s..500ms", None, "just one value; use a smaller unit, or write 0.0s..500ms"),
    ],
)
def test_two_readings_get_the_cause(span, step, cause):
    with pytest.raises(InputError, match=cause):
        Finder(span, step=step)


def test_neighbours_lie_within_the_tolerance():
    rng = random.Random(1)
    for _ in range(40):
        low, high = sorted(Fraction(rng.randint(-300, 999), 10 ** rng.randint(1, 4)) for _ in "ab")
        percent = rng.choice([1, 3, 25])
        numbers = texts(f"{float(low)}..{float(high)}", tolerance=f"{percent}%")
        numbers = list(map(Fraction, numbers))
        assert (numbers[0], numbers[-1]) == (low, high)
        near_zero = Fraction(min(high - low, 1), 1000) if low <= 0 <= high else 0
        for a, b in pairwise(numbers):
            assert 0 < b - a <= max(min(abs(a), abs(b)), near_zero) * percent / 100


@pytest.mark.parametrize("seconds", [(1, 1), (600, 1), (1, 600)])
def test_a_learning_rate_takes_at_most_14_probes_whatever_the_clock_says(seconds):
    for limit in 1.005e-7, 3.3e-4, 0.0777, 9.99:
        finder = Finder("1e-7..10", confirm=0)
        while not finder.done:
            rate = finder.ask()
            assert type(rate) is float and float(f"{rate:.3g}") == rate
            finder.tell(rate, rate <= limit, seconds[rate > limit])
        result = finder.result
        assert result.passed <= limit < result.failed <= result.passed * 1.0100001
        assert len(result.probes) <= 14


@pytest.mark.parametrize(
    ("span", "limit", "more"),
    [
        ("0.5..0.99", 0.731, {}),
        ("-1.5..2.5", -0.3, {}),
        ("0.001..", 77.7, {}),
        ("1e-7..10", 0.002, {"cost": "1 + x", "jobs": 3}),
        ("1e-7..10", 0.002, {"tolerance": "0.0001%", "cost": "sqrt(x)"}),
    ],
)
def test_real_ranges(span, limit, more):
    result = find_threshold(lambda x: x <= limit, span, **more)
    assert result.passed <= limit < result.failed <= limit + abs(limit) / 99


def test_a_finer_tolerance_goes_on_in_the_same_journal():
    coarse = find_threshold(lambda x: x < 0.0123456, "1e-7..10", journal="j")
    fine = find_threshold(lambda x: x < 0.0123456, "1e-7..10", journal="k", tolerance="0.01%")
    assert (coarse.passed, fine.passed) == (0.0123, 0.012345)
    again = Finder("1e-7..10", journal="j", tolerance="0.01%")
    assert again.result.passed == 0.0123 < again.ask() < 0.0124


def test_options_take_the_unit_of_the_range():
    result = find_threshold(
        lambda size: int(size.removesuffix("M")) >= 3000,
        "256M..32G",
        passing="high",
        start="4G",
        known={"1G": "fail"},
        tolerance="64M",
        margin="1G",
    )
    assert (result.probes[0].value, result.passed, result.failed) == ("4096M", "3008M", "2944M")
    assert result.safe == "4032M"


@pytest.mark.posix
def test_the_command_gets_values_as_typed():
    script = 'case {} in *s) test "$(echo {} | tr -d s)" -ge 47;; *) exit 127;; esac'
    result = document("run", "1s..10m", "--passing", "high", "--", "sh", "-c", script)
    assert (result["passed"], result["failed"]) == ("47s", "46s")
    assert result["plan"]["method"] == "as-it-goes"
    assert "--step" in cli("solve", "1e-7..10", code=2).stderr


@pytest.mark.parametrize(
    "span", ["0.0..1.0", "0..1.0", "0.00..1", "-1.0..1.0", "0.0..", "0.0..1e9"]
)
def test_an_end_with_decimals_makes_a_range_real(span):
    assert sides_of(find_threshold(lambda x: x <= 0.5, span)) == (0.5, 0.505)


@pytest.mark.parametrize(
    ("span", "step", "expected"),
    [
        ("1.0s..5s", None, ("2.5s", "2.52s")),
        ("1s..5.0s", None, ("2s", "3s")),
        ("1..2.5e6", None, (2, 3)),
        ("1.0..5.0", 1, (2, 3)),
    ],
)
def test_which_ranges_stay_whole(span, step, expected):
    result = find_threshold(lambda x: float(str(x).rstrip("s")) <= 2.5, span, step=step)
    assert repr(sides_of(result)) == repr(expected)


def test_zero_to_one_stays_whole_with_a_note(caplog):
    assert sides_of(find_threshold(lambda x: x < 0.5, "0..1")) == (0, 1)
    assert "took 0..1 as whole numbers; for decimals, write 0.0..1.0" in caplog.text


def test_the_verdicts_of_whole_numbers_count_among_real_ones():
    find_threshold(lambda x: x <= 23.5, "1.0..64.0", step=1, journal="j")
    assert 23 < Finder("1.0..64.0", journal="j").ask() < 24


def test_falling_numbers_are_the_same_list_and_keep_their_costs():
    falling = solve(Threshold([256, 128, 64, 32], cost=[1, 50, 9, 70]))
    rising = solve(Threshold([32, 64, 128, 256], cost=[70, 9, 50, 1]))
    assert (falling.first_guess, falling.mean_cost) == (rising.first_guess, rising.mean_cost)
    assert document("solve", "--values", "256,128,64") == document(
        "solve", "--values", "64,128,256"
    )
    with pytest.raises(InputError, match="64 comes after 32"):
        Game([256, 32, 64, 512])


@pytest.mark.parametrize(
    ("span", "limit", "expected"),
    [
        ("-0.5..", 0.3, (0.3, 0.302)),
        ("-0.5..", 250, (250, 252)),
        ("-0.5..1e9", 0.03, (0.03, 0.0302)),
        ("0s..", 17, ("17s", "18s")),
        ("0M..1T", 17, ("17M", "18M")),
    ],
)
def test_a_wide_range_from_zero_is_fine_near_zero(span, limit, expected):
    result = find_threshold(lambda x: float(str(x).rstrip("sM")) <= limit, span, confirm=0)
    assert sides_of(result) == expected
    assert len(result.probes) <= 20


@pytest.mark.parametrize(
    ("span", "limit", "expected"),
    [
        ("1000.0..1010.0", 1003.33, (1003.3, 1003.4)),
        ("-100.5..-99.5", -100.1234, (-100.13, -100.12)),
        ("0.99..0.9999", 0.99777, (0.99775, 0.9978)),
    ],
)
def test_a_narrow_range_gets_a_finer_tolerance(span, limit, expected):
    assert sides_of(find_threshold(lambda x: x <= limit, span)) == expected


def test_the_tolerance_in_force_is_named():
    done = cli("run", "1000.0..1010.0", stdin="q\n", code=1)
    assert "to within 0.01%" in done.stdout + done.stderr
