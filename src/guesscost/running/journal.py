"""A search on disk: one JSON record a line, each synced before the work goes on.

docs/run.md gives the format.
"""

import json
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from guesscost.errors import GuesscostError, InputError, option, quoted
from guesscost.inputs.text import FilePath, file_name
from guesscost.inputs.values import Values
from guesscost.running.events import OUTCOMES, Ended, Event, Started, Undone

VERSION = 1
MOST_BYTES = 2**28
_OPENING = b'{"guesscost_journal": '


def new_journal_path() -> Path:
    """An unused name in the user's state folder."""
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path(os.path.expanduser("~")) / ".local" / "state"
    path = state / "guesscost" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.jsonl"
    with _writing(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


@contextmanager
def _writing(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GuesscostError(
            f"cannot write the journal {file_name(path)}: {error.strerror}; "
            f"mend that, or give another {option('journal')}"
        ) from None


class Journal:
    """Opening locks the file and reads its `events`. A refused file is not written to."""

    def __init__(self, path: FilePath, search: dict[str, Any], values: Values) -> None:
        if os.name != "posix":
            raise GuesscostError("a journal needs a POSIX system; on Windows, use WSL")
        self.path, self._values = Path(path), values
        self.events: list[Event] = []
        with _writing(path):
            self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
            try:
                self._load(search)
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        os.close(self._file)

    def append(self, event: Event) -> None:
        self._write(_to_record(event, self._values))

    def _write(self, record: dict[str, Any]) -> None:
        line = json.dumps(record).encode() + b"\n"
        with _writing(self.path):
            size = os.fstat(self._file).st_size
            try:
                while line:
                    line = line[os.write(self._file, line) :]
            except BaseException:
                os.ftruncate(self._file, size)  # A later record must not follow half a line.
                raise
            os.fsync(self._file)

    def _refusal(self, cause: str, mend: str = "") -> InputError:
        mend = mend or f"give another {option('journal')}"
        return InputError(f"the journal {file_name(self.path)} {cause}; {mend}")

    def _load(self, search: dict[str, Any]) -> None:
        import fcntl

        if not stat.S_ISREG(os.fstat(self._file).st_mode):
            raise OSError(0, "it is no plain file")
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise self._refusal("is in use", "wait for the other run, or stop it") from None
        if os.fstat(self._file).st_size > MOST_BYTES:
            raise self._refusal("is some other kind of file")
        with open(self._file, "rb", closefd=False) as file:
            data = file.read()
        kept = self._read(data.splitlines(keepends=True), search)
        if kept < len(data):
            os.ftruncate(self._file, kept)
        if not kept:
            self._write({"guesscost_journal": VERSION, "search": search})
            _sync_folder(self.path.parent)
        elif not data[:kept].endswith(b"\n"):
            os.write(self._file, b"\n")

    def _read(self, lines: list[bytes], search: dict[str, Any]) -> int:
        """Fill in the events. Gives the length of the file without a torn last line."""
        kept = verdicts = 0
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            torn = record is None and number == len(lines)
            if number == 1:
                if torn and _OPENING.startswith(line.rstrip(b"\0\r\n")[: len(_OPENING)]):
                    break
                self._check_header(record, search)
            elif torn:
                break
            elif line.strip():
                event = _to_event(record, self._values)
                if isinstance(event, Ended) and event.outcome in OUTCOMES:
                    verdicts += 1
                elif isinstance(event, Undone):
                    verdicts -= 1
                if event is None or verdicts < 0:
                    raise self._refusal(f"is damaged at line {number}", "mend or delete that line")
                self.events.append(event)
            kept += len(line)
        return kept

    def _check_header(self, header: Any, search: dict[str, Any]) -> None:
        version = header.get("guesscost_journal") if isinstance(header, dict) else None
        if type(version) is int and version > VERSION:
            raise self._refusal(f"has the newer version {quoted(version)}", "upgrade guesscost")
        if version != VERSION or not isinstance(header.get("search"), dict):
            raise self._refusal("is some other kind of file")
        for name, ours in search.items():
            if header["search"].get(name) != ours:
                cause = f"is of a different search ({name!r} differs from its first line)"
                raise self._refusal(
                    cause, f"repeat that search, or give another {option('journal')}"
                )


def _to_record(event: Event, values: Values) -> dict[str, Any]:
    if isinstance(event, Started):
        now = time.strftime("%Y-%m-%dT%H:%M:%S%z")
        return {"event": "start", "value": values.text(event.at), "time": now}
    if isinstance(event, Ended):
        return {
            "event": "end",
            "value": values.text(event.at),
            "outcome": event.outcome,
            "seconds": event.seconds,
            "detail": event.detail,
        }
    return {"event": "undo"}


def _to_event(record: Any, values: Values) -> Event | None:
    """None if the record is none that we write."""
    match record:
        case {"event": "undo"}:
            return Undone()
        case {"event": "start", "value": value}:
            index = values.find(value)
            return None if index is None else Started(index)
        case {"event": "end", "value": value, "outcome": outcome, "seconds": int() | float()}:
            index, seconds = values.find(value), record["seconds"]
            if index is not None and outcome in (*OUTCOMES, "abort") and 0 <= seconds < 1e18:
                return Ended(index, outcome, float(seconds), str(record.get("detail", "")))
    return None


def _sync_folder(folder: Path) -> None:
    """A new file survives a power cut only once its name does. Not every file system can say."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
