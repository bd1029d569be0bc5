"""The user's checkout, as a probe in a worktree might reach it."""

import os
import stat
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from guesscost.git.checkout.submodules import Present
from guesscost.git.repository import Repository
from guesscost.git.status import changes_in, index_of, untracked_in
from guesscost.git.tree_files import is_file, is_folder, is_ordinary, parents_of, walk

MOST_IN_A_FOLDER = 20_000  # Of the entries of an untracked folder, so many are looked at.
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
_OF_TOOLS = ("node_modules", "__pycache__", ".git")


class UsersCheckout:
    """What the checkout holds as the search begins. Names are paths from its top."""

    def __init__(self, repository: Repository, present: Present) -> None:
        assert repository.top
        self.top = repository.top.resolve()
        self.untracked: set[str] = set()  # A folder stands for all that it holds.
        self._blobs: dict[str, str] = {}
        self.edited: set[str] = set()
        for prefix, git_folder in ({"": repository.git_folder} | present.filled).items():
            each = Repository(git_folder, self.top / prefix)
            self.untracked |= {prefix + name for name in untracked_in(each)}
            self._blobs |= {prefix + name: entry.blob for name, entry in index_of(each).items()}
            self.edited |= {prefix + name for name in changes_in(each).paths}

    def times_in(self, name: str) -> dict[str, int]:
        """Return the time of each file of an untracked path, but for installed packages."""
        if is_file(self.top / name):
            return {name: (self.top / name).stat().st_mtime_ns}
        if not (is_folder(self.top / name) and self._may_hold_builds(name)):
            return {}
        entries = islice(walk(self.top, name, self._may_hold_builds), MOST_IN_A_FOLDER)
        return {x: status.st_mtime_ns for x, status in entries if stat.S_ISREG(status.st_mode)}

    def _may_hold_builds(self, folder: str) -> bool:
        is_an_environment = any(os.path.exists(self.top / folder / x) for x in _ENVIRONMENT_MARKS)
        return not is_an_environment and os.path.basename(folder) not in _OF_TOOLS

    def name_of(self, path: Path) -> str | None:
        """Return where in the checkout a path really leads, if it does. The top is ""."""
        real = Path(os.path.realpath(path))
        if not real.is_relative_to(self.top):
            return None
        name = "/".join(real.relative_to(self.top).parts)
        return name if is_ordinary(name) or not name else None

    def holder_of(self, name: str) -> str | None:
        """Return the untracked file or folder that a name is, or lies in."""
        return next((x for x in (name, *parents_of(name)) if x in self.untracked), None)

    def leads_to_tracked(self, path: Path) -> bool:
        """Tell whether a path leads to a tracked file or folder, or is a link to a gone one."""
        name = self.name_of(path)
        return name is not None and os.path.lexists(path) and not self.holder_of(name)

    def differing_from(self, blobs: Mapping[str, str]) -> set[str]:
        """Return the tracked files of the checkout that a commit lacks, or has otherwise.

        A module that only the commit has cannot be seen to be read. So its package stands for it.
        """
        differing = {name for name, blob in self._blobs.items() if blobs.get(name) != blob}
        for name in blobs.keys() - self._blobs.keys():
            if name.endswith(".py"):
                packages = [f"{folder}/__init__.py" for folder in parents_of(name)]
                differing.update([each for each in packages if each in self._blobs][:1])
        return differing | self.edited
