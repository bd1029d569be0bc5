"""A locked file that only grows, and is whole on disk after every addition."""

import os
import stat
from contextlib import ExitStack
from pathlib import Path

from guesscost.inputs.text_files import FilePath
from guesscost.safe_files import replacing, sync_folder
from guesscost.system import system

MOST_BYTES = 2**28
_open_files: set[int] = set()


def _let_go_in_fork() -> None:
    """A lock lasts as long as any copy of its file is open, and a pool's workers may live long."""
    while _open_files:
        os.close(_open_files.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_let_go_in_fork)


class DurableFile:
    """`data` is what the file must hold. If a probe replaces or removes it, it is written again.

    Every method may raise OSError; BlockingIOError means that another run has the file.
    """

    def __init__(self, path: FilePath) -> None:
        self._path = Path(os.path.realpath(path))  # A probe function may change the folder.
        self._file = _locked(Path(path))
        try:
            status = os.fstat(self._file)
            if not stat.S_ISREG(status.st_mode) or status.st_size > MOST_BYTES:
                raise OSError(0, "it is no plain file, or far too large")
            with open(self._file, "rb", closefd=False) as file:
                self.data = bytearray(file.read())
        except BaseException:
            _close(self._file)
            raise
        self._stamp = _stamp(status)

    def cut(self, length: int) -> None:
        os.ftruncate(self._file, length)
        del self.data[length:]
        self._stamp = _stamp(os.fstat(self._file))

    def append(self, line: bytes) -> None:
        if self._was_touched():
            self.replace(bytes(self.data + line))
            return
        try:
            _write(self._file, line)
        except BaseException:
            self.cut(len(self.data))  # A later record must not follow half a line.
            raise
        if not self.data:
            sync_folder(self._path.parent)
        self.data += line
        self._stamp = _stamp(os.fstat(self._file))

    def replace(self, data: bytes) -> None:
        """All at once, so that a crash leaves the old file or the new."""
        self._file = self._replaced(data) if system.MOVES_OPEN_FILES else self._reopened(data)
        self.data, self._stamp = bytearray(data), _stamp(os.fstat(self._file))

    def _replaced(self, data: bytes) -> int:
        if self._path.exists() and not os.path.samestat(self._path.stat(), os.fstat(self._file)):
            _close(_locked(self._path, create=False))  # Is it now another run's?
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as on_failure:
            with replacing(self._path) as draft:
                os.chmod(draft.name, stat.S_IMODE(os.fstat(self._file).st_mode))
                draft.write(data)
                fresh = _locked(Path(draft.name))
                on_failure.callback(_close, fresh)
            on_failure.pop_all()
        _close(self._file)
        return fresh

    def _reopened(self, data: bytes) -> int:
        """The lock is let go meanwhile. If another run takes it then, we are the one refused."""
        _close(self._file)
        self._file = -1
        with replacing(self._path) as draft:
            draft.write(data)
        return _locked(self._path)

    def close(self) -> None:
        try:
            if self._file >= 0 and self._was_touched():  # By a probe's clean-up, after its verdict.
                self.replace(bytes(self.data))
        finally:
            _close(self._file)

    def _was_touched(self) -> bool:
        try:
            return _stamp(self._path.stat()) != self._stamp
        except (FileNotFoundError, NotADirectoryError):
            return True


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _locked(path: Path, create: bool = True) -> int:
    _open_files.add(file := system.open_locked(path, create))
    return file


def _close(file: int) -> None:
    if file in _open_files:
        _open_files.remove(file)
        system.close_locked(file)


def _write(file: int, data: bytes) -> None:
    while data:
        data = data[os.write(file, data) :]
    system.sync(file)
