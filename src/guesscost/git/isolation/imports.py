"""Have Python import from a worktree, and judge what it imported from elsewhere.

sitecustomize.py is the other half, which runs inside the probe.
"""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guesscost.git.checkout.sites import files_of, origins_in, packages_in, sites_of
from guesscost.git.isolation.checkout import UsersCheckout

_SEEDS = ("pip-", "setuptools-", "wheel-")  # What a new environment starts with.


class Build(NamedTuple):
    """A module that was built from the user's checkout, so that no commit can change it."""

    path: Path
    holder: str | None  # The untracked path of the checkout that holds it, if it is not installed.


def is_empty(environment: Path) -> bool:
    packages = [name for site in sites_of(environment) for name in packages_in(site)]
    return all(name.startswith(_SEEDS) for name in packages)


def copies_in(
    sites: Iterable[Path], checkout: UsersCheckout, differing: Collection[str]
) -> set[Path]:
    """Return the installed files of each package that was built from any of the differing files."""
    files = set()
    for site in sites:
        for dist_info, origin in origins_in(site).items():
            name = checkout.name_of(origin)
            if name is not None and any(x.startswith(name and f"{name}/") for x in differing):
                files |= files_of(dist_info)
    return files


class Imports:
    """The imports of the probes in one worktree."""

    def __init__(self, checkout: UsersCheckout, worktree: Path) -> None:
        self._checkout, self._worktree = checkout, worktree
        self._folder = worktree.with_name(f"python-{worktree.name}")
        self._folder.mkdir()
        shutil.copy(Path(__file__).with_name("sitecustomize.py"), self._folder)
        places = [str(checkout.top), str(worktree), *checkout.untracked]
        (self._folder / "places").write_bytes(b"".join(os.fsencode(x) + b"\0" for x in places))
        self._began = (self._folder / "places").stat().st_mtime
        self._sites: dict[Path, Path | None] = {}  # The one that each folder lies in.

    def begin(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Forget what the last probe imported, and return the next one's environment."""
        (self._folder / "seen").write_bytes(b"")
        folders = [str(self._folder), environment.get("PYTHONPATH")]
        return {**environment, "PYTHONPATH": os.pathsep.join(filter(None, folders))}

    def lacking(self) -> list[str]:
        """Return the packages that were not imported, as only the checkout has them."""
        return self._seen("lacking")

    def new_environments(self) -> list[Path]:
        """Return the environments that the probe ran in, if they were made during the search.

        Tools such as poetry and pipenv keep one for each folder.
        """
        marks = [Path(prefix, "pyvenv.cfg") for prefix in self._seen("environment")]
        return [x.parent for x in marks if os.path.isfile(x) and x.stat().st_mtime >= self._began]

    def sites(self) -> set[Path]:
        """Return the folders of installed packages that were imported from."""
        sites = {self._site_of(Path(origin).parent) for origin in self._seen("module")}
        return {site for site in sites if site}

    def builds(self, differing: Collection[str]) -> Iterator[Build]:
        """Yield the imported modules that were built from any of these files of the checkout."""
        copies = copies_in(self.sites(), self._checkout, differing)
        for path in map(Path, self._seen("module")):
            name = self._checkout.name_of(path)
            if self._site_of(path.parent):
                if path.resolve() in copies:
                    yield Build(path, None)
            elif name and differing and self._is_build(name):
                yield Build(path, self._checkout.holder_of(name))

    def _is_build(self, name: str) -> bool:
        """Tell whether an untracked module is one that the worktree should have made itself."""
        holder = self._checkout.holder_of(name)
        is_loose = holder == name and name.endswith(".py")  # Such as the user's settings.
        return bool(holder) and not is_loose and not (self._worktree / name).exists()

    def _site_of(self, folder: Path) -> Path | None:
        """Return the folder of installed packages that holds this one."""
        if folder not in self._sites:
            if folder == folder.parent or self._checkout.leads_to_tracked(folder):
                self._sites[folder] = None
            elif folder.name == "site-packages" or packages_in(folder):
                self._sites[folder] = folder.resolve()
            else:
                self._sites[folder] = self._site_of(folder.parent)
        return self._sites[folder]

    def _seen(self, kind: str) -> list[str]:
        """Return what the probe has recorded of one kind."""
        with suppress(OSError):
            records = dict.fromkeys((self._folder / "seen").read_bytes().split(b"\0")[:-1])
            parts = [os.fsdecode(record).partition(" ") for record in records]
            return [text for word, _, text in parts if word == kind]
        return []
