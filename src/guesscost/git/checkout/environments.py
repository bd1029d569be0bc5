"""The user's installed packages, which a probe or a setup may change.

An install of the project itself is put back: it would lead to a deleted worktree, or hold an old
commit. Any other change is only named, since the user may have made it.
"""

import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guesscost.display.shell import printable, some
from guesscost.git.checkout.sites import installed_from, packages_in, path_files_in
from guesscost.git.checkout.state import State
from guesscost.git.checkout.transfers import copy, link
from guesscost.git.tree_files import Files, is_file, remove_tree, same_contents
from guesscost.notes import note

SAVED = "guesscost-installs"
MOST_COPIED_BYTES = 2**20  # A larger file gets a hard link. Installers replace files as a whole.


class _Site(NamedTuple):
    """A folder of Python packages, as the search found it."""

    packages: list[str]
    own: list[str]  # The files of the installs of the checkout.
    copies: dict[str, str]  # The names of our copies of those and of the path files.


class Environments:
    """Saves the installs of a checkout, and puts them back, also after a crash."""

    def __init__(self, git_folder: Path, state: State) -> None:
        self._folder, self._state = git_folder / SAVED, state
        self._node_stamps: dict[Path, object] = {}
        self._site_stamps: dict[Path, object] = {}
        self.other_sites: set[Path] = set()  # Those that probes turned out to use.

    def save(self, top: Path, sites: Iterable[Path], untracked: Iterable[Path]) -> None:
        """Note how these site-packages stand, and any node_modules among the `untracked` paths."""
        self._node_stamps = {x: _stamps(x) for x in untracked if x.name == "node_modules"}
        self._state.write(sites={})  # So that a crash leaves no copies behind.
        remove_tree(str(self._folder))  # An earlier release may have tidied up after a crash.
        saved = {}
        for number, site in enumerate(sites):
            own = [x for x in installed_from(top, site) if x.suffix != ".pyc" and is_file(x)]
            paths = {*own, *path_files_in(site)}
            copies = {str(path): f"{number}-{at}" for at, path in enumerate(paths)}
            for path, name in copies.items():
                self._save_file(path, self._folder / name)
            self._site_stamps[site] = _stamps(site)
            saved[str(site)] = _Site(packages_in(site), list(map(str, own)), copies)
        self._state.write(sites=saved, installs_of=str(top))

    @property
    def sites(self) -> Collection[Path]:
        return self._site_stamps.keys()

    def changed_site(self) -> Path | None:
        """Return a site-packages in which something has been installed since it was saved."""
        return next((x for x, stamps in self._site_stamps.items() if _stamps(x) != stamps), None)

    def restore(self, crashed: bool) -> None:
        """Put back the installs of the checkout, and name all else that has changed."""
        for name, saved in self._state.facts.get("sites", {}).items():
            site, before = Path(name), _Site(*saved)
            if not site.is_dir():
                note(f"{site} was removed during the search")
                continue
            try:
                self._restore_site(site, before, crashed)
            except OSError as error:
                note(f"cannot put back your install in {site}: {error}; install it again")
            _name_changes(site, before.packages)
        for site in self.other_sites.difference(self._site_stamps):
            if installed_from(Path(self._state.facts["worktrees"]), site):
                note(f"{site} is left with an install from a worktree that is gone")
        for folder, stamps in self._node_stamps.items():
            if _stamps(folder) != stamps:
                note(
                    f"{printable(folder)} changed during the search, and may hold the packages "
                    "of another commit; install them again"
                )
        remove_tree(str(self._folder))

    def _save_file(self, path: str, saved: Path) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError, PermissionError):
            if os.path.getsize(path) > MOST_COPIED_BYTES:
                link(path, str(saved))
            if not saved.exists():
                shutil.copy2(path, saved)

    def _restore_site(self, site: Path, before: _Site, crashed: bool) -> None:
        facts = self._state.facts
        copies = {Path(path): self._folder / name for path, name in before.copies.items()}
        copies = {path: saved for path, saved in copies.items() if saved.exists()}
        own = copies.keys() & set(map(Path, before.own))
        changed = {path for path in own if not same_contents(copies[path], path)}
        from_probes = set[Path]()
        if "worktrees" in facts:
            from_probes = installed_from(Path(facts["worktrees"]), site)
        if changed and not from_probes:
            # An install of the checkout is the user's new one, unless probes have just run there.
            from_probes = installed_from(Path(facts["installs_of"]), site)
            is_the_users = "worktrees" in facts if from_probes else _has_a_successor(own, site)
            if crashed or is_the_users:
                note(f"your install of this project in {site} has changed, and stays as it is now")
                return
        _uninstall(from_probes - copies.keys(), site)
        for path in changed | (from_probes & copies.keys()):
            copy(copies[path], path)
        if changed:
            note(f"put back your install of this project in {site}, which the search had replaced")
        elif from_probes:
            note(f"removed from {site} what the search had installed there from a worktree")


def _has_a_successor(files: Collection[Path], site: Path) -> bool:
    """Tell whether the package of these files is installed from elsewhere now, as from an index."""
    names = {x.parent.name.partition("-")[0] for x in files if x.parent.suffix == ".dist-info"}
    return any(any(site.glob(f"{name}-*.dist-info/RECORD")) for name in names)


def _uninstall(files: Collection[Path], site: Path) -> None:
    """Remove a package's files, and its folders too, as Python would import an empty one."""
    names = []
    for path in files:
        cached = path.parent.glob(f"__pycache__/{path.stem}.*.pyc") if path.suffix == ".py" else ()
        for each in path, *cached:
            # A script outside may be that of a `setup.py develop`, which nothing records.
            if each.is_relative_to(site):
                each.unlink(missing_ok=True)
                names.append(each.relative_to(site).as_posix())
    Files(site).prune(names)


def _name_changes(site: Path, before: list[str]) -> None:
    now, parts = packages_in(site), []
    if added := set(now) - set(before):
        parts.append(f"now has {some(added)}")
    if removed := set(before) - set(now):
        parts.append(f"no longer has {some(removed)}")
    if parts:
        note(f"{site} changed during the search: it {', and '.join(parts)}")


def _stamps(folder: Path) -> dict[str, int]:
    """Return the time of each entry that an installer would touch, but that a cache would not."""
    with suppress(OSError):
        if folder.name == "node_modules":
            paths = [x for x in folder.iterdir() if not (x.name.startswith(".") and x.is_dir())]
        else:
            paths = [*folder.glob("*-info"), *path_files_in(folder)]
        return {path.name: path.lstat().st_mtime_ns for path in paths}
    return {}
