"""Put each commit where its probe can test it, and leave the user's checkout as it was found."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from guesscost.errors import InputError
from guesscost.inputs.notes import note
from guesscost.running.git.repository import GitError, Repository, git
from guesscost.running.git.scripts import Scripts
from guesscost.running.journals.durable import DurableFile

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "BISECT_START": "bisect",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Checkouts:
    """Each change is written down before it is made, so that `restore` works after a crash too."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self._path = repository, repository.git_folder / "guesscost-bisect"
        self._aside = repository.git_folder / "guesscost-aside"
        try:
            self._file = DurableFile(self._path)
        except BlockingIOError:
            raise InputError("another guesscost bisect is at work here; wait for it") from None
        except OSError as error:
            raise InputError(
                f"cannot write in the repository: {error.strerror}; use --no-checkout"
            ) from None
        self._state: dict[str, Any] = {}
        for line in self._file.data.splitlines():
            with suppress(ValueError, TypeError):  # A crash may have torn the last line.
                self._state |= json.loads(line)
        self._lent: dict[Path, list[Path]] = {}
        self.scripts = Scripts(repository, [])

    def recover(self) -> None:
        if self._state:
            note("an earlier search was cut short; tidying up after it")
            # If the user has moved on since, that is where they want to be.
            if self._branch() or self._head() not in self._state.get("at", ()):
                self._state.pop("home", None)
            self.restore()

    def require_clean(self) -> None:
        if not self._repository.top:
            raise InputError("this repository has no checkout; use --no-checkout or --jobs 2")
        for name, work in _UNDER_WAY.items():
            if (self._repository.git_folder / name).exists():
                mend = "run git bisect reset" if work == "bisect" else "finish or abort it"
                raise InputError(f"a git {work} is in progress; {mend}")
        if self._is_dirty():
            raise InputError("tracked files have uncommitted changes; commit or stash them")

    def in_place(self, commit: str) -> Path:
        """Gives the folder for the probe."""
        assert self._repository.top
        if "home" not in self._state:
            branch = self._branch()
            self._write(home=[branch] if branch else ["--detach", self._head()], at=[self._head()])
        self._switch(commit, "--detach", commit)
        return self._enter(self._repository.top)

    def in_worktree(self, slot: int, commit: str) -> Path:
        """Untracked files stay between probes, so that builds can go on from the last."""
        if "worktrees" not in self._state:
            self._write(worktrees=tempfile.mkdtemp(prefix="guesscost-"), slots=0)
        top = Path(self._state["worktrees"], str(slot))
        if top.exists():
            self.scripts.take_back(top, self._lent.pop(top, []))
            git(top, "checkout", "--quiet", "--force", "--detach", commit, "--")
        else:
            self._write(slots=max(self._state["slots"], slot + 1))
            self._repository.run("worktree", "add", "--quiet", "--detach", str(top), commit)
        return self._enter(top)

    def restore(self) -> None:
        if home := self._state.get("home"):
            self._switch(
                self._repository.commit(home[-1] if len(home) > 1 else f"refs/heads/{home[0]}"),
                *home,
            )
        self._put_back()
        if folder := self._state.get("worktrees"):
            for slot in range(self._state["slots"]):
                with suppress(GitError):  # It may never have been made.
                    self._repository.run(
                        "worktree", "remove", "--force", "--force", f"{folder}/{slot}"
                    )
            shutil.rmtree(folder, ignore_errors=True)
        self._state = {}
        self._file.cut(0)

    def close(self) -> None:
        try:
            self.restore()
        finally:
            self._file.close()

    def _write(self, **changes: Any) -> None:
        self._file.append(json.dumps(changes).encode() + b"\n")
        self._state |= changes

    def _head(self) -> str:
        return self._repository.run("rev-parse", "HEAD")

    def _branch(self) -> str | None:
        name = self._repository.answer("symbolic-ref", "--quiet", "HEAD")
        return name and name.removeprefix("refs/heads/")

    def _is_dirty(self) -> bool:
        options = ("--porcelain", "--untracked-files=no", "--ignore-submodules=all")
        return bool(self._repository.run("status", *options))

    def _enter(self, top: Path) -> Path:
        self._lent[top] = self.scripts.lend(top)
        start = self._repository.start
        folder = top / start.relative_to(self._repository.top or start)
        return folder if folder.is_dir() else top

    def _switch(self, commit: str, *target: str) -> None:
        """Check out in place, first saving whatever that would overwrite or strand."""
        repository, head = self._repository, self._head()
        assert repository.top
        self.scripts.take_back(repository.top, self._lent.pop(repository.top, []))
        if self._is_dirty():
            message = f"guesscost bisect: changes made at {head[:12]}"
            git(repository.top, "stash", "push", "--quiet", "--message", message)
            note(f"tracked files were changed at {head[:12]}; the changes are in git stash list")
        if head not in self._state["at"] and not self._branch():
            repository.run("update-ref", f"refs/guesscost/{head[:12]}", head)
            note(f"a probe moved HEAD; that commit is kept as refs/guesscost/{head[:12]}")
        options = ("-r", "-z", "--name-only", "--no-renames", "--diff-filter=A")
        added = git(repository.top, "diff-tree", *options, head, commit).split("\0")
        self._set_aside([name for name in added if name and _is_file(repository.top / name)])
        self._write(at=[head, commit])
        repository.run("checkout", "--quiet", "--no-overwrite-ignore", *target, "--")

    def _set_aside(self, names: list[str]) -> None:
        """Untracked files that the next commit tracks."""
        assert self._repository.top
        batch = self._aside / f"{len(list(self._aside.glob('*'))):06}"
        for name in names:
            (batch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self._repository.top / name, batch / name)

    def _put_back(self) -> None:
        top, kept = self._repository.top, False
        for batch in sorted(self._aside.glob("*")) if top else ():
            for path in filter(_is_file, list(batch.rglob("*"))):
                assert top
                if os.path.lexists(home := top / path.relative_to(batch)):
                    kept = True
                else:
                    home.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(path, home)
        if kept:
            saved = tempfile.mkdtemp(prefix="guesscost-kept-", dir=self._repository.git_folder)
            self._aside.replace(saved)
            note(f"untracked files that stood in a checkout's way are kept in {saved}")
        shutil.rmtree(self._aside, ignore_errors=True)


def _is_file(path: Path) -> bool:
    return path.is_symlink() or path.is_file()
