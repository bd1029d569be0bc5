"""A past search in words: its entry in the log, its answer and its evidence."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

from guesscost.core.amounts import counted
from guesscost.display.charts import Chart, ChartRow
from guesscost.display.columns import columns, duration
from guesscost.display.exact_json import from_json
from guesscost.display.shell import command_line, printable
from guesscost.inputs.numbers.parsing import number_in
from guesscost.journal.journal_file import logs_of
from guesscost.journal.masking import masked, secrets_in
from guesscost.journal.records import Record, is_verdict, standing
from guesscost.journal.stored import Stored
from guesscost.probes.output import stored_tail
from guesscost.verdicts.events import OUTCOMES

LONGEST_IN_LOG = 200


class Account(NamedTuple):
    """Lines that are safe to print."""

    answer: list[str]
    evidence: list[str]
    output: list[str]
    command: str | None  # That repeats the search.
    digests: list[str]  # Of secrets among these lines.
    table: list[list[str]]  # The cells of the answer's table of shifts, if it has one.
    charts: list[Chart]
    names_a_commit: bool  # Then the first line is a commit's subject, which git shows to all.


def log_entry(stored: Stored) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(stored.changed))
    what, headline = _command(stored) or _probe(stored), _answer(stored)[0]
    secrets = secrets_in([what, headline], _digests(stored))
    what = masked(what, secrets)
    what = what if len(what) <= LONGEST_IN_LOG else f"{what[:LONGEST_IN_LOG]}..."
    headline = headline if _names_a_commit(stored) else masked(headline, secrets)
    damage = " (damaged)" if stored.damaged else ""
    return [f"{when}  {headline}{damage}", f"  {what}", f"  {printable(stored.path)}"]


def log_document(stored: Stored) -> dict[str, Any]:
    """Return a search's entry in the log, for JSON."""
    command = _command(stored)
    return {
        "time": datetime.fromtimestamp(stored.changed).astimezone().isoformat(timespec="seconds"),
        "folder": stored.call and stored.call["folder"],
        "command": command and masked(command, secrets_in([command], _digests(stored))),
        "status": _status(stored),
        "journal": str(stored.path),
    }


def result_document(stored: Stored, keys: Iterable[str]) -> dict[str, Any]:
    """Return the JSON of the last call. Without a stored one, most of these keys are null."""
    with suppress(ValueError, RecursionError):
        if isinstance(document := from_json((stored.stop or {}).get("document", "")), dict):
            return document | {"journal": str(stored.path)}
    of_a_probe = "value", "outcome", "cost", "seconds", "reading", "readings", "at_least"
    probes = [{key: record.get(key) for key in of_a_probe} for record in _verdicts(stored)]
    known = {"status": _status(stored), "reason": _answer(stored)[0], "probes": probes}
    return dict.fromkeys(keys) | known | {"journal": str(stored.path)}


def _status(stored: Stored) -> str | None:
    """None if the journal's maker stores no result: Python, or a release before version 3."""
    if stored.stop:
        return stored.stop.get("status")
    return "searching" if stored.is_running else "aborted" if stored.call else None


def account_of(stored: Stored) -> Account:
    stop, evidence, output = stored.stop, _table(_verdicts(stored)), []
    if stop:
        evidence += ["", *map(printable, stop["evidence"])]
        output = stored_tail(logs_of(stored.path), stop["output"]) if stop["output"] else []
    if not stored.call:
        evidence += ["", f"The probe: {_probe(stored)}"]
    if stored.damaged:
        lines = counted(len(stored.damaged), "damaged line")
        evidence += ["", f"Passed over {lines} of the journal, first line {stored.damaged[0]}."]
    table, charts = ((stop or {}).get(key, []) for key in ("table", "charts"))
    charts = [Chart(title, [ChartRow(*row) for row in rows]) for title, rows in charts]
    texts = _answer(stored), evidence, output, _command(stored)
    account = Account(*texts, _digests(stored), table, charts, _names_a_commit(stored))
    return _with_names(account, printable)


def without_secrets(account: Account) -> tuple[Account, int]:
    """Return the account with all that looks like a credential masked, and how many there were."""
    command = [account.command] if account.command else []
    parts = account.answer, account.evidence, account.output, command
    titles = [each.title for each in account.charts]
    secrets = secrets_in([line for part in (*parts, titles) for line in part], account.digests)
    answer, evidence, output, command = ([masked(x, secrets) for x in part] for part in parts)
    if account.names_a_commit:
        answer[0] = account.answer[0]
    account = _with_names(account, lambda text: masked(text, secrets))
    account = account._replace(answer=answer, evidence=evidence, output=output, digests=[])
    return account._replace(command=next(iter(command), None)), len(secrets)


def _with_names(account: Account, change: Callable[[str], str]) -> Account:
    """Return the account with each text of its table and charts changed."""
    charts = [
        Chart(change(title), [x._replace(name=change(x.name), level=change(x.level)) for x in rows])
        for title, rows in account.charts
    ]
    return account._replace(table=[list(map(change, row)) for row in account.table], charts=charts)


def _digests(stored: Stored) -> list[str]:
    calls = [record for record in stored.records if record["event"] in ("call", "stop")]
    return [digest for record in calls for digest in record.get("secrets", ())]


def _names_a_commit(stored: Stored) -> bool:
    return bool(result_document(stored, ()).get("culprit"))


def _command(stored: Stored) -> str | None:
    return command_line(["guesscost", *stored.call["args"]]) if stored.call else None


def _probe(stored: Stored) -> str:
    command, function = stored.search.get("command"), stored.search.get("function")
    if isinstance(command, list):
        return command_line(map(str, command))
    return f"the function {printable(function)}" if function else "verdicts given by hand"


def _verdicts(stored: Stored) -> list[Record]:
    return list(filter(is_verdict, standing(stored.records, str)))


def _answer(stored: Stored) -> list[str]:
    """Without a stored result, only what the verdicts say by themselves."""
    if stored.stop and stored.stop["answer"]:
        return list(map(printable, stored.stop["answer"]))
    state = "Running" if stored.is_running else "Cut short" if stored.call else "No result stored"
    verdicts = _verdicts(stored)
    parts = [counted(len(verdicts), "verdict")]
    # Only the first line's direction is known, and only numbers have an order.
    if " from " in str(stored.search.get("values")) and not stored.call:
        low = "pass" if stored.search.get("passing") == "low" else "fail"
        for outcome in "pass", "fail":
            numbers = {number_in(x["value"]): x for x in verdicts if x["outcome"] == outcome}
            if known := [number for number in numbers if number is not None]:
                word, pick = ("highest", max) if outcome == low else ("lowest", min)
                parts.append(f"{word} {outcome} {printable(numbers[pick(known)]['value'])}")
    elif verdicts:
        parts.append(f"the last {_name(verdicts[-1])}: {_outcome(verdicts[-1])}")
    return [f"{state}: {', '.join(parts)}."]


def _table(verdicts: list[Record]) -> list[str]:
    """One row for each value, in the order in which they were first tried."""
    by_value: dict[str, list[Record]] = {}
    for record in verdicts:
        by_value.setdefault(str(record["value"]), []).append(record)
    rows = [("value", "verdict", "time", "last detail")]
    for records in by_value.values():
        counts, last = Counter(map(_outcome, records)), records[-1]
        said = [f"{counts[each]} {each}" for each in (*OUTCOMES, "read") if counts[each]]
        seconds = sum(each["seconds"] for each in records if each["event"] == "end")
        detail = "given" if last["event"] == "known" else printable(last.get("detail", ""))
        verdict = _outcome(last) if len(records) == 1 else ", ".join(said)
        rows.append((_name(last), verdict, duration(seconds), detail))
    return columns(rows, "<<><") if verdicts else ["No verdicts."]


def _outcome(record: Record) -> str:
    """A probe that only gave a reading, or whose metric was chosen later, is just "read"."""
    has_no_limit = str(record.get("measure")).startswith("any")
    return "read" if record["outcome"] == "abort" or has_no_limit else str(record["outcome"])


def _name(record: Record) -> str:
    text = printable(record["value"])
    return text[:12] if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", text) else text
