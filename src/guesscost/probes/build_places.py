"""Where a setup leaves each build. Builds count as separate only where that can be seen."""

import os
import re
from collections.abc import Hashable

from guesscost.errors import InputError
from guesscost.notes import note
from guesscost.probes.executor import Trial
from guesscost.probes.program import Program

_VALUE = re.compile(r"\$GUESSCOST_VALUE\b|\$\{GUESSCOST_VALUE\}|%GUESSCOST_VALUE%")
_NAME = re.compile(r"[-\w./\\:@+~]*\{\}[-\w.@+~]*")  # A path up to the part that holds the value.


class BuildPlaces:
    """A worktree keeps its own build, and so does a slot that the setup names.

    A value keeps its own if the command has a name with the value in it, and the setup has that
    name too, or is seen to write there. Otherwise each build replaces the last.
    """

    def __init__(
        self, setup: str | None, program: Program | None, jobs: int, in_worktrees: bool
    ) -> None:
        script = _VALUE.sub("{}", str(setup))
        command = _VALUE.sub("{}", " ".join(program.args)) if program else ""
        self._names = set(_NAME.findall(command))
        self._is_by_value = bool(_shared_names(command, script))
        self._is_by_slot = not setup or in_worktrees or "GUESSCOST_SLOT" in script
        self._jobs = jobs
        self._before: list[object] | None = None  # How the names stood before the first build.
        self._has_looked = False
        self.is_shared = False  # Whether all builds were seen to go to one place.
        if jobs > 1 and program and not (self._is_by_slot or self._names):
            raise InputError(
                "several jobs would overwrite each other's setup; "
                "build into a path with {} in it, and name that in the command"
            )

    @property
    def may_overlap(self) -> bool:
        """Whether one value may be built while another is probed."""
        return (self._is_by_slot or self._is_by_value) and not self.is_shared

    def place_of(self, trial: Trial) -> Hashable:
        """Return where a trial's build goes. Another build to the same place replaces it."""
        if self.is_shared:
            return "environment"
        if trial.place and trial.place.checkout is not None:
            return "checkout", trial.place.checkout
        if self._is_by_value:
            return "value", trial.at
        return "slot", trial.slot if self._is_by_slot else 0

    def share(self, place: str) -> None:
        """Note that the setups or probes of all worktrees write to this one place."""
        if not self.is_shared:
            self.is_shared = True
            note(
                f"all worktrees write to {place}, so one runs at a time; "
                "to run several, have each install into a place of its own"
            )

    def before_a_build(self, trial: Trial) -> None:
        self._before = self._stamps(trial)

    def after_a_build(self, trial: Trial) -> None:
        """See whether the setup has written to one of the command's names."""
        if self.may_overlap or self.is_shared:
            return
        self._is_by_value = self._stamps(trial) != self._before
        if self._jobs > 1 and not (self._is_by_value or self._has_looked):
            note(
                "the setup was not seen to build each value in a place of its own, so one probe "
                "runs at a time; build into a path with {} in it, and name that in the command"
            )
        self._has_looked = True

    def _stamps(self, trial: Trial) -> list[object]:
        paths = [name.replace("{}", trial.text) for name in sorted(self._names)]
        return [os.path.exists(path) and os.stat(path).st_mtime_ns for path in paths]


def _shared_names(command: str, script: str) -> set[str]:
    """Return the names with the value in them that both have, but no flags or quantities."""
    own, built = ({os.path.normpath(x) for x in _NAME.findall(text)} for text in (command, script))
    return {name for name in own & built if not name.startswith(("-", "{}"))}
