"""A search on disk: one JSON record a line, each synced before the work goes on.

docs/run.md gives the format.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from guesscost.errors import GuesscostError, InputError, option, quoted
from guesscost.inputs.text import FilePath, file_name
from guesscost.inputs.values import Values
from guesscost.running.events import OUTCOMES, Ended, Event, Started, Undone
from guesscost.running.journals.durable import DurableFile

VERSION = 1
_OPENING = b'{"guesscost_journal": '


def new_journal_path() -> Path:
    """An unused name in the user's state folder."""
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():
        state = Path(os.path.expanduser("~")) / ".local" / "state"
    path = state / "guesscost" / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.jsonl"
    with _writing(path):
        for folder in reversed(path.parents):  # mkdir gives its mode to the last folder only.
            if not folder.is_dir():
                folder.mkdir(mode=0o700, exist_ok=True)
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

    def append(self, event: Event) -> None:
        self._write(_to_record(event, self._values))

    def _write(self, record: dict[str, Any]) -> None:
        with _writing(self.path):
            self._file.append(json.dumps(record).encode() + b"\n")

    def _refusal(self, cause: str, mend: str = "") -> InputError:
        mend = mend or f"give another {option('journal')}"
        return InputError(f"the journal {file_name(self.path)} {cause}; {mend}")

    def _load(self, search: dict[str, Any]) -> None:
        data = bytes(self._file.data)
        kept = self._read(data.splitlines(keepends=True), search)
        if kept < len(data):
            self._file.cut(kept)
        if not kept:
            self._write({"guesscost_journal": VERSION, "search": search})
        elif not data[:kept].endswith(b"\n"):
            self._file.append(b"\n")

    def _read(self, lines: list[bytes], search: dict[str, Any]) -> int:
        """Fill in the events. Gives the length of the file without a torn last line."""
        kept = verdicts = 0
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            torn = record is None and number == len(lines) and _may_be_torn(line, number)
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


def _may_be_torn(line: bytes, number: int) -> bool:
    """A crash leaves the start of a line, or zeros. A whole line with a fault in it is damage."""
    return b"\0" in line or not line.endswith((b"\n", b"}}" if number == 1 else b"}"))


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
