"""What a working tree and its index hold."""

import hashlib
import os
import re
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from guesscost.git.repository import Repository
from guesscost.git.tree_files import same_contents

GITLINK = "160000"  # The mode of a submodule.
FLAGS = ("assume-unchanged", "skip-worktree")  # Either hides an edit from git status.
_TAGS = {"h": FLAGS[:1], "S": FLAGS[1:], "s": FLAGS}  # As git ls-files -v shows them.
# As git status looks for them. In a reftable repository, the last two are no files.
_IN_PROGRESS = {
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "BISECT_START": "bisect",
    "MERGE_HEAD": "merge",
    "sequencer": "cherry-pick or revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Entry(NamedTuple):
    mode: str
    blob: str
    flags: tuple[str, ...]


def index_of(repository: Repository) -> dict[str, Entry]:
    return dict(map(_entry, repository.items("ls-files", "-z", "--stage", "-v")))


@lru_cache(maxsize=2**18)  # From one checkout to the next, most rows stay the same.
def _entry(row: str) -> tuple[str, Entry]:
    facts, _, path = row.partition("\t")
    tag, mode, blob, _ = facts.split()
    return path, Entry(mode, blob, _TAGS.get(tag, ()))


def gitlinks_in_index(repository: Repository) -> list[str]:
    listing = "\0" + repository.run("ls-files", "-z", "--stage")
    return list(dict.fromkeys(re.findall(rf"\x00{GITLINK} [^\t]+\t([^\0]+)", listing)))


def untracked_in(repository: Repository, *within: str) -> list[str]:
    """Return the untracked and ignored paths. A folder stands for all that it holds."""
    if not repository.top:
        return []
    args = "--literal-pathspecs", "ls-files", "-z", "--others", "--directory", "--", *within
    return [name.rstrip("/") for name in repository.items(*args)]


def in_progress(repository: Repository) -> str | None:
    """Return the git command that was begun and not finished."""
    for name, command in _IN_PROGRESS.items():
        if (repository.git_folder / name).exists():
            return command
    if (repository.git_folder / "reftable").exists():
        for name in "CHERRY_PICK_HEAD", "REVERT_HEAD":
            if repository.resolve(name):
                return _IN_PROGRESS[name]
    return None


def unfinished(command: str, prefix: str = "") -> str:
    remedy = "run git bisect reset" if command == "bisect" else "finish or abort it"
    return f"a git {command} is in progress{within(prefix)}; {remedy}"


def within(prefix: str) -> str:
    """Return the words that place a message in a submodule. The top needs none."""
    return f" in {prefix[:-1]}" if prefix else ""


class Changes(NamedTuple):
    paths: set[str]  # Where the file or the index differs from HEAD.
    staged_only: list[str]  # Where the index holds something that is in neither.


def changes_in(repository: Repository) -> Changes:
    """Return the uncommitted changes to tracked files.

    Submodules are left out. So is a file that only looks changed, through its attributes.
    """
    assert repository.top
    options = ("--porcelain=v2", "-z", "-uno", "--no-renames", "--ignore-submodules=all")
    changes, doubtful = Changes(set(), []), []
    for line in repository.items("status", *options):
        if line.startswith("u "):
            changes.paths.add(line.split(" ", 10)[-1])
        elif line.startswith("1 "):
            _, states, kind, _, mode, mode_now, _, blob, path = line.split(" ", 8)
            if kind.startswith("S") and {mode, mode_now} <= {GITLINK, "000000"}:
                continue
            if states == ".M" and mode == mode_now and not (repository.top / path).is_symlink():
                doubtful += [] if is_blob(repository.top / path, blob) else [path]
                continue
            changes.paths.add(path)
            if states[0] in "MAT" and states[1] != "." and mode != GITLINK:
                changes.staged_only.append(path)
    changes.paths.update(set(doubtful) - as_checked_out(repository, doubtful))
    return changes


def as_checked_out(repository: Repository, paths: list[str]) -> set[str]:
    """Return the paths whose files hold the very bytes that git would write from the index."""
    if not paths:
        return set()
    assert repository.top
    with TemporaryDirectory(prefix="guesscost-") as folder:
        write_staged(repository, paths, Path(folder))
        return {at for at in paths if same_contents(repository.top / at, Path(folder, at))}


def write_staged(repository: Repository, paths: list[str], folder: Path) -> None:
    """Write the index's version of these files under another folder, as far as git can."""
    repository.attempt("checkout-index", f"--prefix={folder}/", "-z", "--stdin", paths=paths)


def is_blob(path: Path, blob: str) -> bool:
    """Tell whether git holds these very bytes."""
    digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", usedforsecurity=False)
    if path.is_symlink():
        target = os.fsencode(os.readlink(path))
        digest.update(b"blob %d\0%b" % (len(target), target))
    elif path.is_file():
        digest.update(b"blob %d\0" % path.stat().st_size)
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest() == blob


def is_start_of(repository: Repository, commit: str, path: str) -> bool:
    """Tell whether the file or link holds all or the start of what this commit puts there."""
    assert repository.top
    file = repository.top / path
    form = "blob" if file.is_symlink() else "--filters"
    reply = repository.attempt("cat-file", form, f"{commit}:{path}")
    if reply.code or not (file.is_symlink() or file.is_file()):
        return False
    data = os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes()
    whole = reply.output.encode(sys.getfilesystemencoding(), "surrogateescape")
    return whole.startswith(data.removesuffix(b"\n"))  # A reply lacks its last line break.


def set_flag(repository: Repository, flag: str, paths: list[str]) -> None:
    """Set one flag on these paths of the index. update-index heeds only one at a time."""
    if paths:
        repository.run("update-index", f"--{flag}", "-z", "--stdin", paths=paths)
