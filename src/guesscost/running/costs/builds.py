"""Which values are still built, and how a build compares with a run. It goes by the clock."""

from guesscost.running.events import Ended

KEPT_BUILDS = 4


class Builds:
    """It takes the latest few values to be built. If they were not, runs just seem slower."""

    def __init__(self) -> None:
        self.kept: list[int] = []  # The latest is last.
        self.runs_since = 0  # Since the last build.
        self._builds = self._runs = 0
        self._build_seconds = self._run_seconds = 0.0

    def add(self, ended: Ended) -> None:
        self._runs += 1
        self._run_seconds += ended.seconds
        if ended.at in self.kept:
            self.kept.remove(ended.at)
            self._run_seconds += ended.setup_seconds
            self.runs_since += 1
        else:
            self._builds += 1
            self._build_seconds += ended.setup_seconds
            self.runs_since = 0
        self.kept = [*self.kept, ended.at][-KEPT_BUILDS:]

    @property
    def price(self) -> float:
        """Of a build, in runs."""
        if not (self._build_seconds and self._run_seconds):
            return 0.0
        return (self._build_seconds / self._builds) / (self._run_seconds / self._runs)
