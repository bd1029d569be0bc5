"""Notice that tracked files change under a probe, as when an editor saves one."""

import os
import stat
from collections.abc import Collection
from pathlib import Path


class Watch:
    """A probe may change tracked files itself. That is believed once a second probe has too."""

    def __init__(self) -> None:
        self._top, self._stamps = Path(), dict[str, tuple[int, ...] | None]()
        self._suspects: set[str] = set()  # What changed under the probe before.
        self._probes_own: set[str] = set()

    def begin(self, top: Path, paths: Collection[str]) -> None:
        """Note how these files stand as a probe starts."""
        self._top = top
        self._stamps = {path: self._stamp(path) for path in paths if path not in self._probes_own}

    def changes(self) -> list[str]:
        """Return the files that have changed since, unless the probes are seen to do that."""
        changed = {path for path, stamp in self._stamps.items() if self._stamp(path) != stamp}
        self._probes_own |= changed & self._suspects
        self._suspects = changed - self._probes_own
        return sorted(self._suspects)

    def _stamp(self, path: str) -> tuple[int, ...] | None:
        try:
            status = os.lstat(f"{self._top}/{path}")
        except OSError:
            return None
        is_a_submodule = stat.S_ISDIR(status.st_mode)
        return () if is_a_submodule else (status.st_ino, status.st_size, status.st_mtime_ns)
