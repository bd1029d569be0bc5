"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from guesscost.errors import GuesscostError
from guesscost.inputs.text import FilePath, file_name


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes its place if all goes well. Links are followed."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".guesscost-{os.urandom(6).hex()}")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only or no plain file")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise GuesscostError(
            f"cannot write {file_name(path)}: {error.strerror}; choose another place"
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
