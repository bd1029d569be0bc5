"""Search in the user's own checkout, and leave it as it was found.

At the start, the files go into a `Backup`, and the HEAD, index and stashes of the repository and of
each submodule are saved. `restore` needs only what is on disk, so it works after a crash too.
"""

import os
import shutil
from pathlib import Path
from typing import NamedTuple, Self

from guesscost.core.amounts import counted
from guesscost.errors import InputError
from guesscost.inputs.notes import note
from guesscost.running.git.backup import EARLIER, Backup
from guesscost.running.git.files import is_file, is_folder, walk
from guesscost.running.git.repository import GitError, Repository
from guesscost.running.git.stashes import restore_stashes, stashes_of
from guesscost.running.git.state import State
from guesscost.running.git.status import (
    FLAGS,
    GITLINK,
    LASTING,
    changes_in,
    in_progress,
    index_of,
    is_blob,
    set_flag,
)
from guesscost.running.git.submodules import Present, Submodules
from guesscost.running.git.tree import HOLDER, Layout, Version, WorkingTree

SAVED = "guesscost-saved"
MOST_NAMED = 3


class Home(NamedTuple):
    """How the repository or one submodule was found."""

    git_folder: str  # From that of the top, so that the whole may be moved or copied.
    commit: str
    branch: str | None
    stashes: list[str]
    flags: dict[str, list[str]]  # By path.
    staged: dict[str, str]  # Updates of submodules, by path.


class InPlace:
    def __init__(self, git_folder: Path, state: State) -> None:
        """Take up the search that `state` describes."""
        self._git_folder, self._state, start = git_folder, state, state.facts["start"]
        self._folder, self.top = git_folder / SAVED, (git_folder / start["top"]).resolve()
        self._homes = {prefix: Home(*home) for prefix, home in start["homes"].items()}
        self._backup = Backup(self.top, self._folder, git_folder / start["kept"])
        attached = {at: (git_folder / to).resolve() for at, to in state.facts["attached"].items()}
        self.tree = WorkingTree(self._backup, attached, state.held, self._record)
        self._own = {
            prefix: self.tree.repository(prefix, (git_folder / home.git_folder).resolve())
            for prefix, home in self._homes.items()
        }
        self._hidden_edits: list[str] = []

    @classmethod
    def begin(cls, repository: Repository, present: Present, state: State) -> Self:
        top, git_folder = repository.top, repository.git_folder
        assert top
        if (git_folder / SAVED).exists():
            raise InputError(
                f"{git_folder / SAVED} has files of an earlier search; "
                "take what you need, and delete it"
            )
        homes, edited, unignored = {}, set(), set()
        blobs: dict[str, str] = {}
        for prefix, folder in ({"": git_folder} | present.filled).items():
            each = Repository(folder, top / prefix)
            index = index_of(each)
            homes[prefix] = _home_of(each, os.path.relpath(folder, git_folder))._replace(
                flags={
                    path: list(entry.flags)
                    for path, entry in index.items()
                    if entry.flags and os.path.lexists(top / prefix / path)
                }
            )
            blobs |= {prefix + path: entry.blob for path, entry in index.items()}
            blobs |= {f"{prefix}.git": ""} if prefix else {}
            changed = changes_in(each).paths if prefix else set()
            if changed:
                note(f"the uncommitted changes in {prefix[:-1]} are set aside until the end")
            edited |= {prefix + path for path in (*changed, *homes[prefix].flags)}
            others = each.items("ls-files", "-z", "--others", "--exclude-standard")
            unignored |= {prefix + path for path in others}
        start = {
            "top": os.path.relpath(top, git_folder),
            "folder": os.path.relpath(Path.cwd(), top),
            "homes": homes,
            "kept": f"guesscost-kept-{os.urandom(4).hex()}",
        }
        state.write(
            start=start,
            attached={prefix: home.git_folder for prefix, home in homes.items()},
            heads={prefix: [home.commit] for prefix, home in homes.items()},
        )
        search = cls(git_folder, state)
        search._save(blobs, edited, unignored)
        return search

    def submodules(self, present: Present) -> Submodules:
        return Submodules(self._own[""], present, present.filled, self._folder / "modules")

    def check_out(self, commit: str, submodules: Submodules) -> dict[str, str]:
        """Gives the blob of each tracked path."""
        self._require_idle(crashed=False)
        self._switch(submodules.layout(self._git_folder, commit))
        blobs = self.tree.blobs()
        self._backup.show(blobs, self.tree.cleared)
        for path in self._hidden_edits:
            if blobs.get(path) == self._backup.blobs[path]:
                self._backup.show_edit(path)
            else:
                note(f"your hidden edit of {path} is left out where a commit has another version")
        return blobs

    def restore(self, crashed: bool) -> None:
        if self._backup.exists():  # Otherwise nothing was moved yet.
            self._require_idle(crashed)
            holder = self.top / self._state.facts["start"]["folder"] / HOLDER
            if is_file(holder):
                holder.unlink()
            self._keep_work_in_clones()
            self._go_back(self._repositories_to_restore() if crashed else list(self._homes))
            self._report()
        self._backup.discard()

    def whereabouts(self) -> str:
        """For a user whom we could not take back."""
        places = [
            f"{prefix[:-1] or 'you'} began at {_name(home)}" for prefix, home in self._homes.items()
        ]
        places.append(f"any of your files that are not in place are under {self._folder}")
        if self._backup.kept.exists():
            places.append(f"files that changed meanwhile are under {self._backup.kept}")
        return ", ".join(places)

    def _save(self, blobs: dict[str, str], edited: set[str], unignored: set[str]) -> None:
        self._folder.mkdir(mode=0o700)
        for prefix, each in self._own.items():
            if (each.git_folder / "index").exists():
                shutil.copy2(each.git_folder / "index", self._saved_index(prefix))
        flagged = [prefix + path for prefix, home in self._homes.items() for path in home.flags]
        self._hidden_edits = [at for at in flagged if not is_blob(self.top / at, blobs[at])]
        self._backup.take(blobs, edited, unignored)

    def _saved_index(self, prefix: str) -> Path:
        return self._folder / f"index-{list(self._homes).index(prefix)}"

    def _record(self, attached: dict[str, Path]) -> None:
        self._state.write(
            attached={at: os.path.relpath(to, self._git_folder) for at, to in attached.items()}
        )

    def _require_idle(self, crashed: bool) -> None:
        self._backup.return_repositories()
        for prefix, each in self._own.items():
            if (command := in_progress(each)) and (crashed or command in LASTING):
                raise GitError(unfinished(command, prefix))

    def _switch(self, layout: Layout, hooks: bool = True) -> None:
        heads: dict[str, list[str]] = dict(self._state.facts["heads"])
        label = heads[""][-1][:12]
        for prefix in self.tree.attached.keys() | layout.keys():
            each = self._own.get(prefix)
            head = each and each.resolve("HEAD")
            if each and head and head not in heads[prefix]:
                _keep_commit(each, head, prefix)
            if prefix in layout:
                heads[prefix] = [*([head] if head else []), layout[prefix].commit]
        self._state.write(heads=heads)
        self.tree.switch(layout, label, hooks)

    def _repositories_to_restore(self) -> list[str]:
        """After a crash: those that are still as we left them. The user has the others."""
        heads, top = self._state.facts["heads"], self._own[""]

        def as_left(prefix: str) -> bool:
            each = self._own[prefix]
            return not each.branch() and each.resolve("HEAD") in heads[prefix]

        def is_back(prefix: str) -> bool:
            each, home = self._own[prefix], self._homes[prefix]
            same = (each.resolve("HEAD"), each.branch()) == (home.commit, home.branch)
            return same and not (prefix in self.tree.attached and self._new_work(prefix))

        chosen = [""] if as_left("") or is_back("") else []
        tracked = {} if chosen else index_of(top)
        for prefix in list(self._homes)[1:]:
            outermost = min((at for at in self._homes if at and prefix.startswith(at)), key=len)
            entry = tracked.get(outermost[:-1])
            has_a_place = "" in chosen or (entry and entry.mode == GITLINK)
            if has_a_place and (as_left(prefix) or is_back(prefix)):
                chosen.append(prefix)
        return chosen

    def _new_work(self, prefix: str) -> set[str]:
        changed = changes_in(self._own[prefix]).paths
        return {path for path in changed if not self._backup.explains(prefix + path)}

    def _go_back(self, chosen: list[str]) -> None:
        left = [prefix for prefix in self._homes if prefix not in chosen]
        layout = {at: Version(self._own[at].git_folder, self._homes[at].commit) for at in chosen}
        for prefix in left:
            if prefix and self.tree.attached.get(prefix) == self._own[prefix].git_folder:
                del self.tree.attached[prefix]  # So that the switch passes it by.
        self._switch(layout)
        self._switch(layout, hooks=False)  # A hook may have changed files.
        tracked, replaceable = set(), set()
        for prefix, each in self._own.items():
            index = index_of(each) if (self.top / prefix).is_dir() else {}
            tracked |= {prefix + path for path in index}
            if prefix in chosen:
                self._return_head_and_index(prefix)
                replaceable |= {prefix + at for at in (*index, *index_of(each))}
            elif index:
                changed = self._new_work(prefix)
                same = [at for at in index if index[at].blob == self._backup.blobs.get(prefix + at)]
                replaceable |= {prefix + at for at in same if at not in changed}
                self._leave(prefix, same)
        pointers = {f"{prefix}.git" for prefix in chosen if prefix}
        self._backup.restore(tracked, replaceable | pointers)
        for prefix, each in self._own.items():
            if prefix in chosen:
                each.attempt("update-index", "-q", "--ignore-submodules", "--refresh")
                self._follow_branch(prefix)
            restore_stashes(each, self._homes[prefix].stashes, _within(prefix))

    def _return_head_and_index(self, prefix: str) -> None:
        each, home = self._own[prefix], self._homes[prefix]
        if self._saved_index(prefix).exists():
            # Git's own lock file would outlive a crash, and block the way back.
            draft = shutil.copy2(self._saved_index(prefix), each.git_folder / "guesscost-index")
            os.replace(draft, each.git_folder / "index")
        if home.branch and not each.resolve(home.branch):
            each.run("update-ref", home.branch, home.commit, "")
            note(f"put back the branch {_name(home)}{_within(prefix)}, deleted during the search")
        if home.branch and each.resolve(home.branch) == home.commit:
            message = f"checkout: moving from {home.commit} to {_name(home)}"
            each.run("symbolic-ref", "-m", message, "HEAD", home.branch)

    def _follow_branch(self, prefix: str) -> None:
        """A branch that has moved is never reset: the new commits may be the user's."""
        each, home = self._own[prefix], self._homes[prefix]
        if home.branch and not each.branch():
            each.attempt("checkout", "--quiet", "--no-overwrite-ignore", _name(home), "--")
            where = "at its new end" if each.branch() else "there, with HEAD detached"
            note(
                f"the branch {_name(home)}{_within(prefix)} was moved during the search; "
                f"it began at {home.commit[:12]}, and you are now {where}"
            )

    def _leave(self, prefix: str, same: list[str]) -> None:
        """The user has moved on. `same` are the paths that are tracked as they were."""
        each, home = self._own[prefix], self._homes[prefix]
        for flag in FLAGS:
            set_flag(each, flag, [path for path in same if flag in home.flags.get(path, ())])
        staged = "".join(f", with {at} staged at {to[:12]}" for at, to in home.staged.items())
        note(
            f"the checkout{_within(prefix)} has changed since, so it stays as it is; "
            f"that search began at {_name(home)}{staged}"
        )

    def _keep_work_in_clones(self) -> None:
        """A private clone is about to be deleted, and someone may have committed in it."""
        for prefix, folder in self.tree.attached.items():
            clone = self.tree.repository(prefix)
            is_private = folder.is_relative_to(self._folder)
            if is_private and clone.resolve("HEAD") not in self._state.facts["heads"][prefix]:
                name = f"{prefix[:-1]}.git"
                shutil.copytree(folder, self._backup.keeping_folder("submodules", [name]) / name)

    def _report(self) -> None:
        backup, kept = self._backup, self._backup.kept
        if backup.returned:
            note(f"put back what was removed during the search: {_some(backup.returned)}")
        if backup.lost:
            note(f"changed or removed during the search, and not backed up: {_some(backup.lost)}")
        found = [at for at, _ in walk(kept, "", lambda _: True) if not is_folder(kept / at)]
        parts = [path.split("/", 1) for path in found]
        if earlier := [name for label, name in parts if label == EARLIER]:
            note(f"{_some(earlier)} changed during the search; what you had is in {kept / EARLIER}")
        if others := [name for label, name in parts if label != EARLIER]:
            note(f"what was written to {_some(others)} during the search is kept in {kept}")


def unfinished(command: str, prefix: str = "") -> str:
    remedy = "run git bisect reset" if command == "bisect" else "finish or abort it"
    return f"a git {command} is in progress{_within(prefix)}; {remedy}"


def _home_of(repository: Repository, git_folder: str) -> Home:
    listing = repository.items("diff-index", "--cached", "-z", "--ignore-submodules=none", "HEAD")
    staged = {
        path: facts.split()[3]
        for facts, path in zip(listing[::2], listing[1::2], strict=True)
        if facts.split()[1] == GITLINK
    }
    commit = repository.commit("HEAD")
    return Home(git_folder, commit, repository.branch(), stashes_of(repository), {}, staged)


def _keep_commit(repository: Repository, commit: str, prefix: str) -> None:
    if not repository.run("for-each-ref", "--count=1", "--contains", commit):
        name = f"refs/guesscost/{commit[:12]}"
        repository.run("update-ref", name, commit)
        note(f"a commit was made{_within(prefix)} during the search; it is kept as {name}")


def _name(home: Home) -> str:
    return home.branch.removeprefix("refs/heads/") if home.branch else home.commit[:12]


def _within(prefix: str) -> str:
    return f" in {prefix[:-1]}" if prefix else ""


def _some(paths: list[str]) -> str:
    names = [name if name.isprintable() else repr(name) for name in sorted(set(paths))]
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {counted(more, 'other')}" if more > 0 else "")
