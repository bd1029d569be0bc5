"""The files that a command names, in its arguments or in a shell script among them."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from guesscost.system import system

LONGEST_SCANNED = 2**14  # Of a script, for the files that it names.
_WRAPPER = re.compile(
    r"(ba|da|z)?sh|python[.\d]*|node|perl|ruby|Rscript|julia|source|\.|exec|env|nice|nohup|time(out)?"
    r"|cmd|powershell|pwsh|py|if|then|else|do|!"
)
_SCRIPT = re.compile(r".+\.(sh|bash|zsh|py|js|mjs|ts|pl|rb|R|jl|lua|bat|cmd|ps1)")
_WORD = re.compile(rf"[\w./{re.escape(os.sep)}@+~-]+")


class NamedFile(NamedTuple):
    name: str  # As the command has it.
    path: Path  # In full. The file need not exist.
    is_run: bool  # Whether it stands where a command does.

    @property
    def is_program(self) -> bool:
        return self.is_run or self.is_script

    @property
    def is_script(self) -> bool:
        return bool(_SCRIPT.fullmatch(self.name))


def named_files(args: list[str], start: Path) -> list[NamedFile]:
    """Any word may be one. This only reads the command, so it cannot see what a script uses."""
    commands = [args]
    for arg in args[1:]:
        if re.search(r"[\s;&|]", arg):
            parts = re.split(r"[;&|()`\n]|\{(?=\s)", arg)  # Not at {} or ${NAME}.
            commands += [[word.strip("'\"") for word in part.split()] for part in parts]
    run = {word for command in commands for word in _programs(command)}
    files = []
    for word in dict.fromkeys([*args, *_WORD.findall(" ".join(args))]):
        path = os.path.join(start, os.path.expanduser(word))
        if word in run and not os.path.isfile(path):
            path = system.find_program(word, start) or path
        folder, name = os.path.split(os.path.abspath(path))
        files.append(NamedFile(word, Path(os.path.realpath(folder), name), word in run))
    return files


def named_in_script(path: Path, start: Path) -> list[NamedFile]:
    """Return what the start of a script names. A compiled program names nothing."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                data = file.read(LONGEST_SCANNED)
            if _SCRIPT.fullmatch(path.name) or b"\0" not in data:
                data = data.replace(b"\0", b"")  # Enough for names in UTF-16.
                text = data.decode(sys.getfilesystemencoding(), "surrogateescape")
                text = re.sub(r"(?m)^\t[-@+]+", "\t", text)  # As a command of a Makefile may begin.
                return named_files(["", os.path.expandvars(text)], start)
    return []


def _programs(command: list[str]) -> list[str]:
    """The first word, and the one after each interpreter or wrapper such as env or timeout."""
    programs = []
    for word in command:
        if not re.fullmatch(r"-.*|/[cC]|\w+=.*|[\d.]+[smh]?|\.\d.*", word) or word == ".":
            programs.append(word)
            if not _WRAPPER.fullmatch(os.path.basename(word).removesuffix(".exe")):
                break
    return programs
