"""Which searcher takes which search."""

from guesscost.running.policies.deterministic import FirmSearcher
from guesscost.running.policies.policy import Searcher
from guesscost.running.setup import Setup


def searcher_for(setup: Setup) -> Searcher:
    if setup.rules.confidence:
        from guesscost.running.policies.bayesian import FlakySearcher  # NumPy is slow to import.

        return FlakySearcher(setup)
    return FirmSearcher(setup)
