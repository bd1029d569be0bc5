"""What a probe printed. The file stays open, so it can be read even if the probe removes it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

LAST_LINES, LONGEST_LINE = 10, 200
PART, OVERLAP = 2**22, 2**16
_COLOURS = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
FULL_DISK = 2**16  # With fewer bytes free, a probe may have failed only because it could not print.


class Output:
    def __init__(self, path: Path, is_new: bool = True) -> None:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path, self._file = path, path.open("w+b" if is_new else "rb", buffering=0)
        self._read = 0

    def unread(self) -> bytes:
        """The next few megabytes."""
        data = self._bytes(self._read, PART)
        self._read += len(data)
        return data

    def _bytes(self, start: int, most: int) -> bytes:
        self._file.seek(start)
        return self._file.read(most)

    def end(self, most: int) -> str:
        """The text of the last `most` bytes, without colours."""
        size = os.fstat(self._file.fileno()).st_size
        data = self._bytes(max(size - most, 0), min(size, most))
        if size > most:  # What is left of a number must not pass for one.
            data = data.lstrip(b"0123456789.,_")
        return _COLOURS.sub("", data.decode(errors="replace"))

    def parts(self) -> Iterator[str]:
        """All of the text, without colours. Parts begin at lines where they can, and overlap."""
        start, size = 0, os.fstat(self._file.fileno()).st_size
        while start < size:
            data = self._bytes(start, PART)
            if start + len(data) >= size or not data:
                start = size
            else:
                data = data[: data.rfind(b"\n", PART // 2) + 1 or None]
                start += data.rfind(b"\n", PART // 4, -OVERLAP) + 1 or len(data) - OVERLAP
            yield _COLOURS.sub("", data.decode(errors="replace"))

    def last_lines(self) -> list[str]:
        """Safe to show on a terminal."""
        lines = [line for line in self.end(2**14).splitlines() if line.strip()][-LAST_LINES:]
        return [
            "".join(filter(str.isprintable, line.expandtabs()))[:LONGEST_LINE] for line in lines
        ]

    def disk_is_full(self) -> bool:
        with suppress(OSError):
            disk = shutil.disk_usage(self.path.parent)
            # ramfs and some network disks report no size at all.
            return disk.total > 0 and disk.free < FULL_DISK
        return False

    def trim(self, most: int) -> int:
        """Keep only the last `most` bytes, and return the size that is left."""
        size = os.fstat(self._file.fileno()).st_size
        if size > most and self._file.writable():
            end = self._bytes(size - most, most)
            self._file.truncate(0)
            self._file.seek(0)
            self._file.write(b"[guesscost dropped the first %d bytes]\n%b" % (size - most, end))
        return min(size, most)

    def close(self) -> None:
        self._file.close()


def log_name(value: str) -> str:
    """A value's part of its logs' names, between the probe's number and the suffix."""
    return re.sub(r"[^-+.\w]", "_", value, flags=re.ASCII)[:60]


def stored_tail(logs: Path, value: str) -> list[str]:
    """The last lines that the latest probe of a value printed, if its logs are still there."""
    lines, pattern = [], re.compile(rf"([0-9]+)-{re.escape(log_name(value))}\.(out|log)")
    with suppress(OSError):
        numbers = {name: int(x[1]) for name in os.listdir(logs) if (x := pattern.fullmatch(name))}
        for name in sorted(numbers, reverse=True):
            path = logs / name
            # A link among somebody else's logs could lead a file of ours into a report.
            if numbers[name] == max(numbers.values()) and path.is_file() and not path.is_symlink():
                with closing(Output(path, is_new=False)) as output:
                    lines += output.last_lines()
    return lines
