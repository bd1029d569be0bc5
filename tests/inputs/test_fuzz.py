import random

import pytest
from fuzz import SEEDS, accepts


@pytest.mark.parametrize("kind", SEEDS)
@pytest.mark.slow
def test_spoilt_input_is_solved_or_refused(kind):
    rng, accepted = random.Random(kind), 0
    for _ in range(3000):
        data = bytearray(rng.choice(SEEDS[kind]))
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(data) + 1), rng.choice(SEEDS[kind])
            piece = other[(start := rng.randrange(len(other))) : start + rng.randint(0, 4)]
            data[at : at + rng.randint(0, 2)] = piece if rng.random() < 0.9 else rng.randbytes(1)
        accepted += accepts(kind, bytes(data))
    assert 100 < accepted < 2900
