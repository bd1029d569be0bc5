"""The best value where the range has decimals, or the peak is narrow."""

import math
import random
import sys

import pytest
from conftest import cli

from guesscost import Finder, InputError, find_best


def noisy(curve, seed):
    rng = random.Random(seed)
    return lambda x: curve(x) * math.exp(rng.gauss(0, 0.05))


def bowl(x):
    return 1 + (x - 0.3) ** 2


def by_decades(best):
    return lambda x: 1 + 0.3 * math.log10((x + 1e-12) / best) ** 2


def tried(result):
    return [each.value for each in result.probes]


def test_the_command_looks_between_zero_and_one():
    probe = sys.executable, "-S", "-c", "print(1 + ({} - 0.3) ** 2)"
    done = cli("run", "0.0..1.0", "--minimize", "--", *probe)
    assert "Searching 0..1 with decimals for the lowest reading." in done.stderr
    assert "Found: 0.3 is best, at 1." in done.stdout


@pytest.mark.parametrize(
    ("values", "remedy"), [("0..1", r"write 0\.0\.\.1\.0"), ((0.0, 2.5), r"'0\.0\.\.2\.5' or \[")]
)
def test_two_values_that_look_like_ends_are_asked_about(values, remedy):
    with pytest.raises(InputError, match=remedy):
        find_best(bowl, values)


def test_two_values_can_be_compared():
    assert find_best(bowl, "0..1", step=1).best.value == find_best(bowl, [0, 1]).best.value == 0


@pytest.mark.parametrize(
    ("options", "claim"),
    [(["0..2"], "No whole number is"), (["0.0..2", "--tolerance", "1"], "No value at this toler")],
)
def test_the_claim_leaves_out_what_lies_between_the_values(options, claim):
    done = cli("run", *options, "--minimize", "--", sys.executable, "-S", "-c", "print({} + 1.234)")
    assert claim in done.stdout


# The least of each curve is 1.
@pytest.mark.parametrize(
    ("values", "curve"),
    [
        ("100.5..101.5", lambda x: 1 + 10 * (x - 100.75) ** 2),
        ("0.9..0.9999", lambda x: 1 + math.log10((1 - x) / 0.002) ** 2),
        ("0.9..0.9999", lambda x: 1 + math.log10((1 - x) / 0.0007) ** 2),
        ("0.0..0.5", by_decades(2e-6)),
        ("0.0..", by_decades(700)),
        ("-0.5..", bowl),
        ("0.01..0.99", lambda x: 1 + 1000 * abs(x - 0.61234)),
        ("1k..64M", lambda x: 1 + abs(int(x[:-1]) - 30_001) / 100),
    ],
)
@pytest.mark.slow
def test_exact_readings_are_followed_as_finely_as_it_pays(values, curve):
    result = find_best(curve, values)
    assert result.status == "found"
    assert result.best.reading <= 1.03
    assert len(result.probes) <= 32


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_no_value_of_a_sweep_is_much_better(seed):
    rng = random.Random(seed)
    top, power = rng.uniform(0.02, 0.98), rng.choice([1, 2])
    left, right = (10 ** rng.uniform(0, 3) for _ in "lr")

    def curve(x):
        return 1 + max(left * (top - x), right * (x - top)) ** power

    least = min(curve(step / 100_000) for step in range(100_001))
    assert find_best(curve, "0.0..1.0").best.reading <= 1.05 * least


@pytest.mark.parametrize("past", [9, "fail"])
@pytest.mark.slow
def test_a_cliff_is_not_followed_past_the_tolerance(past):
    result = find_best(lambda x: 2 - x if x <= 0.61234 else past, "0.0..1.0")
    assert 0.606 <= result.best.value <= 0.61234
    assert all(round(x, 3) == x for x in tried(result))


@pytest.mark.parametrize(
    ("values", "more"),
    [("1e-5..1", {}), ("0.001..", {}), ("0.0..1.0", {"skip": "0.25..0.35"})],
)
@pytest.mark.slow
def test_probes_get_short_numbers(values, more):
    result = find_best(by_decades(0.3123456), values, **more)
    assert all(float(f"{x:.4g}") == x for x in tried(result))


def test_a_real_range_may_be_taken_as_labels():
    assert find_best(lambda x: bowl(float(x)), "0.25..0.5", labels=True).best.value == "0.3"


@pytest.mark.slow
def test_sizes_are_round_in_binary():
    result = find_best(lambda x: by_decades(5000)(int(x[:-1])), "1k..64M")
    assert all(int(x[:-1]) % 16 == 0 for x in tried(result))


@pytest.mark.slow
def test_a_safe_best_is_a_short_number():
    wait = noisy(float, 1)
    read = lambda x: {"a": x, "b": wait(x)}  # noqa: E731
    best = find_best(read, "0.0..1.0", maximize=True, metric="a", require="b < 0.5").best.value
    assert 0.42 < best == round(best, 3) < 0.475


@pytest.mark.slow
def test_exact_readings_that_reach_zero_end_soon():
    for seed in range(30):
        top = random.Random(seed).uniform(0.1, 0.9)
        result = find_best(lambda x, top=top: (x - top) ** 2, "0.0..1.0", max_probes=30)
        assert (result.status, result.best.value) == ("found", pytest.approx(top, abs=1e-5))


def seeded(jitter, seed):
    """As a training run with a fixed seed: each value has its own luck."""
    curve = by_decades(0.003)
    return lambda x: curve(x) * math.exp(random.Random(f"{seed} {x}").gauss(0, jitter))


@pytest.mark.parametrize(("jitter", "seed"), [(0.005, 0), (0.02, 23)])
@pytest.mark.slow
def test_small_bumps_cost_few_runs(jitter, seed):
    result = find_best(seeded(jitter, seed), "1e-5..1")
    assert result.status == "found"
    assert len(result.probes) <= 20
    others = [x for x in tried(result) if x != result.best.value]
    assert len(others) - len(set(others)) <= 1  # One repeat shows that readings are exact.


def test_readings_that_jump_about_get_no_claim(caplog):
    result = find_best(seeded(0.2, 1), "1e-5..1")
    assert result.status == "ambiguous"
    assert "go up and down by over 5% from value to value" in result.reason
    assert result.best.reading == min(each.reading for each in result.probes)
    assert all(float(f"{x:.4g}") == x for x in tried(result))


def test_readings_may_jump_manyfold():
    assert find_best(seeded(0.7, 2), "1e-5..1").status == "ambiguous"


def test_values_that_were_all_tried_may_jump_about():
    assert find_best(lambda x: 10 + x % 2 - x / 100, 9).status == "found"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "curve"),
    [
        ("1..1000", lambda x: 1 + abs(x - 613) / 20),
        ("1..1e12", lambda x: (30_000 / x + x / 30_000) / 2),
        ("0.9..0.9999", lambda x: 1 + 0.5 * math.log10((1 - x) / 0.0003) ** 2),
        ("0.0..0.1", lambda x: 1.15 - 0.15 * math.exp(-(math.log10(x / 1e-4 + 1e-9) ** 2)) + x),
    ],
)
def test_noise_hides_no_narrow_peak(values, curve):
    found = [find_best(noisy(curve, seed), values).best.value for seed in range(15)]
    assert sum(curve(x) > 1.051 for x in found) <= 1


@pytest.mark.slow
def test_a_journal_goes_on_alike():
    whole = find_best(bowl, "0.0..1.0")
    for _ in whole.probes:
        finder = Finder("0.0..1.0", minimize=True, journal="j.jsonl")
        finder.tell(value := finder.ask(), bowl(value))
    assert finder.done
    assert finder.result.best == whole.best


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "curve"),
    [
        ("1e-6..1", lambda x: 0.0065 / x if x <= 0.0065 else min(x / 0.0065, 5) ** 300),
        ("0.0..10.0", lambda x: 1 + min(5 * math.log(x / 0.56 + 1e-9) ** 2, 0.9 + (x > 1))),
    ],
)
def test_the_climb_is_followed_up_to_the_fall(values, curve):
    found = [find_best(noisy(curve, seed), values).best.value for seed in range(10)]
    assert sum(curve(x) > 1.051 for x in found) <= 1


@pytest.mark.parametrize(
    ("values", "low", "high"),
    [("0.0..2.0", 1.87, 1.93), ("0.0..1.0", 0.9987, 0.9999), ("0.0..", 0.0005, 0.002)],
)
@pytest.mark.parametrize("elsewhere", [500, "fail"])
@pytest.mark.slow
def test_a_narrow_stretch_near_an_end_is_found(values, low, high, elsewhere):
    finder = Finder(values, minimize=True)
    while not low <= (value := finder.ask()) <= high:
        finder.tell(value, elsewhere)
    assert len(finder.result.probes) <= 20


@pytest.mark.slow
def test_noise_is_not_taken_for_jumps():
    rng, first = random.Random(3), {}

    def read(x):
        if len(first) <= 3:  # So the first repeat agrees, as rounded readings may.
            return first.setdefault(x, 1 + x)
        return bowl(x) * math.exp(rng.gauss(0, 0.2))

    assert find_best(read, "0.0..1.0", max_probes=30).status != "ambiguous"


@pytest.mark.parametrize(
    ("options", "reading", "code", "expected"),
    [
        (["0.0..1.0", "--max-probes", "3"], "{}", 4, "The chance that no value is over 5% better"),
        (["1..3"], "7", 3, "1 is as good as any of them, at 7.\nAt 1"),
        (["0..9"], "{} + 1.234", 0, "For those between, write the range from 0.0."),
    ],
)
@pytest.mark.slow
def test_a_result_says_no_more_than_was_seen(options, reading, code, expected):
    probe = sys.executable, "-S", "-c", f"print({reading})"
    done = cli("run", *options, "--minimize", "--", *probe, code=code)
    assert expected in done.stdout + done.stderr


@pytest.mark.slow
def test_it_is_all_one_how_far_a_run_diverges():
    def probes(diverged):
        read = noisy(lambda x: by_decades(0.002)(x) if x < 0.005 else diverged, 1)
        return tried(find_best(read, "1e-6..1", max_probes=10))

    assert probes(1e3) == probes(1e150)
