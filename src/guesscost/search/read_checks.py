"""Find out whether it was a probe that read the user's checkout, or something like an editor.

Linux does not say who opened a file, so this is an experiment. Pauses, in which nothing of ours
runs, take turns with further runs of the probe, alone and on a clean build. A file that is read in
a pause is somebody else's business. One that is read in every run and in no pause is the probe's.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from guesscost.errors import quoted
from guesscost.git.isolation.reads import Reads
from guesscost.notes import note
from guesscost.probes.executor import TICK, Finished, ProbeExecutor, Trial
from guesscost.verdicts.events import Verdict

# Each pause, in multiples of the longest that a run took to reach the file. They grow, so that a
# program which reads at steady intervals cannot miss them all.
PAUSES = (1, 2, 4)
SHORTEST_WAIT, LONGEST_PAUSE = 0.5, 120  # In seconds.


@dataclass
class _Suspect:
    """A probe under which files were read."""

    trial: Trial
    finished: Finished  # Its latest run.
    files: set[str]  # Those that were read in every run.
    wait: float  # The longest that a run took to reach one.
    runs: int = 1
    pause_ends: float | None = None
    is_running: bool = False


class ReadChecks:
    """An executor that holds back a verdict until the reads under its probe are explained.

    `refuse` gives the verdict of a probe that has read a file.
    """

    def __init__(
        self, probes: ProbeExecutor, reads: Reads, refuse: Callable[[str], Verdict]
    ) -> None:
        self._probes, self._reads, self._refuse = probes, reads, refuse
        self.slots = probes.slots
        self._trials: dict[int, Trial] = {}  # The running ones, by slot.
        self._suspects: dict[int, _Suspect] = {}  # By slot. The first is being checked.
        self._cancelled: list[Finished] = []
        self._read_by_others: set[str] = set()

    def idle(self) -> list[int]:
        return [] if self._suspects or self._cancelled else self._probes.idle()

    def start(self, trial: Trial) -> None:
        self._probes.start(trial)
        self._trials[trial.slot] = trial

    def wait(self) -> list[Finished]:
        finished, self._cancelled = self._cancelled, []
        if len(self._probes.idle()) < self.slots:
            finished += filter(None, map(self._after_a_run, self._probes.wait()))
        elif self._suspects and (cleared := self._pause(next(iter(self._suspects.values())))):
            finished.append(cleared)
        for slot in self._trials:
            seen, suspect = self._reads.seen(slot), self._suspects.get(slot)
            if suspect and suspect.files.intersection(seen):
                self._probes.cancel(slot)  # The rest of the run would tell nothing.
        return finished

    def cancel(self, slot: int) -> None:
        suspect = self._suspects.get(slot)
        if suspect and not suspect.is_running:
            del self._suspects[slot]
            self._cancelled.append(suspect.finished._replace(verdict=Verdict("cancelled")))
        elif slot in self._trials:
            self._suspects.pop(slot, None)
            self._probes.cancel(slot)

    def close(self) -> None:
        self._probes.close()

    def _after_a_run(self, finished: Finished) -> Finished | None:
        """Return the end of a probe, unless it is a suspect now."""
        slot = finished.slot
        trial, suspect = self._trials.pop(slot), self._suspects.get(slot)
        seen = self._reads.seen(slot)
        files = seen.keys() & suspect.files if suspect else seen.keys() - self._read_by_others
        if not files or (finished.verdict.outcome == "cancelled" and not suspect):
            self._suspects.pop(slot, None)
            return finished
        first = min(files, key=seen.__getitem__)
        wait = max(seen[first], suspect.wait if suspect else SHORTEST_WAIT)
        runs = suspect.runs + 1 if suspect else 1
        if runs > len(PAUSES):
            del self._suspects[slot]
            return finished._replace(verdict=self._refuse(first))
        if not suspect:
            note(f"{quoted(first)} was read in your checkout; seeing whether the probe did that")
        self._suspects[slot] = _Suspect(trial, finished, files, wait, runs)
        return None

    def _pause(self, suspect: _Suspect) -> Finished | None:
        """Let a tick of a pause go by. Return the probe's end if others have read its files."""
        slot = suspect.trial.slot
        if suspect.pause_ends is None:
            self._reads.begin(slot, set(suspect.files))
            seconds = min(PAUSES[suspect.runs - 1] * suspect.wait, LONGEST_PAUSE)
            suspect.pause_ends = time.monotonic() + seconds
        time.sleep(TICK)
        self._read_by_others.update(self._reads.seen(slot))
        suspect.files -= self._read_by_others
        if not suspect.files and suspect.finished.verdict.outcome != "cancelled":
            return self._suspects.pop(slot).finished
        if not suspect.files or time.monotonic() >= suspect.pause_ends:
            # What it built from the file the first time would spare it the read.
            suspect.is_running = True
            self.start(suspect.trial._replace(is_afresh=True, rebuilds=True, spares_caches=False))
        return None
