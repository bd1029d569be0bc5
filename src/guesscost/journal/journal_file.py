"""A search on disk: one JSON record a line, each synced before the work goes on.

docs/journal.md gives the format.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from guesscost.errors import GuesscostError, InputError, option, quoted
from guesscost.inputs.text_files import FilePath, file_name
from guesscost.journal.durable import DurableFile
from guesscost.journal.identity import other_probe
from guesscost.journal.records import Record, is_record, is_verdict

VERSION = 4
_OPENING = b'{"guesscost_journal": '
_SLACK = 200  # For the rest of a first line, and for that of a search with another range.


def state_folder(create: bool = False) -> Path:
    from platformdirs import user_state_path

    path = user_state_path("guesscost", appauthor=False)
    for folder in reversed([path, *path.parents] if create else []):
        if not folder.is_dir():  # mkdir would give its mode to the last folder only.
            folder.mkdir(mode=0o700, exist_ok=True)
    return path


def new_journal_path() -> Path:
    """An unused name in the user's state folder."""
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.jsonl"
    with _writing(state_folder() / name):
        return state_folder(create=True) / name


def logs_of(journal: Path) -> Path:
    return Path(f"{journal}.logs")


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GuesscostError(
            f"cannot write the journal {file_name(path)}: {error.strerror}; "
            f"fix that, or give another {option('journal')}"
        ) from None


class Journal:
    """Opening locks the file and reads its `records`. A refused file is not written to."""

    def __init__(self, path: FilePath, search: dict[str, Any]) -> None:
        self.path = Path(path)
        self.logs = logs_of(self.path.absolute())  # A checkout may take our folder.
        self.real_path = Path(os.path.realpath(path))
        self.records: list[Record] = []
        with _writing(path):
            try:
                self._file = DurableFile(path)
            except BlockingIOError:
                raise self._refusal("is in use", "wait for the other run, or stop it") from None
            try:
                self._load(search)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        with _writing(self.path):
            self._file.close()

    def append(self, record: Record) -> None:
        with _writing(self.path):
            self._file.append(json.dumps(record).encode() + b"\n")

    def append_last(self, record: Record) -> None:
        """After `close`. It is dropped if that cannot be done, or another call has begun."""
        with suppress(OSError), closing(DurableFile(self.real_path)) as file:
            if file.data == self._file.data:
                file.append(json.dumps(record).encode() + b"\n")

    def _refusal(self, cause: str, remedy: str = "") -> InputError:
        remedy = remedy or f"give another {option('journal')}"
        return InputError(f"the journal {file_name(self.path)} {cause}; {remedy}")

    def _load(self, search: dict[str, Any]) -> None:
        data = bytes(self._file.data)
        kept = self._read(data.splitlines(keepends=True), search)
        if kept < len(data):
            self._file.cut(kept)
        if not kept:
            self.append({"guesscost_journal": VERSION, "search": search})
        elif not data[:kept].endswith(b"\n"):
            self._file.append(b"\n")
        first, _, rest = bytes(self._file.data).partition(b"\n")
        if (header := json.loads(first))["guesscost_journal"] < VERSION:
            # Every record of an earlier version is one of this version as well.
            header["guesscost_journal"] = VERSION
            self._file.replace(json.dumps(header).encode() + b"\n" + rest)

    def _read(self, lines: list[bytes], search: dict[str, Any]) -> int:
        """Fill in the records. Gives the length of the file without a torn last line."""
        kept = verdicts = 0
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            torn = record is None and number == len(lines) and _may_be_torn(line, number)
            if number == 1:
                # Zeros stand for a first line that was lost only if they are about as many.
                is_short = len(line) <= len(json.dumps(search)) + _SLACK
                if (
                    torn
                    and is_short
                    and _OPENING.startswith(line.rstrip(b"\0\r\n")[: len(_OPENING)])
                ):
                    break
                self._check_header(record, search)
            elif torn:
                break
            elif line.strip():
                if is_whole := is_record(record):
                    verdicts += is_verdict(record) - (record["event"] == "undo")
                if not is_whole or verdicts < 0:
                    raise self._refusal(f"is damaged at line {number}", "fix or delete that line")
                self.records.append(record)
            kept += len(line)
        return kept

    def _check_header(self, header: Any, search: dict[str, Any]) -> None:
        version = header.get("guesscost_journal") if isinstance(header, dict) else None
        if type(version) is int and version > VERSION:
            raise self._refusal(f"has the newer version {quoted(version)}", "upgrade guesscost")
        if version not in range(1, VERSION + 1) or not isinstance(header.get("search"), dict):
            raise self._refusal("is some other kind of file")
        if name := other_probe(header["search"], search):
            cause = f"is of another {name} (see its first line)"
            raise self._refusal(cause, f"use that one, or give another {option('journal')}")


def _may_be_torn(line: bytes, number: int) -> bool:
    """A crash leaves the start of a line, or zeros. A whole line with a fault in it is damage."""
    return b"\0" in line or not line.endswith((b"\n", b"}}" if number == 1 else b"}"))
