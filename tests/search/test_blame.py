"""How often a noisy search blames an innocent value. The searches are seeded.

At 80% confidence it may be one in five. A low confidence keeps the searches short, and makes a
model that claims too much show within few of them.
"""

import math
import random

import pytest

from guesscost import find_threshold

CONFIDENCE = 0.8
SEARCHES = [10, pytest.param(60, marks=pytest.mark.slow)]


def flaky(rng, culprit):
    def probe(x):
        return rng.random() >= (0.6 if x >= culprit else 0.15)

    return find_threshold(probe, 12, flaky=True, confidence=CONFIDENCE, max_probes=120)


def regression(rng, culprit):
    level = 0

    def probe(x):
        nonlocal level
        level += rng.gauss(0, 0.03)
        return math.exp(level + rng.gauss(0, 0.08)) * (1.3 if x >= culprit else 1)

    return find_threshold(probe, 12, regression=True, confidence=CONFIDENCE, max_probes=120)


@pytest.mark.parametrize("searches", SEARCHES)
@pytest.mark.parametrize("search", [flaky, regression])
def test_where_one_value_is_to_blame(search, searches):
    right = wrong = 0
    for seed in range(searches):
        rng = random.Random(seed)
        result = search(rng, culprit := rng.randint(2, 12))
        if result.status == "found":
            holds_it = result.interval[0] <= culprit <= result.interval[1]
            right, wrong = right + holds_it, wrong + (not holds_it)
    assert wrong <= searches * (1 - CONFIDENCE) and right >= searches / 2


@pytest.mark.parametrize("searches", SEARCHES)
@pytest.mark.parametrize("search", [flaky, regression])
def test_where_none_is(search, searches):
    statuses = [search(random.Random(seed), math.inf).status for seed in range(searches)]
    assert statuses.count("found") <= searches * (1 - CONFIDENCE) and "aborted" not in statuses
