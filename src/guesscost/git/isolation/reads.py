"""See which files of the user's checkout are opened, through Linux's inotify.

It does not say who opened them. search/read_checks.py finds that out.
"""

import os
import platform
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path


class Window:
    """A stretch of time in which some files are watched."""

    def __init__(self, files: Collection[str], tells: Callable[[str], bool] = bool) -> None:
        self.files, self.tells, self.began = files, tells, time.monotonic()
        self.opened: dict[str, float] = {}  # The seconds until each was first seen to be.
        self.saved: set[str] = set()


class Reads:
    """Watches the checkout, in one window for each slot.

    It raises OSError on another system, and where the user has no watches left.
    """

    def __init__(self, top: Path) -> None:
        if platform.system() != "Linux":
            raise OSError("only Linux has inotify")
        from inotify_simple import INotify, flags

        self._top, self._inotify = top, INotify()
        self._open = flags.OPEN
        self._mask = flags.OPEN | flags.MODIFY | flags.MOVED_TO | flags.ONLYDIR
        self._prefixes: dict[int, str] = {}  # By watch.
        self._windows: dict[int, Window] = {}

    def begin(self, slot: int, files: Collection[str], tells: Callable[[str], bool] = bool) -> None:
        """Watch these files from now on. Watches are few, so there is one for each folder.

        Names are paths from the top, or full ones. `tells` says whether a read of one matters.
        """
        self._catch_up()
        self._windows[slot] = Window(files, tells)  # First, as the watches may run out.
        folders = {name[: name.rfind("/") + 1] for name in files}
        folders |= {f"{x[: x.rfind('/') + 1]}__pycache__/" for x in files if x.endswith(".py")}
        for prefix in folders.difference(self._prefixes.values()):
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                self._prefixes[self._inotify.add_watch(self._top / prefix, self._mask)] = prefix

    def seen(self, slot: int) -> dict[str, float]:
        """Return the files that were read in a slot's window, each with the seconds until then.

        One that was also saved is in somebody's editor.
        """
        self._catch_up()
        window = self._windows[slot]
        return {x: when for x, when in window.opened.items() if source_of(x) not in window.saved}

    def telling(self, slot: int) -> dict[str, float]:
        """Return those of them that matter, once the probe has ended."""
        tells = self._windows[slot].tells
        return {name: when for name, when in self.seen(slot).items() if tells(source_of(name))}

    def close(self) -> None:
        self._inotify.close()

    def _catch_up(self) -> None:
        for event in self._inotify.read(timeout=0):
            name = self._prefixes.get(event.wd, "") + event.name
            source = source_of(name)
            for window in self._windows.values():
                if event.mask == self._open and (source in window.files or name in window.files):
                    # Bytecode also counts by itself, as no editor's reads drown that out.
                    for each in source, name:
                        window.opened.setdefault(each, time.monotonic() - window.began)
                elif not event.mask & self._open and name == source and name in window.files:
                    window.saved.add(name)


def source_of(name: str) -> str:
    """Return the file that Python's cached bytecode stands for, as only that is opened.

    >>> source_of("a/__pycache__/b.cpython-311.pyc"), source_of("a/b.js")
    ('a/b.py', 'a/b.js')
    """
    folder, is_cached, file = name.rpartition("__pycache__/")
    return f"{folder}{file.partition(os.extsep)[0]}.py" if is_cached else name
