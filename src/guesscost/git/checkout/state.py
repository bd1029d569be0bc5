"""What a search has done to a repository, written down before it is done."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from guesscost.errors import InputError, option
from guesscost.journal.durable import DurableFile
from guesscost.notes import note
from guesscost.safe_files import wait_for_lock

NAME = "guesscost-bisect"
PATIENCE = 60  # The seconds that we wait for what a killed search left running.


class LockError(InputError):
    """The repository cannot be locked."""


class State:
    """One JSON object a line, each of which updates `facts`. Opening it locks the repository.

    `held` is a second lock, which git and the probes' supervisors inherit. So after a crash, the
    next search can wait until nothing of the last one writes to the checkout any more.
    """

    def __init__(self, git_folder: Path) -> None:
        self._busy = git_folder / "guesscost-busy"
        try:
            self._file = DurableFile(git_folder / NAME)
            self.held = (self._wait_for_the_last_search(),)
        except BlockingIOError:
            raise LockError("another guesscost bisect is at work here; wait for it") from None
        except OSError as error:
            remedy = f"use {option('no_checkout', True)}"
            raise LockError(f"cannot write in the repository: {error.strerror}; {remedy}") from None
        self._file.cut(self._file.data.rfind(b"\n") + 1)  # A crash may have torn the last line.
        self.facts: dict[str, Any] = {}
        for line in self._file.data.splitlines():
            with suppress(ValueError, TypeError):
                self.facts |= json.loads(line)

    def write(self, **changes: Any) -> None:
        self._file.append(json.dumps(changes).encode() + b"\n")
        self.facts |= changes

    def clear(self) -> None:
        self.facts = {}
        self._file.cut(0)

    def close(self) -> None:
        os.close(self.held[0])
        with suppress(OSError):  # On Windows, something that a hook started may have it open.
            self._busy.unlink()
        self._file.close()

    def _wait_for_the_last_search(self) -> int:
        with suppress(BlockingIOError):
            return wait_for_lock(self._busy, 2)
        note("waiting for the last probe or checkout of a search that was killed")
        with suppress(BlockingIOError):
            return wait_for_lock(self._busy, PATIENCE - 2)
        raise InputError(f"a killed search left a process running; end it, or delete {self._busy}")
