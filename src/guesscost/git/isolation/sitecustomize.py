"""Move a Python's imports from the user's checkout to the worktree under test.

A copy of this file is on each probe's PYTHONPATH, so any Python runs it as it starts. It asks the
usual finders where a module is, and so needs no knowledge of how that was installed. That Python
may be as old as 3.5, and may lack guesscost.

The file "places" beside it has the checkout, the worktree and the checkout's untracked paths. To
the file "seen" it adds what imports.py is to judge: its environment, each top-level or compiled
module from elsewhere, and each package that the commit lacks. Both hold texts that end in a zero.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder

TYPE_CHECKING = False  # Importing typing would slow each start.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

HERE = os.path.dirname(__file__)


def below(folder: str, path: str) -> "list[str] | None":
    """Return the names that lead from a folder to a path, if that lies within it."""
    start = os.path.join(folder, "")
    if not os.path.normcase(path + os.sep).startswith(os.path.normcase(start)):
        return None
    return [name for name in path[len(start) :].split(os.sep) if name]


class Places:
    """Says what stands for a path of the checkout in the worktree."""

    def __init__(self, checkout: str, worktree: str, *untracked: str) -> None:
        self.checkout, self.worktree, self._untracked = checkout, worktree, set(untracked)
        self._environments = [os.path.realpath(x) for x in (sys.prefix, sys.base_prefix)]
        self._real_folders = {os.sep: os.sep}

    def real(self, path: str) -> str:
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or os.path.islink(path) or not os.path.isabs(folder):
            return os.path.realpath(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        return os.path.join(self._real_folders[folder], name)

    def is_untracked(self, names: "list[str]") -> bool:
        return any("/".join(names[: at + 1]) in self._untracked for at in range(len(names)))

    def moved(self, path: str) -> str:
        """Return the path to use in place of this one. It need not exist."""
        real = self.real(path)
        if below(self.worktree, real) is not None:
            return path
        # Another job may have installed its own worktree into the same environment.
        names = below(os.path.dirname(self.worktree), real)
        if names and names[0].isdigit():
            return os.path.join(self.worktree, *names[1:])
        names = below(self.checkout, real)
        if names is None:
            return path
        ours = os.path.join(self.worktree, *names)
        if not self.is_untracked(names):
            return ours
        is_installed = any(below(folder, real) for folder in self._environments)
        is_built_here_too = os.path.exists(ours) and self.real(ours) != real
        return ours if is_built_here_too and not is_installed else path


class Finder:
    """Finds a module as the other finders would, and then takes the worktree's version."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._asked_for = {""}  # Another finder may ask all the others too.

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in self._asked_for:
            return None
        self._asked_for.add(name)
        try:
            spec = self._find(name, path, target) or self._find_generated(name, path or ())
        finally:
            self._asked_for.discard(name)
        if spec and spec.has_location and spec.origin:
            is_telling = path is None or spec.origin.endswith(tuple(EXTENSION_SUFFIXES))
            if is_telling and is_from_elsewhere(spec.origin, self._places.worktree):
                record("module", spec.origin)
        return spec

    def _find(
        self, name: str, path: "Sequence[str] | None", target: "ModuleType | None"
    ) -> "ModuleSpec | None":
        only_the_users = None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            moved = spec and self._moved(spec)
            if moved:
                return moved
            only_the_users = only_the_users or spec
        if not only_the_users:
            return None
        if path is None and only_the_users.submodule_search_locations:
            record("lacking", name)
        # To return None would let those finders load it after all.
        raise ModuleNotFoundError("No module named " + repr(name), name=name)

    def _moved(self, spec: ModuleSpec) -> "ModuleSpec | None":
        """Return the spec for the worktree, or None if the commit has no such module."""
        given = list(spec.submodule_search_locations or ())
        if not (spec.has_location and spec.origin):  # It is built in, or a namespace package.
            folders = self._moved_folders(given)
            if folders != given:
                spec.submodule_search_locations = folders
            return spec if folders or not given else None
        origin = self._places.moved(spec.origin)
        if origin != spec.origin:
            from importlib.util import spec_from_file_location

            given = [x for x in given if x != os.path.dirname(spec.origin) and os.path.isdir(x)]
            found = spec_from_file_location(spec.name, origin) if os.path.isfile(origin) else None
            if found and found.submodule_search_locations:
                folders = self._moved_folders([os.path.dirname(origin), *given])
                found.submodule_search_locations = folders
            return found
        if self._moved_folders(given) != given:
            spec.submodule_search_locations = self._moved_folders(given)
        return spec

    def _moved_folders(self, folders: "list[str]") -> "list[str]":
        found = []
        for folder in folders:
            moved = self._places.moved(folder)
            if moved not in found and (moved == folder or os.path.isdir(moved)):
                found.append(moved)
        return found

    def _find_generated(self, name: str, path: "Sequence[str]") -> "ModuleSpec | None":
        """Find an untracked part of a package in the checkout, such as a _version.py."""
        places = self._places
        for names in [below(places.worktree, folder) for folder in path]:
            spec = names and PathFinder.find_spec(name, [os.path.join(places.checkout, *names)])
            if spec and spec.origin and places.moved(spec.origin) == spec.origin:
                return spec
        return None


def is_from_elsewhere(origin: str, worktree: str) -> bool:
    """Tell whether a module is neither the worktree's nor the standard library's."""
    names = below(os.path.dirname(os.__file__), origin)
    is_standard = bool(names and not names[0].endswith("-packages"))
    return not is_standard and below(worktree, origin) is None


def record(kind: str, text: str) -> None:
    try:
        with open(os.path.join(HERE, "seen"), "ab", buffering=0) as file:
            file.write(os.fsencode(kind + " " + text) + b"\0")
    except OSError:  # The probe may have become another user.
        return


def install() -> None:
    with open(os.path.join(HERE, "places"), "rb") as file:
        places = Places(*map(os.fsdecode, file.read().split(b"\0")[:-1]))
    record("environment", os.environ.get("VIRTUAL_ENV") or sys.prefix)
    # The checkout's folders stay on the path too, for what is generated or recorded there.
    folders = [folder for folder in sys.path if folder != HERE]
    sys.path[:] = []
    for folder in folders:
        moved = places.moved(folder)
        sys.path += [folder] if moved == folder else [moved, folder]
    finder = Finder(places)
    sys.meta_path.insert(0, finder)
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")  # The one that this file hides.
    except ImportError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)
        sys.meta_path.remove(finder)
        sys.meta_path.insert(0, finder)


if __name__ == "sitecustomize":
    install()
