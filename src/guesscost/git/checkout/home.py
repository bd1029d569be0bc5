"""Where a repository or a submodule stood before the search: its HEAD, flags and stashes."""

import os
from pathlib import Path
from typing import NamedTuple, Self

from guesscost.git.checkout.stashes import stashes_of
from guesscost.git.repository import Repository
from guesscost.git.status import FLAGS, GITLINK, Entry, set_flag, within
from guesscost.notes import note


class Home(NamedTuple):
    prefix: str
    git_folder: str  # From that of the top, so that the whole may be moved or copied.
    commit: str
    branch: str | None
    stashes: list[str]
    flags: dict[str, list[str]]  # By path.
    staged: dict[str, str]  # Updates of submodules, by path.

    @classmethod
    def of(
        cls, repository: Repository, index: dict[str, Entry], prefix: str, top_git_folder: Path
    ) -> Self:
        options = ("--cached", "-z", "--name-only", "--ignore-submodules=none")
        staged = [
            at for at in repository.items("diff-index", *options, "HEAD", "--") if at in index
        ]
        return cls(
            prefix,
            os.path.relpath(repository.git_folder, top_git_folder),
            repository.commit("HEAD"),
            repository.branch(),
            stashes_of(repository),
            {
                path: list(entry.flags)
                for path, entry in index.items()
                if entry.flags and os.path.lexists(f"{repository.top}/{path}")
            },
            {path: index[path].blob for path in staged if index[path].mode == GITLINK},
        )

    @property
    def name(self) -> str:
        return self.branch.removeprefix("refs/heads/") if self.branch else self.commit[:12]

    def return_to_branch(self, repository: Repository) -> None:
        """Go from the user's commit back onto their branch.

        A branch that has moved is not reset: that may be the user's work.
        """
        if not self.branch:
            return
        where = f"the branch {self.name}{within(self.prefix)}"
        if not (tip := repository.resolve(self.branch)):
            repository.run("update-ref", self.branch, tip := self.commit, "")
            note(f"put back {where}, which was deleted during the search")
        if tip == self.commit:
            message = f"checkout: moving from {self.commit} to {self.name}"
            repository.run("symbolic-ref", "-m", message, "HEAD", self.branch)
            return
        repository.attempt("checkout", "--quiet", "--no-overwrite-ignore", self.name, "--")
        now = "at its new end" if repository.branch() else "there, with HEAD detached"
        note(
            f"{where} was moved during the search; "
            f"it began at {self.commit[:12]}, and you are now {now}"
        )

    def leave(self, repository: Repository, same: list[str]) -> None:
        """Leave a repository as it is, since the user has moved on, and say where they began.

        `same` are the paths that are tracked as they were.
        """
        for flag in FLAGS:
            set_flag(repository, flag, [path for path in same if flag in self.flags.get(path, ())])
        staged = "".join(f", with {at} staged at {to[:12]}" for at, to in self.staged.items())
        note(
            f"the checkout{within(self.prefix)} has changed since, so it stays as it is; "
            f"that search began at {self.name}{staged}"
        )
