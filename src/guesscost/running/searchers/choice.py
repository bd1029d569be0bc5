"""Which searcher takes which search."""

from guesscost.running.searchers.firm import FirmSearcher
from guesscost.running.searchers.searcher import Searcher
from guesscost.running.searchers.setup import Setup


def searcher_for(setup: Setup) -> Searcher:
    if setup.rules.confidence:
        from guesscost.running.searchers.flaky import FlakySearcher  # NumPy is slow to import.

        return FlakySearcher(setup)
    return FirmSearcher(setup)
