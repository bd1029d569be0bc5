"""Why a probe in a worktree gives no verdict, and what the user can do about it."""

import os
from pathlib import Path

from guesscost.display.shell import printable
from guesscost.errors import option, quoted
from guesscost.git.isolation.checkout import UsersCheckout
from guesscost.git.isolation.imports import Build
from guesscost.git.isolation.sharing import looks_built
from guesscost.system import system
from guesscost.verdicts.events import Verdict


class Refusals:
    """Makes the aborts. The paths in their remedies start in the folder `start`."""

    def __init__(self, checkout: UsersCheckout, start: Path) -> None:
        self._checkout, self._start = checkout, start

    def of_a_read(self, name: str) -> Verdict:
        """A full path is that of an installed copy, and any other is in the checkout."""
        if os.path.isabs(name):
            return self.of_a_build(Build(Path(name), None))
        path = printable(self._checkout.top / name)
        cause = f"it read {path} in your checkout, which is not that commit's version"
        return self._or_in_place(cause, "reach it by a relative path")

    def of_a_way_in(self, path: Path) -> Verdict:
        cause = f"{printable(path)} leads into your checkout, and not to the commit under test"
        return self._or_in_place(cause, "use a relative path")

    def of_a_build(self, build: Build) -> Verdict:
        cause = f"it imported {printable(build.path)}, which was built from your checkout"
        remedy = (
            f"give {option('setup')} the command that builds or installs it, "
            "such as 'pip install -e .' or 'maturin develop'"
        )
        if build.holder:
            remedy += f"; or if no commit changes it, {self._to_share([build.holder])}"
        return Verdict("abort", cause, remedy)

    def of_missing_paths(self, names: list[str]) -> Verdict:
        paths = self._from_start(names)
        cause = f"it needs {quoted(min(paths, key=len))}, which only your checkout has"
        build = f"build it with {option('setup')}"
        if any(map(looks_built, names)):  # No command to paste, as sharing is most likely wrong.
            remedy = f"{build}; or if no commit changes it, {self._to_share(names)}"
            return Verdict("abort", cause, remedy)
        share = f"{self._to_share(names)} to link it into each worktree"
        remedy = f"if that is built from your sources, {build}; if not, {share}"
        go_on = tuple(word for path in paths for word in ("--share", path))
        return Verdict("abort", cause, remedy, go_on=go_on)

    def of_no_install(self, cause: str) -> Verdict:
        setup = option("setup", "'poetry install'")
        return self._or_in_place(cause, f"install into each worktree, as with {setup}")

    def of_an_own_module(self, name: str) -> Verdict:
        (folder,) = self._from_start([os.path.dirname(name)])
        cause = f"in a worktree, Python does not find your {quoted(name)}"
        return self._or_in_place(cause, f"set PYTHONPATH={printable(system.quote(folder))}")

    def _or_in_place(self, cause: str, remedy: str) -> Verdict:
        if not system.MOVES_OPEN_FILES:
            return Verdict("abort", cause, remedy)
        first = "commit or stash your changes, and " if self._checkout.edited else ""
        remedy += f", or {first}search with {option('in_place', True)}"
        return Verdict("abort", cause, remedy, go_on=("--in-place",))

    def _from_start(self, names: list[str]) -> list[str]:
        return [os.path.relpath(self._checkout.top / name, self._start) for name in names]

    def _to_share(self, names: list[str]) -> str:
        return "give " + " ".join(option("share", system.quote(x)) for x in self._from_start(names))
