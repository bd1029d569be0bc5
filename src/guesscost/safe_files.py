"""Write a file whole or not at all, even if the power is cut; and wait for a lock."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from guesscost.system import system


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft beside the file, with the same mode. It takes the file's place if all goes well."""
    draft = path.with_name(f".guesscost-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield file
            file.flush()
            system.sync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    sync_folder(path.parent)


def wait_for_lock(path: Path, seconds: float) -> int:
    """`system.open_locked`, tried for so long."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            return system.open_locked(path)
        time.sleep(0.02)
    return system.open_locked(path)


def sync_folder(folder: Path) -> None:
    """A new file survives a power cut only once its name does. Not every file system can say."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
