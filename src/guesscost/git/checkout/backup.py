"""The user's own files, for the length of a search in their checkout.

A manifest lists every file as the search found it. One that a checkout would touch is first moved
out of the way and later moved back, so it is the very same file. Against what a probe may do, there
are also copies and hard links. Anything else that is in the way, and that git does not hold, is
kept for the user to look at.
"""

import json
import os
import re
import shutil
import stat
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guesscost.display.shell import some
from guesscost.errors import GuesscostError, option
from guesscost.git.checkout.removals import Removals
from guesscost.git.checkout.transfers import DRAFT, copy, link, move
from guesscost.git.checkout.writers import open_for_writing, still_changing
from guesscost.git.status import is_blob
from guesscost.git.tree_files import (
    Files,
    is_file,
    is_folder,
    parents_of,
    same_contents,
    walk,
)
from guesscost.probes.executor import UntestableError
from guesscost.safe_files import replacing

MOST_COPIES, MOST_COPIED_BYTES = 2000, 2**26
# Folders of kept files, beside one for each commit.
EARLIER, REMOVED, IN_THE_WAY = "before", "removed", "in-the-way"
# Tools rebuild these as a whole, and old files put back among the new would break them.
_CACHES = ("node_modules", "__pycache__")
OPAQUE_FOLDER_MARKERS = (".git", "CACHEDIR.TAG", "pyvenv.cfg", "conda-meta")


class Stamp(NamedTuple):
    mode: int
    size: int
    modified: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_mode, status.st_size, status.st_mtime_ns)


class Backup(Files):
    """The user's files while a search runs in their checkout.

    `folder` holds the manifest and the saved files. What is kept goes under `kept`.
    """

    is_the_users = True

    def __init__(self, top: Path, folder: Path, kept: Path) -> None:
        super().__init__(top)
        self._manifest, self.kept = folder / "manifest", kept
        self._folder, self._copies, self._latest = folder, folder / "copies", folder / "latest"
        saved = json.loads(self._manifest.read_bytes()) if self.exists() else {}
        self._stamps = {path: Stamp(*stamp) for path, stamp in saved.get("stamps", {}).items()}
        self.blobs: dict[str, str] = saved.get("blobs", {})  # Of the files that were tracked.
        self._edited = set(saved.get("edited", ()))
        self._ignored = set(saved.get("ignored", ()))
        self._units = set(saved.get("units", ()))  # Folders whose contents are not listed.
        self._tracked_folders = _folders_of(self.blobs)
        self._removals = self._new_removals()
        self._shown: set[str] = set()  # What probes see wherever their commit leaves room.
        self.in_use: set[str] = set()  # Tracked files that another program is writing.
        self._seen_at_rest: set[str] = set()
        self.is_ending = False
        self.returned: list[str] = []  # Removed by something else, and put back.
        self.lost: list[str] = []  # Changed or removed by something else, and not saved.

    def exists(self) -> bool:
        return self._manifest.exists()

    def take(self, blobs: dict[str, str], edited: set[str], unignored: set[str]) -> None:
        """Record and save the user's files, before the first checkout.

        `edited` are the tracked files whose contents no commit may hold.
        """
        self.blobs, self._edited, self._tracked_folders = blobs, edited, _folders_of(blobs)
        self._stamps = {path: Stamp.of(at) for path, at in walk(self.top, "", self._enters)}
        if is_folder(self.top / ".git"):
            del self._stamps[".git"]
        files = [path for path, stamp in self._stamps.items() if _has_contents(stamp)]
        self._ignored = set(files) - unignored - blobs.keys()

        def urgency(path: str) -> tuple[bool, bool, int, int]:
            depth = path.count("/") if path in self._ignored else 0
            return path in blobs, path in self._ignored, depth, self._stamps[path].size

        copies = total = 0
        for path in sorted(files, key=urgency):
            size = self._stamps[path].size
            if path in edited or (copies < MOST_COPIES and total + size <= MOST_COPIED_BYTES):
                with suppress(PermissionError, FileNotFoundError):
                    _copy(self.top / path, self._copies / path)
                copies, total = copies + 1, total + size
                self._shown.update([] if path in blobs else [path])
        self._removals = self._new_removals()
        self._removals.hold_all()
        for path in self._repositories():
            with suppress(OSError):
                shutil.copytree(self.top / path, self._copies / path, True, copy_function=link)
        self._write_manifest()

    def discard(self) -> None:
        """Delete the backup.

        The manifest goes first: without it, what is left counts for nothing.
        """
        self._manifest.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def to_leave(self, changed: Collection[str]) -> set[str]:
        """Return the files that another program is writing, as moving one would corrupt it.

        No probe may see them, so any checkout but the last raises GuesscostError.
        """
        suspects = {
            path for path in changed if is_file(self.top / path) and not self.explains(path)
        }
        if suspects:
            self.in_use |= suspects & open_for_writing(self.top)
            self.in_use |= still_changing(self.top, suspects - self.in_use - self._seen_at_rest)
            self._seen_at_rest |= suspects
        if self.in_use and not self.is_ending:
            raise GuesscostError(
                f"another program is writing to {some(self.in_use)}, which a checkout would move; "
                f"go on with {option('worktree', True)}"
            )
        return self.in_use.intersection(changed)

    def is_unit(self, folder: str) -> bool:
        return folder in self._units and not self._was_moved(folder)

    def clear(self, paths: Iterable[str], in_git: Collection[str], label: str) -> None:
        paths = list(paths)
        unlisted = {
            name: Stamp.of((self.top / name).lstat())
            for path in paths
            if self._units.intersection(parents_of(path))
            for name in self.in_the_way(path)
            if name not in in_git and name not in self._stamps
        }
        if unlisted:
            self._stamps |= unlisted
            self._write_manifest()
        super().clear(paths, in_git, label)

    def remove(self, path: str, in_git: bool, label: str) -> None:
        place, saved = self.top / path, self._saved(path)
        if path.endswith("/.git") and path in self._units:
            raise UntestableError(f"it has a file in place of your repository {path}")
        if self.is_in_place(path):
            move(place, Path(self._moved(path)))
            self._shown.update([] if path in self.blobs else [path])
        elif in_git or (saved and same_contents(place, saved)):
            place.unlink()
        else:
            move(place, self.keeping_folder(label, [path]) / path)

    def keeping_folder(self, label: str, paths: list[str]) -> Path:
        self.kept.mkdir(mode=0o700, exist_ok=True)
        folder, count = self.kept / label, 1
        while any(map(Files(folder).is_taken, paths)):
            count += 1
            folder = self.kept / f"{label}-{count}"
        return folder

    def show(self, tracked: Collection[str], cleared: Iterable[str]) -> None:
        """Give the next probe the user's untracked files, wherever its commit has none."""
        for path in sorted(self._shown):
            if self._was_moved(path) and self._make_room(path, tracked):
                move(Path(self._moved(path)), self.top / path)
        self._return_removed(self._shown, tracked)
        for folder in _folders_of(cleared) & self._stamps.keys() - self._tracked_folders:
            if stat.S_ISDIR(self._stamps[folder].mode):  # Git removes a folder with its last file.
                self._make_folder(folder)

    def show_edit(self, path: str) -> None:
        """Put the user's hidden edit in place of git's version.

        It gets the present time, so that a build notices.
        """
        if (saved := self._saved(path)) and not same_contents(saved, self.top / path):
            self.clear([path], [path], IN_THE_WAY)
            copy(saved, self.top / path)
            os.utime(self.top / path, follow_symlinks=False)

    def explains(self, path: str) -> bool:
        """Tell whether a path holds the user's own file, or is empty because we moved that."""
        if not os.path.lexists(self.top / path):
            return path not in self._stamps or self._was_moved(path)
        saved = self._saved(path)
        return self.is_in_place(path) or bool(saved and same_contents(saved, self.top / path))

    def return_repositories(self) -> None:
        for path in self._repositories():
            if not self.is_taken(path) and (self._copies / path).exists():
                self._make_folder(os.path.dirname(path))
                shutil.copytree(self._copies / path, self.top / path, True, copy_function=link)

    def restore(
        self, tracked: Collection[str], replaceable: Collection[str], in_git: Collection[str]
    ) -> None:
        """Put the user's files back. Among `tracked` paths, take only those that are `replaceable`.

        What stands there is deleted if it is `in_git`, and is otherwise kept.
        """
        absent = [path for path in replaceable if path not in self._stamps]
        self.clear([at for at in absent if not is_folder(self.top / at)], in_git, IN_THE_WAY)
        self.prune(absent, self._stamps)
        self._return_removed(self._stamps, tracked)
        for path, stamp in self._stamps.items():
            if path in self._units and not (self._saved(path) or is_folder(self.top / path)):
                self.lost += [] if path.endswith("__pycache__") else [path]
            elif not stat.S_ISDIR(stamp.mode) or (path in self._units and self._saved(path)):
                if not self.is_in_place(path):
                    self._restore_file(path, tracked, path in replaceable, in_git)
            elif path not in self._tracked_folders:
                self._make_folder(path)
        for path, stamp in self._stamps.items():
            if stat.S_ISDIR(stamp.mode) and is_folder(self.top / path):
                self._restore_mode(path)

    def new_paths(self) -> list[str]:
        """Return what has appeared in the listed folders, but for caches."""
        new = []
        folders = [path for path, stamp in self._stamps.items() if stat.S_ISDIR(stamp.mode)]
        for prefix in "", *(f"{folder}/" for folder in folders if folder not in self._units):
            with suppress(OSError):
                names = set(os.listdir(self.top / prefix)) - {".git", "__pycache__"}
                new += [prefix + name for name in names if prefix + name not in self._stamps]
        return [path for path in new if not os.path.exists(self.top / path / "CACHEDIR.TAG")]

    def remove_drafts(self) -> None:
        """Remove the copy that was under way, if a crash has left one in the checkout."""
        for path in self.new_paths():
            if re.fullmatch(rf"{DRAFT}|\.guesscost-[0-9a-f]{{12}}", os.path.basename(path)):
                Files(self.top).clear([path], (), "")

    def _new_removals(self) -> Removals:
        versions = {
            path: (stamp.size, stamp.modified)
            for path, stamp in self._stamps.items()
            if _has_contents(stamp) and path not in self.blobs
        }
        return Removals(self.top, self._latest, self._copies, versions, self._tracked_folders)

    def _return_removed(self, paths: Iterable[str], tracked: Collection[str]) -> None:
        """Put back what something has removed of these files and their neighbours, if safe."""

        def locate(path: str) -> Path | None:
            if self._was_moved(path):
                return Path(self._moved(path))
            is_there = path not in tracked and self.in_the_way(path) == [path]
            return self.top / path if is_there else None

        for path in self._removals.returnable(paths, locate):
            if path not in tracked and self._make_room(path, tracked):
                self._removals.put_back(path)
                self.returned.append(path)

    def _keep_removed(self, path: str, first: Path) -> None:
        """Keep a removed file that cannot go back: as it was last, and as it was at first."""
        newest = self._removals.newest(path) or first
        if newest != first and same_contents(first, newest):
            first.unlink()
        elif newest != first:
            move(first, self.keeping_folder(EARLIER, [path]) / path)
        move(newest, self.keeping_folder(REMOVED, [path]) / path)

    def _restore_file(
        self, path: str, tracked: Collection[str], replaceable: bool, in_git: Collection[str]
    ) -> None:
        place, saved, stamp = self.top / path, self._saved(path), self._stamps[path]
        was_moved = self._was_moved(path)
        if not saved:
            if replaceable:
                self._restore_mode(path)
                self.lost += [] if path in in_git else [path]
            elif path not in self.blobs and _has_contents(stamp):
                self.lost.append(path)
        elif not was_moved and same_contents(saved, place):
            if _are_linked(saved, place) and Stamp.of(saved.lstat())[1:] != stamp[1:]:
                self.lost.append(path)
            self._restore_mode(path)
        elif replaceable:
            # A build of another commit must not look fresh, nor one of these very bytes stale.
            modified = place.lstat().st_mtime_ns if same_contents(saved, place) else time.time_ns()
            modified = min(modified, time.time_ns())
            self.clear([path], in_git, IN_THE_WAY)
            self._make_folder(os.path.dirname(path))
            move(saved, place)
            os.utime(place, ns=(modified, modified), follow_symlinks=False)
        elif path in self.blobs and path not in self._edited and is_blob(saved, self.blobs[path]):
            pass  # The user has moved on, and a commit holds it.
        elif path not in self.blobs and was_moved and self._make_room(path, tracked):
            move(saved, place)
        elif path not in self.blobs and not was_moved and not os.path.lexists(place):
            self._keep_removed(path, saved)
        elif not self._was_added_to(path, saved):
            move(saved, self.keeping_folder(EARLIER, [path]) / path)

    def _was_added_to(self, path: str, saved: Path) -> bool:
        """Tell whether the file in place begins with all that the saved one holds."""
        place = self.top / path
        if not (is_file(saved) and is_file(place)) or saved.stat().st_size > MOST_COPIED_BYTES:
            return False
        with place.open("rb") as file:
            return file.read(len(whole := saved.read_bytes())) == whole

    def _enters(self, folder: str) -> bool:
        """Tell whether a folder's files are backed up one by one.

        That leaves out caches, environments, other repositories, and the rest of a home folder.
        """
        if folder in self._tracked_folders:
            return True
        if (
            os.path.basename(folder) in (".git", *_CACHES)
            or any(os.path.lexists(self.top / folder / mark) for mark in OPAQUE_FOLDER_MARKERS)
            or (self.top / folder) in self._manifest.parents
            or Path(os.path.expanduser("~")).is_relative_to(self.top)
        ):
            self._units.add(folder)
        return folder not in self._units

    def _repositories(self) -> list[str]:
        """Return the git folders that submodules have inside them."""
        return [path for path in self._units if path.endswith("/.git")]

    def _moved(self, path: str) -> str:
        """Return where a path is moved to.

        Whole folders go apart from single files, which may have been taken out of them.
        """
        return f"{self._folder}/{'moved-folders' if path in self._units else 'moved'}/{path}"

    def _was_moved(self, path: str) -> bool:
        """Tell whether the backup holds the moved original of a path.

        The saved folders mirror the manifest, so a listed path can only mean its own file.
        """
        if path not in self._stamps or not os.path.lexists(self._moved(path)):
            return False
        moved = Path(self._moved(path))
        # On a full disk, release 0.2.0 could leave the start of a copy beside the whole file.
        is_torn = moved.lstat().st_size < self._stamps[path].size and self._has_its_stamp(path)
        return is_folder(moved) == (path in self._units) and (path in self._units or not is_torn)

    def _saved(self, path: str) -> Path | None:
        if self._was_moved(path):
            return Path(self._moved(path))
        places = (self._copies / path, self._latest / path) if path in self._stamps else ()
        return next((x for x in places if os.path.lexists(x) and not is_folder(x)), None)

    def is_in_place(self, path: str) -> bool:
        """Tell whether the user's own file is there, and unchanged."""
        return self._has_its_stamp(path) and not self._was_moved(path)

    def _has_its_stamp(self, path: str) -> bool:
        try:
            stamp = Stamp.of(os.lstat(f"{self.top}/{path}"))
        except OSError:
            return False
        return stat.S_ISDIR(stamp.mode) if path in self._units else stamp == self._stamps.get(path)

    def _make_room(self, path: str, tracked: Collection[str]) -> bool:
        """Clear the way for a file to go back, and tell whether it can.

        Only a file that we moved may push aside what a probe has left above or below it.
        """
        if self.is_taken(path):
            others = self.in_the_way(path)
            if path in others or any(each in tracked for each in (path, *others)):
                return False
            if not self._was_moved(path):
                return False
            self.clear([path], (), IN_THE_WAY)
        self._make_folder(os.path.dirname(path))
        return True

    def _make_folder(self, path: str) -> None:
        for folder in reversed([path, *parents_of(path)]) if path else ():
            if not os.path.lexists(self.top / folder):
                (self.top / folder).mkdir()
                self._restore_mode(folder)
            elif not is_folder(self.top / folder):
                return

    def _restore_mode(self, path: str) -> None:
        with suppress(KeyError, FileNotFoundError):
            mode, now = self._stamps[path].mode, (self.top / path).lstat().st_mode
            if mode != now and stat.S_IFMT(mode) == stat.S_IFMT(now) != stat.S_IFLNK:
                (self.top / path).chmod(stat.S_IMODE(mode))

    def _write_manifest(self) -> None:
        sets = {"edited": self._edited, "ignored": self._ignored, "units": self._units}
        lists = {name: list(paths) for name, paths in sets.items()}
        with replacing(self._manifest) as file:
            file.write(json.dumps({"stamps": self._stamps, "blobs": self.blobs} | lists).encode())


def _folders_of(paths: Iterable[str]) -> set[str]:
    nearest = {path.rpartition("/")[0] for path in paths} - {""}
    return nearest.union(*map(parents_of, nearest))


def _has_contents(stamp: Stamp) -> bool:
    return stat.S_ISREG(stamp.mode) or stat.S_ISLNK(stamp.mode)


def _are_linked(one: Path, other: Path) -> bool:
    return os.path.samestat(one.lstat(), other.lstat())


def _copy(source: Path, target: Path) -> None:
    """Copy without a draft. These copies count only once the manifest is written."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)
