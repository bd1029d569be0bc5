"""Which values are still built, and how a build compares with a run. It goes by the clock."""

from guesscost.verdicts.events import Ended

KEPT_BUILDS = 4
HIGHEST_PRICE = (
    100  # Of a build, in runs. More would only use up the probes that a search may take.
)


class Builds:
    """The builds that a search has made, and what they and the runs took.

    It assumes that the latest few are still there; if not, runs just seem slower.
    """

    def __init__(self, most_kept: int = KEPT_BUILDS) -> None:
        self._most_kept = most_kept
        self._kept: list[int] = []  # The latest is last.
        self._runs_since = 0  # Since the last build.
        self._builds = self._runs = 0
        self._build_seconds = self._run_seconds = 0.0

    def add(self, ended: Ended) -> None:
        self._runs += 1
        self._run_seconds += ended.seconds
        if ended.at in self._kept:
            self._kept.remove(ended.at)
            self._run_seconds += ended.setup_seconds
            self._runs_since += 1
        else:
            self._builds += 1
            self._build_seconds += ended.setup_seconds
            self._runs_since = 0
        self._kept = [*self._kept, ended.at][-self._most_kept :]

    def markup(self, index: int) -> float:
        """Return how many runs a run at this index counts as.

        A build serves many runs, and cannot be put off for ever. So the longer we go on with the
        builds that we have, the less the next one counts.
        """
        if index in self._kept or not (self._build_seconds and self._run_seconds):
            return 1.0
        price = (self._build_seconds / self._builds) / (self._run_seconds / self._runs)
        return 1 + min(price, HIGHEST_PRICE) / (1 + self._runs_since)
