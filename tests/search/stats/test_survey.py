"""The survey of many metrics, against plain linear algebra; and the machine's speed."""

import numpy as np
import pytest

from guesscost.search.stats import survey as surveys
from guesscost.search.stats.machine import Machine
from guesscost.search.stats.slopes import Slopes
from guesscost.search.stats.survey import Layout, survey

# Six values: a stretch of two cells, a step, and another stretch.
MEMBERS = np.array([[1.0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 1]])
RANKS = np.array([0, 5, 1, 4, 2, 3, 3, 2, 5, 0, 4, 1])
LAYOUT = Layout(RANKS, MEMBERS, np.array([False, True, False]), np.ones(5) / 5)


@pytest.mark.parametrize("drift", [0, 0.25, 0.8])
def test_sizes_are_those_of_generalised_least_squares(drift, monkeypatch):
    monkeypatch.setattr(surveys, "DRIFTS", [(1, drift)])
    readings = np.random.default_rng(1).normal(0, 0.05, (1, 12)) + 0.3 * (RANKS > 0)
    times = np.arange(12)
    precision = np.linalg.inv(np.eye(12) + drift**2 * np.minimum.outer(times, times))
    design = np.eye(6)[RANKS]
    covariance = np.linalg.inv(design.T @ precision @ design)
    levels = covariance @ design.T @ precision @ readings[0]
    residuals = readings[0] - design @ levels
    noise = residuals @ precision @ residuals / 6
    found = survey(LAYOUT, readings, 0.05)
    assert found.size[0] == pytest.approx(np.diff(levels[[0, 2, 3, 5]]))
    variance = noise * (covariance[2, 2] + covariance[3, 3] - 2 * covariance[2, 3])
    assert found.error[0, 1] == pytest.approx(variance**0.5)


def chances(levels, outlier=0):
    ranks = np.tile(RANKS, 3)
    readings = np.random.default_rng(2).normal(0, 0.01, (len(levels), 36))
    readings[:, 1] += outlier
    found = survey(LAYOUT._replace(ranks=ranks), readings + np.array(levels)[:, ranks], 0.05)
    return found.chances(np.array(0.1)).round(1).tolist()


def test_a_shift_is_put_in_its_own_part():
    levels = [[0] * 6, [0, 0, 0.2, 0.2, 0.2, 0.2], [0, 0, 0, 0.2, 0.2, 0.2], [0, 0, 0, 0, 0, -0.2]]
    assert chances(levels) == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_small_shift_one_that_is_undone_and_an_outlier_are_none():
    assert chances([[0, 0, 0, 0.03, 0.03, 0.03], [0, 0.3, 0, 0, 0, 0]]) == [[0, 0, 0]] * 2
    assert chances([[0] * 6], outlier=1) == [[0, 0, 0]]


def test_the_machine_is_taken_out_of_those_metrics_that_follow_it():
    rng, signs = np.random.default_rng(3), np.array([1, 1, 1, 1, -1, 1, 0])
    speed, own = rng.normal(0, 0.2, 12), rng.normal(0, 0.005, (7, 12))
    readings = own + np.outer([1, 1, 1, 1, -1, 0, 0], speed)
    readings[0, 3] = np.nan
    machine = Machine.seen_in(readings, RANKS, signs, signs != 0)
    assert [machine.part_in(row) for row in range(7)] == [1, 1, 1, 1, -1, 0, 0]
    assert np.nanstd(machine.removed(readings), axis=1).max() < 0.02
    assert Machine.seen_in(readings, RANKS, signs, np.arange(7) < 3) is None
    assert (
        Machine.seen_in(rng.normal(0, 0.1, (7, 120)), np.tile(RANKS, 10), signs, signs != 0) is None
    )


def test_a_step_within_a_creep_is_steep_and_the_creep_is_not():
    def slopes(step):
        noise = iter(np.random.default_rng(4).normal(0, 0.01, 99))
        values = [*range(0, 101, 10)] * 3
        return Slopes([(x, np.exp(x / 300 + step * (x > 45) + next(noise))) for x in values], 0.05)

    assert slopes(0).steep_window((0, 100), 1 / 3, []) is None
    window = slopes(0.2).steep_window((0, 100), 0.53, [])
    assert window.span == (40, 50) and slopes(0.2).is_still_steep(window)
    assert not slopes(0).is_still_steep(window)
    assert slopes(0.2).steep_window((0, 100), 0.53, [(30, 60)]) is None
