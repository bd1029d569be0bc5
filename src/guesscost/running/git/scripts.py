"""The probe's own files, which must be the user's whatever commit is checked out."""

import os
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from guesscost.inputs.notes import note
from guesscost.running.benches.named_files import NamedFile, named_files
from guesscost.running.git.files import Files, is_file
from guesscost.running.git.repository import Repository
from guesscost.running.journals.fingerprints import Fingerprints

LONGEST_SCRIPT = 2**20


class Script(NamedTuple):
    text: bytes
    mode: int
    is_tracked: bool


class Scripts:
    """The scripts that the command runs, and the untracked text files that it names.

    They are copied, not run where they are, since a script often finds the code by its own path.
    Other tracked files are never copied, as their absence may be what is tested. Nor are other
    ignored ones, which are mostly the output of a build.
    """

    def __init__(self, repository: Repository, args: list[str]) -> None:
        self.files: dict[str, Script] = {}  # By path from the top.
        self._lent: dict[Path, list[str]] = {}  # By working tree.
        self._outside: list[NamedFile] = []
        self._inside: dict[NamedFile, Script] = {}
        top = repository.top
        for file in named_files(args):
            if not (top and file.path.is_relative_to(top)):
                self._outside.append(file)
                continue
            if not _is_text(file.path):
                continue
            name = str(file.path.relative_to(top))
            listing = ("--literal-pathspecs", "ls-files")
            is_tracked = bool(repository.answer(*listing, "--recurse-submodules", "--", name))
            if file.is_run or repository.answer(*listing, "-o", "--exclude-standard", "--", name):
                self.files[name] = self._inside[file] = Script(
                    file.path.read_bytes(), file.path.stat().st_mode, is_tracked
                )

    def fingerprints(self, in_place: bool) -> Fingerprints:
        """Of the files that no commit decides. Only an untracked one, in place, is seen live."""
        frozen = [
            at.name for at, script in self._inside.items() if script.is_tracked or not in_place
        ]
        return Fingerprints([*self._outside, *self._inside], frozen)

    def lend(self, files: Files, tracked: Collection[str]) -> None:
        """Write those that a checkout lacks. An untracked one also replaces the commit's own."""
        lent = self._lent.setdefault(files.top, [])
        for name, script in self.files.items():
            if name in tracked and not script.is_tracked:
                note(f"some commits have their own {name}; yours is used in its place")
                files.clear([name], [name], "")
            if not files.is_taken(name):
                lent.append(name)
                (files.top / name).parent.mkdir(parents=True, exist_ok=True)
                (files.top / name).write_bytes(script.text)
                (files.top / name).chmod(script.mode)

    def take_back(self, files: Files) -> None:
        for name in self._lent.pop(files.top, []):
            path = files.top / name
            is_there = files.in_the_way(name) == [name] and is_file(path)
            if is_there and path.read_bytes() == self.files[name].text:
                path.unlink()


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
