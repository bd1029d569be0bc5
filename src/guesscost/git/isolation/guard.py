"""Prepare each probe in a worktree, and take away its verdict if the checkout had a part in it."""

import os
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from guesscost.display.shell import printable, some
from guesscost.errors import InputError, option, quoted
from guesscost.git.checkout.scripts import Scripts
from guesscost.git.checkout.working_tree import WorkingTree
from guesscost.git.isolation.checkout import UsersCheckout
from guesscost.git.isolation.imports import Build, Imports, copies_in, is_empty
from guesscost.git.isolation.missing import EndedProbe, MissingPaths, own_module_missed
from guesscost.git.isolation.reads import Reads
from guesscost.git.isolation.sharing import looks_built
from guesscost.git.tree_files import links_in, same_contents
from guesscost.notes import note
from guesscost.probes.executor import Place
from guesscost.system import system
from guesscost.verdicts.events import Exit, Verdict

MOST_LOOKED_AT = 20_000  # Of the entries of a folder that the command names.


class _Probe(NamedTuple):
    worktree: Path
    folder: Path
    tracked: Collection[str]
    differing: set[str]  # The files of the checkout that its commit has otherwise.


class Guard:
    """Keeps the probes in worktrees from testing the user's checkout.

    The `shared` paths are linked into each. The command's paths start in the folder `start`.
    """

    def __init__(
        self, checkout: UsersCheckout, scripts: Scripts, shared: list[str], start: Path
    ) -> None:
        self._checkout, self._scripts, self._start = checkout, scripts, start
        self._missing = MissingPaths(checkout)
        self._imports: dict[Path, Imports] = {}  # By worktree.
        self._probes: dict[int, _Probe] = {}  # The latest, by slot.
        self.sites: set[Path] = set()  # Those that probes have imported from.
        self._new_environments: set[Path] = set()
        unshared = checkout.untracked.difference(shared)
        self._untracked = {file for name in unshared for file in checkout.times_in(name)}
        self.reads: Reads | None = None
        try:
            self.reads = Reads(checkout.top)
        except OSError:
            self._refuse_ways_in()

    def begin(self, slot: int, tree: WorkingTree, place: Place, sites: Iterable[Path]) -> Place:
        """Return the place of a probe that is about to start. It may import from the `sites`."""
        worktree, blobs = tree.files.top, tree.blobs()
        lent = self._scripts.files.keys() - blobs.keys()
        differing = self._checkout.differing_from(blobs) - lent
        if worktree not in self._imports:
            self._imports[worktree] = Imports(self._checkout, worktree)
        self._probes[slot] = _Probe(worktree, place.folder, blobs, differing)
        try:
            if self.reads:
                self._watch(self.reads, slot, sites)
        except OSError:
            note("some of your checkout goes unwatched; raise fs.inotify.max_user_watches")
            self._refuse_ways_in()
        return place._replace(environment=self._imports[worktree].begin(place.environment or {}))

    def vetted(self, slot: int, verdict: Verdict, run: EndedProbe) -> Verdict:
        """Return the verdict of a probe that has run, or why it has none."""
        worktree, folder, tracked, differing = self._probes[slot]
        imports = self._imports[worktree]
        new = imports.new_environments()
        self._new_environments.update(x for x in new if not x.is_relative_to(worktree.parent))
        empty = next(filter(is_empty, new), None)
        for site in imports.sites() - self.sites:
            if any(map(site.is_relative_to, new)):
                continue
            self.sites.add(site)
            if name := self._checkout.name_of(site):
                self._missing.rule_out(name)
        if build := next(imports.builds(differing), None):
            return self._for_a_build(build)
        if not run.passed and (lacking := imports.lacking()):
            detail = f"not run: it has no package {lacking[0]}, and must not import yours"
            return Verdict("skip", detail, exit=Exit("not run"))
        if empty and empty.is_relative_to(worktree):
            in_place_of = empty.relative_to(worktree).as_posix()
            if in_place_of in self._checkout.untracked:
                return self._for_missing([in_place_of])
        if missed := self._missing.missed_in(run, worktree, folder):
            return self._for_missing(missed)
        if verdict.outcome == "fail" and run.complaints and empty:
            return self._for_no_install(
                f"it ran in {printable(empty)}, a new and empty environment"
            )
        if verdict.outcome == "fail" and run.lacks_its_program and not run.was_set_up:
            return self._for_no_install(f"in a worktree it says {quoted(run.output[-1])}")
        if verdict.outcome == "fail" and (module := own_module_missed(run, tracked)):
            folder_name = os.path.relpath(worktree / os.path.dirname(module), folder)
            cause = f"in a worktree, Python does not find your {quoted(module)}"
            return self._go_in_place(
                cause, f"set PYTHONPATH={printable(system.quote(folder_name))}"
            )
        return verdict

    def for_reading(self, name: str) -> Verdict:
        """Return what a probe gets that has read this file of the checkout, or a copy."""
        if os.path.isabs(name):
            return self._for_a_build(Build(Path(name), None))
        cause = (
            f"it read {printable(self._checkout.top / name)} in your checkout, "
            "which is not that commit's version"
        )
        return self._go_in_place(cause, "reach it by a relative path")

    def for_unseen(self, names: Collection[str]) -> Verdict | None:
        """Return what a probe gets whose command leads to files that cannot be watched."""
        for way_in in self._ways_in():
            if any((self._checkout.top / x).is_relative_to(way_in.resolve()) for x in names):
                cause = f"{printable(way_in)} leads into your checkout, and not to that commit"
                return self._go_in_place(cause, "use a relative path")
        return None

    def close(self) -> None:
        if self.reads:
            self.reads.close()
        if left := [str(x) for x in self._new_environments if x.exists()]:
            note(f"environments that were made for a worktree, and can be deleted: {some(left)}")

    def _watch(self, reads: Reads, slot: int, sites: Iterable[Path]) -> None:
        """Watch all that could give this probe the checkout's code in place of its commit's."""
        worktree, _, _, differing = self._probes[slot]
        # A Python that ignores PYTHONPATH does not say what it imports. Files at the top of a
        # site are left out, as an editable install has its finder there.
        sites = set(sites)
        copies = [x for x in copies_in(sites, self._checkout, differing) if x.parent not in sites]
        modules = {str(path) for path in copies if path.suffix in (".py", ".so")}

        def tells(name: str) -> bool:
            """An untracked file is another build only if the worktree has made its own."""
            if name in differing or name in modules:
                return True
            own = worktree / name
            return own.is_file() and not same_contents(own.resolve(), self._checkout.top / name)

        reads.begin(slot, differing | modules | self._untracked, tells)

    def _for_a_build(self, build: Build) -> Verdict:
        cause = f"it imported {printable(build.path)}, which was built from your checkout"
        remedy = (
            f"give {option('setup')} the command that builds or installs it, "
            "such as 'pip install -e .' or 'maturin develop'"
        )
        if build.holder:
            remedy += f"; or if no commit changes it, {self._to_share([build.holder])}"
        return Verdict("abort", cause, remedy)

    def _for_missing(self, names: list[str]) -> Verdict:
        paths = self._from_start(names)
        cause = f"it needs {quoted(min(paths, key=len))}, which only your checkout has"
        build = f"build it with {option('setup')}"
        if any(map(looks_built, names)):
            return Verdict("abort", cause, f"{build}, so that each commit has its own")
        share = f"{self._to_share(names)} to link it into each worktree"
        remedy = f"if that is built from your sources, {build}; if not, {share}"
        go_on = tuple(word for path in paths for word in ("--share", path))
        return Verdict("abort", cause, remedy, go_on=go_on)

    def _for_no_install(self, cause: str) -> Verdict:
        setup = option("setup", "'poetry install'")
        return self._go_in_place(cause, f"install into each worktree, as with {setup}")

    def _go_in_place(self, cause: str, other_remedy: str) -> Verdict:
        if not system.MOVES_OPEN_FILES:
            return Verdict("abort", cause, other_remedy)
        first = "commit or stash your changes, and " if self._checkout.edited else ""
        remedy = f"{other_remedy}, or {first}search with {option('in_place', True)}"
        return Verdict("abort", cause, remedy, go_on=("--in-place",))

    def _from_start(self, names: Iterable[str]) -> list[str]:
        return [os.path.relpath(self._checkout.top / name, self._start) for name in names]

    def _to_share(self, names: list[str]) -> str:
        return "give " + " ".join(option("share", system.quote(x)) for x in self._from_start(names))

    def _refuse_ways_in(self) -> None:
        if way_in := next(self._ways_in(), None):
            other = f", or search with {option('in_place', True)}"
            raise InputError(
                f"{printable(way_in)} leads into your checkout, so each probe would test that "
                f"and not its commit; use a relative path{other * system.MOVES_OPEN_FILES}"
            )

    def _ways_in(self) -> Iterator[Path]:
        """Yield each full path in the command, or link at one, that leads to tracked files."""
        for file in self._scripts.named:
            if not os.path.isabs(os.path.expanduser(file.name)):
                continue
            folder = file.path if os.path.isdir(file.path) else file.path.parent
            # A home folder may well have a link to the checkout that no probe follows.
            is_apart = self._checkout.name_of(folder) is None and os.path.exists(file.path)
            is_apart = is_apart and not self._checkout.top.is_relative_to(folder)
            links = links_in(folder, MOST_LOOKED_AT) if is_apart else ()
            yield from filter(self._checkout.leads_to_tracked, [file.path, *links])
