"""The records of a journal. They name values by text, so they outlast any one range."""

import math
import time
from typing import Any, TypeAlias

from guesscost.running.events import OUTCOMES, Ended

Record: TypeAlias = dict[str, Any]
_TYPES = {
    "text": str,
    "ending": str,
    "files": dict,
    "changed": list,
}  # Of an end's optional fields.
TIME_FORMAT = "%Y-%m-%dT%H:%M:%S%z"


def start_record(value: str, beside: int) -> Record:
    now = time.strftime(TIME_FORMAT)
    return {"event": "start", "value": value, "time": now} | ({"beside": beside} if beside else {})


def end_record(value: str, ended: Ended, measure: str | None) -> Record:
    record: Record = {"event": "end", "value": value, "outcome": ended.outcome}
    record |= {"seconds": ended.seconds, "detail": ended.detail}
    if ended.reading is not None:
        record |= {"reading": ended.reading, "measure": measure}
    if ended.source:
        record |= ended.source._asdict()
    return record


def is_record(record: Any) -> bool:
    """Whether this is one that we write."""
    match record:
        case {"event": "undo"}:
            return True
        case {"event": "start" | "forget", "value": str() | int() | float()}:
            return True
        case {"event": "known", "value": str(), "outcome": outcome}:
            return outcome in OUTCOMES
        case {"event": "end", "value": str() | int() | float(), "outcome": outcome}:
            seconds, reading = record.get("seconds"), record.get("reading", 0)
            timed = isinstance(seconds, int | float) and 0 <= seconds < 1e18
            read = isinstance(reading, int | float) and abs(reading) < math.inf
            typed = all(isinstance(record.get(key, kind()), kind) for key, kind in _TYPES.items())
            named = typed and all(isinstance(name, str) for name in record.get("changed", ()))
            named = named and isinstance(record.get("unit"), str | None)
            return timed and read and named and outcome in (*OUTCOMES, "abort", "cancelled")
    return False


def is_verdict(record: Any) -> bool:
    return (
        is_record(record) and record["event"] in ("end", "known") and record["outcome"] in OUTCOMES
    )
