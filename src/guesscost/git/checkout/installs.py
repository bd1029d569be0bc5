"""Point a Python install of the user's checkout at the worktree that a probe is to test.

Otherwise every probe would import the code in the checkout, whatever its commit.
"""

import json
import os
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from guesscost.errors import InputError, option
from guesscost.git.repository import Repository
from guesscost.probes.executor import UntestableError
from guesscost.probes.named_files import NamedFile
from guesscost.system import system

PATIENCE = 30  # The seconds that a Python gets to say what is installed.
_PYTHON = re.compile(r"(?:python|pypy)[.\d]*(?:\.exe)?")
_COMPILED = (".so", ".pyd")


class Installs:
    """The editable Python installs that import from the user's checkout.

    It asks each Python that the `named` programs or the PATH lead to. Paths are from the top.
    """

    def __init__(self, repository: Repository, named: list[NamedFile], has_setup: bool) -> None:
        assert repository.top
        self._repository, self._top = repository, repository.top
        self.folders: list[str] = []  # For PYTHONPATH.
        self._modules: list[str] = []
        for python in _pythons(named):
            self._ask(python)
        # These are part of the install, such as a _version.py that it wrote.
        untracked = self._untracked() if self._modules else []
        self.generated = [name for name in untracked if name.endswith(".py")]
        built = [name for name in untracked if name.endswith(_COMPILED)]
        if built and not has_setup:
            raise InputError(
                f"Python imports {built[0]}, which was built in your checkout and is in no "
                f"worktree; build each commit with {option('setup')}, or search in place"
            )

    def variables(self, worktree: Path) -> dict[str, str]:
        """Return the environment variables that have Python import from this worktree."""
        if not self.folders:
            return {}
        if self._modules and not any(self._has(worktree, name) for name in self._modules):
            raise UntestableError(f"it has no {self._modules[0]}, so Python would import yours")
        given = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        folders = [str(worktree / name) for name in self.folders]
        return {"PYTHONPATH": os.pathsep.join(filter(None, [*folders, *given]))}

    def _has(self, worktree: Path, module: str) -> bool:
        is_a_package = (self._top / module / "__init__.py").exists()
        return (worktree / module / ("__init__.py" if is_a_package else "")).exists()

    def _ask(self, python: str) -> None:
        script = Path(__file__).with_name("find_installs.py")
        found: dict[str, Any] = {"folders": [], "modules": {}}
        # A Python that cannot answer is too old for editable installs of today, or cannot run.
        with suppress(OSError, subprocess.SubprocessError, ValueError, IndexError):
            args = [python, "-B", "-c", script.read_text(encoding="utf-8"), str(self._top)]
            said = subprocess.check_output(
                args, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=PATIENCE
            )
            found = json.loads(said.splitlines()[-1])
        folders = list(found["folders"])
        for module, (path, can_be_overridden) in found["modules"].items():
            if not can_be_overridden or Path(path).stem != module:
                raise InputError(
                    f"{python} imports {module} from your checkout, and cannot be pointed at a "
                    "worktree; search in place, or install it without -e in each setup"
                )
            folders.append(os.path.dirname(path))
            self._modules.append(self._name(path))
        names = [self._name(folder) for folder in folders]
        self.folders = list(dict.fromkeys(self.folders + names))

    def _name(self, path: str) -> str:
        return Path(os.path.relpath(os.path.realpath(path), self._top)).as_posix()

    def _untracked(self) -> list[str]:
        ignored = "--others", "--ignored", "--exclude-standard"
        return self._repository.items(
            "--literal-pathspecs", "ls-files", "-z", *ignored, "--", *self._modules
        )


def _pythons(named: Iterable[NamedFile]) -> list[str]:
    """Return the interpreters that a probe may use: one for each folder that has any."""
    paths = [file.path for file in named if file.is_run]
    for file in [path for path in paths if path.is_file()]:
        with suppress(OSError), file.open("rb") as opened:  # As pytest's own script begins.
            paths += map(Path, map(os.fsdecode, re.findall(rb"^#!(\S+)", opened.readline(500))))
    paths += [Path(x) for name in ("python", "python3") if (x := system.find_program(name, Path()))]
    by_folder = {x.parent: x for x in paths[::-1] if _PYTHON.fullmatch(x.name) and x.is_file()}
    return list(map(str, by_folder.values()))
