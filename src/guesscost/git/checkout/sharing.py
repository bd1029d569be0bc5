"""The untracked and ignored paths of the user's checkout, which a worktree lacks unless shared."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from guesscost.errors import InputError, option, quoted
from guesscost.git.checkout.scripts import LONGEST_SCANNED
from guesscost.git.repository import Repository
from guesscost.git.status import untracked_in
from guesscost.git.tree_files import Files, is_file, is_ordinary, parents_of

_SAYS_MISSING = re.compile(
    r"(?i)no such|not ?found|n[o']t exist|missing|ENOENT|exists\(|is_?(?:file|dir)\("
    r"|(?:can ?not|can't|could ?n[o']t|unable to|failed to) (?:open|find|access|stat|read|load)"
)
_PATH = re.compile(r"""[^\s'"`:,;()\[\]<>=\u2018\u2019]+""")
_QUOTED = re.compile(r"""['"`\u2018]([^'"`\u2019]+)['"`\u2019]""")


class EndedProbe(NamedTuple):
    """What is known of a probe that has ended."""

    command: list[str]
    output: list[str]
    passed: bool


class Sharing:
    """Links untracked paths of the checkout into worktrees, and notices one that a probe lacks.

    `shared` are the paths of `--share`, as given in the folder `start`.
    """

    def __init__(self, repository: Repository, shared: Sequence[str], start: Path) -> None:
        self._repository, self._start = repository, start
        self._links = [name for path in shared for name in self._untracked_in(path)]
        self._users_only = set(untracked_in(repository))

    def link(self, files: Files) -> None:
        """Link the shared paths into a worktree, wherever its commit leaves room."""
        for name in self._links:
            if self._repository.top and not files.is_taken(name):
                (files.top / name).parent.mkdir(parents=True, exist_ok=True)
                source = self._repository.top / name
                (files.top / name).symlink_to(source, target_is_directory=source.is_dir())

    def missed_in(self, run: EndedProbe, worktree: Path, folder: Path) -> str | None:
        """Return the path to share, if a failed probe in `folder` lacks one that the user has.

        That goes by what it calls missing. If it printed nothing, it goes by what it names.
        """
        # What a commit tracks or a probe makes is not only the user's.
        self._users_only = {x for x in self._users_only if not os.path.lexists(worktree / x)}
        lines = filter(_SAYS_MISSING.search, run.output)
        words = [x for line in lines for x in _QUOTED.findall(line) + _PATH.findall(line)]
        if not (run.passed or run.output):
            words = [word for word in _named_by(run.command, folder) if "/" in word or "." in word]
        missed = list(self._holders_of(words, worktree, folder))
        if run.passed:  # Then these are no cause of a failure.
            self._users_only.difference_update(missed)
        if run.passed or not (missed and self._repository.top):
            return None
        return os.path.relpath(self._repository.top / missed[0], self._start)

    def _holders_of(self, words: list[str], worktree: Path, folder: Path) -> Iterator[str]:
        """Yield each of the user's own paths in which one of these words leads to something."""
        top = self._repository.top
        for word, base in product(words, (folder, worktree)):
            path = Path(os.path.normpath(base / word))
            name = path.relative_to(worktree).as_posix() if path.is_relative_to(worktree) else ""
            if top and os.path.lexists(top / name):
                yield from self._users_only.intersection([name, *parents_of(name)])

    def _untracked_in(self, given: str) -> list[str]:
        """Return the path from the top; or its untracked parts, if some of it is tracked."""
        top, path = self._repository.top, Path(os.path.abspath(self._start / given))
        name = path.relative_to(top).as_posix() if top and path.is_relative_to(top) else ""
        if not (is_ordinary(name) and os.path.lexists(path)):
            cause = f"{option('share')} {quoted(given)} is no path inside your checkout"
            raise InputError(f"{cause}; give an untracked or ignored file or folder")
        if not self._repository.run("--literal-pathspecs", "ls-files", "--", name):
            return [name]
        if not (parts := untracked_in(self._repository, name)):
            cause = f"{option('share')} {quoted(given)} is tracked, so each commit has its own"
            raise InputError(f"{cause}; leave it out")
        return parts


def _named_by(command: list[str], folder: Path) -> list[str]:
    """Return the words of the arguments, and of the files in the folder that the command names."""
    words = _PATH.findall(" ".join(command))
    for word in list(words):
        if not os.path.isabs(word) and is_file(folder / word):
            with (folder / word).open("rb") as file:
                words += _PATH.findall(file.read(LONGEST_SCANNED).decode(errors="replace"))
    return [word for word in words[1:] if word.isprintable()]  # The program itself was found.
