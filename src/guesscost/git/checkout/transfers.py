"""Move or copy a file so that it has its new name only once it is whole, even on a full disk."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

from guesscost.git.tree_files import is_file, is_folder, remove_tree, same_contents
from guesscost.system import system

# Always the same name, so that the next try replaces what a crash has left.
DRAFT = ".guesscost-draft"


def move(source: Path, target: Path) -> None:
    """Move a file or a folder. Whatever is at `target` must be safe to lose, and no folder."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if is_folder(source):
        target.unlink(missing_ok=True)
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        copy(source, target)
        # A folder takes a while to delete, and half of it must not pass for the whole.
        _remove(source.with_name(DRAFT))
        _remove(source.replace(source.with_name(DRAFT)))


def copy(source: Path, target: Path) -> None:
    """Copy a file or a folder, with its modes and times."""
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove(draft := target.with_name(DRAFT))
    try:
        if is_folder(source):
            shutil.copytree(source, draft, symlinks=True, copy_function=_checked_copy)
        else:
            _checked_copy(source, draft)
        os.replace(draft, target)
    finally:
        _remove(draft)


def link(source: str, target: str) -> None:
    """Give a file a second name, if the disk has hard links and the name is free."""
    with suppress(OSError):
        try:
            os.link(source, target, follow_symlinks=False)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(target))
            os.link(source, target, follow_symlinks=False)


def _checked_copy(source: Path | str, target: Path | str) -> None:
    source, target = Path(source), Path(target)
    shutil.copyfile(source, target, follow_symlinks=False)
    if is_file(target):
        with target.open("rb+") as file:
            system.sync(file.fileno())  # Some disks say only now that they are full.
    if not same_contents(source, target):
        raise OSError(errno.EIO, "it changed while it was copied", str(source))
    shutil.copystat(source, target, follow_symlinks=False)


def _remove(path: Path) -> None:
    if is_folder(path):
        remove_tree(str(path))
    else:
        path.unlink(missing_ok=True)
