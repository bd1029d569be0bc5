"""The repository around the current folder, and the questions that we ask of it."""

import os
import subprocess
from pathlib import Path

from guesscost.errors import GuesscostError, InputError, quoted


class GitError(GuesscostError):
    pass


def git(folder: Path, *args: str) -> str:
    """What git prints. Ctrl-C waits for it, so that no checkout is left half done."""
    try:
        process = subprocess.Popen(
            ["git", *args],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise GuesscostError(f"cannot run git: {error.strerror}; install it") from None
    try:
        output, errors = process.communicate()
    except KeyboardInterrupt:
        process.communicate()
        raise
    if process.returncode:
        said = " ".join(errors.decode(errors="replace").split())[:300]
        raise GitError(f"git {args[0]} failed ({said}); mend that")
    return os.fsdecode(output).removesuffix("\n")


class Repository:
    def __init__(self) -> None:
        self.start = Path.cwd()
        try:
            self.git_folder = Path(git(self.start, "rev-parse", "--absolute-git-dir"))
        except GitError as error:
            if "safe.directory" in str(error):
                raise
            raise InputError("this folder is in no git repository; change to one") from None
        top = self.answer("rev-parse", "--show-toplevel")
        self.top = Path(top) if top else None  # A bare repository has none.

    def run(self, *args: str) -> str:
        """From the user's folder, which git then never removes; a probe still may."""
        return git(self.start if self.start.is_dir() else self.top or self.git_folder, *args)

    def answer(self, *args: str) -> str | None:
        """None where git answers by failing."""
        try:
            return self.run(*args)
        except GitError:
            return None

    def commit(self, revision: str) -> str:
        """The full hash."""
        name = self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        found = name and self.answer("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
        if not found or found.startswith("^"):
            mend = "run git fetch --unshallow" if self.shallow_ends() else "check it with git log"
            raise InputError(f"{quoted(revision)} names no commit here; {mend}")
        return found

    def shallow_ends(self) -> set[str]:
        """The commits whose parents a shallow clone lacks."""
        path = self.start / self.run("rev-parse", "--git-path", "shallow")
        return set(path.read_text().split()) if path.exists() else set()

    def describe(self, commit: str) -> list[str]:
        """Its subject, and its author and date."""
        form = "--format=%s%x00%an, %ad"
        text = self.run("log", "-1", "--no-show-signature", "--date=short", form, commit, "--")
        return ["".join(filter(str.isprintable, part)) for part in text.split("\0")]
