"""The models of noisy readings, each on plain numbers."""

import math
import random
from itertools import product

import numpy as np
import pytest

from guesscost.search.stats.arrays import quantile
from guesscost.search.stats.kalman import CELLS, SHIFT, Filters
from guesscost.search.stats.pairs import PairedTest, Stakes
from guesscost.search.stats.readings import Readings
from guesscost.search.stats.scale import Scale

LOG = Scale(1)


def weighed(series):
    """Filters over the values 0 to 15, and their posterior after these readings."""
    filters = Filters(0, 15)
    for index, reading in series:
        filters.add(index, reading)
    cells = len(filters.edges) - 1
    return filters, filters.weigh(np.array([0.3, 0.1, *[0.6 / cells] * cells]), least=0.05)


def readings_of(shift_at, rounds=4, noise=0.02):
    rng = random.Random(1)
    order = [at for _ in range(rounds) for at in rng.sample(range(16), 16)]
    return [(at, shift_at(at) + rng.gauss(0, noise)) for at in order]


@pytest.mark.parametrize("boundary", [1, 7, 15])
def test_a_step_is_placed_and_measured(boundary):
    filters, chances = weighed(readings_of(lambda at: 0.25 * (at >= boundary)))
    assert chances.cells[boundary - 1] > 0.99
    assert chances.none + chances.creep + chances.cells.sum() == pytest.approx(1)
    assert filters.mean(SHIFT, CELLS.start + boundary - 1) == pytest.approx(0.25, abs=0.03)
    assert filters.noise() == pytest.approx(0.02 * math.sqrt(2), rel=0.4)


def test_a_creep_and_a_shift_too_small_to_count_are_no_step():
    assert weighed(readings_of(lambda at: 0.03 * at))[1].creep > 0.99
    assert weighed(readings_of(lambda at: 0.02 * (at >= 7), noise=0.001))[1].none > 0.99


def test_a_machine_that_drifts_is_no_creep():
    """The values are read in rising order, while the machine's level takes a random walk."""
    for seed in range(5):
        rng, level, series = random.Random(seed), 0, []
        for at in range(16):
            for _ in range(12):
                level += rng.gauss(0.0015, 0.008)
                series.append((at, level + rng.gauss(0, 0.01)))
        assert weighed(series)[1].creep < 0.9


def test_one_outlier_is_no_step():
    series = readings_of(lambda _: 0)
    assert weighed([*series, (15, 0.5)])[1].none > 0.99


def test_the_paired_test_is_a_fair_bet_whatever_the_machine_does():
    readings, total = [3, 9, 9, 1, 2, 2.5, 700, 4], 0
    for coins in product([False, True], repeat=4):
        test, machine = PairedTest(0, 1, 1), iter(readings)
        for coin in coins:
            test.begin_pair(coin, test.difference(LOG) if test.pairs else 0.3, 0.2)
            for at in list(test.order):
                test.add(at, next(machine), LOG)
        total += test.wealth
        assert 0 < test.wealth != 1
    assert total / 16 == pytest.approx(1)


def test_a_reading_out_of_turn_spoils_the_pair():
    test = PairedTest(0, 1, 1)
    test.begin_pair(True, 0.3, 0.1)
    for at, reading in (0, 100), (5, 100), (1, 130):
        test.add(at, reading, LOG)
    assert (test.pairs, test.order, test.wealth) == ([], [], 1)


def test_all_tests_together_stake_no_more_than_one():
    stakes = Stakes()
    tests = [stakes.begin(0, 1) for _ in range(300)]
    assert 0.99 < sum(each.wealth for each in tests) <= 1
    stakes.give_back(tests[1])
    again, further = stakes.begin(0, 1), stakes.begin(0, 1)
    assert again.wealth == tests[1].wealth and further.wealth < tests[-1].wealth


def test_readings_are_exact_only_once_they_have_repeated():
    readings = Readings()
    for at, reading in (0, 5), (9, 7), (0, 5):
        assert not readings.is_exact
        readings.add(at, reading)
    assert readings.is_exact and readings.sure_if_exact(0, 9) == 0
    for _ in range(3):
        readings.add(9, 7)
    assert readings.sure_if_exact(0, 9) == 1 - 2 / 2**4
    readings.add(9, 7.1)
    assert readings.sure_if_exact(0, 9) == 0


@pytest.mark.parametrize("readings", [[2, 50], [-2, -50], [-3, 0, 700]])
def test_a_scale_keeps_the_order_and_undoes_a_shift(readings):
    scale = Scale.fitting(readings)
    low, high = min(readings), max(readings)
    assert (shift := scale.of(high) - scale.of(low)) > 0
    assert scale.shifted(low, shift) == pytest.approx(high)


def test_a_quantile_names_a_cell_and_a_part_of_it():
    weights = np.array([2.0, 0, 4, 2])
    found = [quantile(weights, share) for share in (0, 0.125, 0.5, 1)]
    assert found == [(0, 0), (0, 0.5), (2, 0.5), (3, 1)]
