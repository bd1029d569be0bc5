"""Notice that a probe lacks an untracked or ignored path, which only the user's checkout has."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from guesscost.git.checkout.sites import sites_of
from guesscost.git.isolation.checkout import UsersCheckout
from guesscost.git.tree_files import is_file, parents_of
from guesscost.probes.named_files import LONGEST_SCANNED

_SAYS_MISSING = re.compile(
    r"(?i)no such|no module|not ?found|n[o']t exist|missing|ENOENT|exists\(|is_?(?:file|dir)\("
    r"|(?:can ?not|can't|could ?n[o']t|unable to|failed to) "
    r"(?:open|find|access|stat|read|load|resolve|spawn)"
)
_PATH = re.compile(r"""[^\s'"`:,;()\[\]<>=\u2018\u2019]+""")
_QUOTED = re.compile(r"""['"`\u2018]([^'"`\u2019]+)['"`\u2019]""")


class EndedProbe(NamedTuple):
    """What is known of a probe that has ended."""

    command: list[str]
    output: list[str]
    passed: bool
    was_set_up: bool

    @property
    def complaints(self) -> list[str]:
        """The lines that call something missing."""
        return list(filter(_SAYS_MISSING.search, self.output))

    @property
    def lacks_its_program(self) -> bool:
        """Whether it ends as a runner does that finds no command, though not with exit 127."""
        return "command not found" in "".join(self.output[-1:]).lower()


class MissingPaths:
    """Knows which paths are the user's alone, and learns more from each probe."""

    def __init__(self, checkout: UsersCheckout) -> None:
        self._top, self._users_only = checkout.top, set(checkout.untracked)

    def rule_out(self, name: str) -> None:
        """Note that probes reach this untracked path where it is."""
        self._users_only.difference_update([name, *parents_of(name)])

    def missed_in(self, run: EndedProbe, worktree: Path, folder: Path) -> list[str]:
        """Return the paths to share, if a failed probe in `folder` lacks one that the user has.

        That goes by what it calls missing. If it printed nothing, it goes by what it names.
        """
        # What a commit tracks or a probe makes is not only the user's.
        self._users_only = {x for x in self._users_only if not os.path.lexists(worktree / x)}
        lines = run.complaints
        words = [x for line in lines for x in _QUOTED.findall(line) + _PATH.findall(line)]
        if not (run.passed or run.output):
            words = [word for word in _named_by(run.command, folder) if "/" in word or "." in word]
        paths = list(self._holders_of(words, worktree, folder))
        packages = sorted(x for x in self._users_only if self._has_a_package(x, lines))
        if run.passed:  # Then these are no cause of a failure.
            self._users_only.difference_update(paths, packages)
            return []
        # The packages of a workspace lie in several folders of one name.
        names = set(map(os.path.basename, packages[:1]))
        return paths[:1] or sorted(x for x in self._users_only if os.path.basename(x) in names)

    def _holders_of(self, words: list[str], worktree: Path, folder: Path) -> Iterator[str]:
        """Yield each of the user's own paths in which one of these words leads to something."""
        for word, base in product(filter(str.isprintable, words), (folder, worktree)):
            path = Path(os.path.realpath(base / word))
            name = path.relative_to(worktree).as_posix() if path.is_relative_to(worktree) else ""
            if os.path.lexists(self._top / name):
                yield from self._users_only.intersection([name, *parents_of(name)])

    def _has_a_package(self, name: str, lines: list[str]) -> bool:
        """Tell whether a folder of installed packages has a module or program that a line names.

        A module's name stands in quotes, and a program's at the end or before a colon.
        """
        folder = self._top / name
        if folder.name == "node_modules":
            modules, programs = [folder], folder / ".bin"
        elif lines and os.path.exists(folder / "pyvenv.cfg"):
            modules, programs = sites_of(folder), folder / "bin"
        else:
            return False
        paths = []
        for line in lines:
            quoted = re.findall(r"""['"`](@?\w[-\w.]*(?:/[-\w.]+)?)[^'"`\s]*['"`]""", line)
            for site, word in product(modules, quoted):
                paths += [site / word, site / f"{word}.py"]
            paths += [programs / word for word in re.findall(r"[ `](\w[-\w.]*)`?(?::|$)", line)]
        return any(map(os.path.exists, paths))


def own_module_missed(run: EndedProbe, tracked: Collection[str]) -> str | None:
    """Return a top-level module of the commit that Python says it cannot find.

    Whatever puts that on Python's path in the checkout is not at work in the worktree. That may be
    an install, or a script that sets PYTHONPATH only if nobody else has, as we do.
    """
    for name in set(re.findall(r"No module named '(\w+)'", "\n".join(run.complaints))):
        form = re.compile(rf"([^/]+/)?{name}(?:/__init__)?\.py")
        for found in filter(None, map(form.fullmatch, tracked)):
            if f"{found[1] or ''}__init__.py" not in tracked:
                return found[0].removesuffix("/__init__.py")
    return None


def _named_by(command: list[str], folder: Path) -> list[str]:
    """Return the words of the arguments, and of the files in the folder that the command names."""
    words = _PATH.findall(" ".join(command))
    for word in list(words):
        if not os.path.isabs(word) and is_file(folder / word):
            with (folder / word).open("rb") as file:
                words += _PATH.findall(file.read(LONGEST_SCANNED).decode(errors="replace"))
    return [word for word in words[1:] if word.isprintable()]  # The program itself was found.
