"""The probe's own files, for checkouts that lack them."""

import os
import re
import shutil
from pathlib import Path

from guesscost.running.git.repository import Repository

LONGEST_SCRIPT = 2**20
_INTERPRETER = re.compile(r"(ba|da|z)?sh|python[.\d]*|node|perl|ruby")


class Scripts:
    """The script that the command runs, and the untracked text files that it names.

    They are copied, not run where they are, since a script often finds the code by its own path.
    Other tracked files are never copied, as their absence may be what is tested. Nor are ignored
    ones, which are mostly the output of a build.
    """

    def __init__(self, repository: Repository, args: list[str]) -> None:
        self._files: dict[Path, tuple[bytes, int]] = {}  # By path from the top.
        if not repository.top or not args:
            return
        run = args[:2] if _INTERPRETER.fullmatch(os.path.basename(args[0])) else args[:1]
        for word in {*args, *re.findall(r"[\w./@+-]+", " ".join(args))}:
            path = Path(os.path.normpath(repository.start / word))
            if os.path.isabs(word) or not path.is_relative_to(repository.top) or not _is_text(path):
                continue
            listing = (
                "--literal-pathspecs",
                "ls-files",
                "--others",
                "--exclude-standard",
                "--",
                word,
            )
            if word in run or repository.answer(*listing):
                self._files[path.relative_to(repository.top)] = (
                    path.read_bytes(),
                    path.stat().st_mode,
                )

    def lend(self, top: Path) -> list[Path]:
        """Write those that a checkout lacks, and give their paths."""
        lacking = [name for name in self._files if not os.path.lexists(top / name)]
        for name in lacking:
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(self._files[name][0])
            (top / name).chmod(self._files[name][1])
        return lacking

    def take_back(self, top: Path, lent: list[Path]) -> None:
        for name in lent:
            if (top / name).is_file() and (top / name).read_bytes() == self._files[name][0]:
                (top / name).unlink()


def anchored(args: list[str]) -> list[str]:
    """A program in a virtual environment, such as .venv/bin/pytest, works only where it is."""
    program = Path(args[0])
    in_environment = len(program.parts) > 2 and (program.parent.parent / "pyvenv.cfg").exists()
    return (
        [os.path.abspath(program), *args[1:]] if in_environment and shutil.which(program) else args
    )


def _is_text(path: Path) -> bool:
    if not os.path.isfile(path) or path.stat().st_size > LONGEST_SCRIPT:
        return False
    return os.access(path, os.R_OK) and b"\0" not in path.read_bytes()
