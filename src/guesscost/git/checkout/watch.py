"""Notice that tracked files change under a probe, as when an editor saves one."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path


class Watch:
    """A probe may change tracked files itself. That is believed once a second probe has too."""

    def __init__(self) -> None:
        self._top, self._stamps = "", dict[str, tuple[int, ...] | None]()
        self._latest: dict[str, tuple[int, ...] | None] = {}  # As the last probe left them.
        self._suspects: set[str] = set()  # What changed under the probe before.
        self._probes_own: set[str] = set()

    def begin(self, top: Path, paths: Collection[str], written: Iterable[str]) -> None:
        """Note how these files stand as a probe starts. Only the `written` ones should be new.

        The others keep their stamps from the end of the last probe, which spares a look at each.
        """
        self._top, known, self._latest = f"{top}/", self._latest, {}
        for path in written:
            known.pop(path, None)
        self._stamps = {
            path: known[path] if path in known else self._stamp(path)
            for path in paths
            if path not in self._probes_own
        }

    def go_on(self) -> None:
        """Note that another probe starts, on the files as the last one left them."""
        self._stamps = self._latest or self._stamps

    def changes(self) -> list[str]:
        """Return the files that have changed since, unless the probes are seen to do that."""
        self._latest = dict(zip(self._stamps, map(self._stamp, self._stamps), strict=True))
        changed = {path for path, stamp in self._stamps.items() if self._latest[path] != stamp}
        self._probes_own |= changed & self._suspects
        self._suspects = changed - self._probes_own
        return sorted(self._suspects)

    def _stamp(self, path: str) -> tuple[int, ...] | None:
        try:
            status = os.lstat(self._top + path)
        except OSError:
            return None
        is_a_submodule = stat.S_ISDIR(status.st_mode)
        return () if is_a_submodule else (status.st_ino, status.st_size, status.st_mtime_ns)
