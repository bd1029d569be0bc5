"""Write an output file, or say in one line why not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from guesscost.errors import GuesscostError
from guesscost.inputs.text_files import FilePath, file_name
from guesscost.safe_files import replacing


@contextmanager
def writing(path: FilePath) -> Iterator[BinaryIO]:
    """The file changes only if all goes well. Links are followed."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(0, "it is read-only or no plain file")
        with replacing(target) as file:
            yield file
    except OSError as error:
        raise GuesscostError(
            f"cannot write {file_name(path)}: {error.strerror}; choose another place"
        ) from None
