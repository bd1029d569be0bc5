"""What a journal's records mean for the search at hand, whatever range they were made on."""

from fractions import Fraction

from guesscost.errors import InputError, option, quoted
from guesscost.inputs.notes import note
from guesscost.inputs.values import Values, number_in
from guesscost.running.events import OUTCOMES, Elsewhere, Ended, Event, Known
from guesscost.running.journals.journal import Journal
from guesscost.running.journals.records import Record, end_record, is_verdict, start_record
from guesscost.running.readings import Limit


class History:
    """Without a journal, the records live in memory only."""

    def __init__(self, values: Values, limit: Limit | None, journal: Journal | None) -> None:
        self._values, self._limit, self.journal = values, limit, journal
        self._records = list(journal.records) if journal else []
        self.starts = sum(record["event"] == "start" for record in self._records)

    def started(self, index: int, beside: int) -> None:
        self._add(start_record(self._values.text(index), beside))
        self.starts += 1

    def ended(self, ended: Ended) -> None:
        self._add(
            end_record(
                self._values.text(ended.at), ended, self._limit.measure if self._limit else None
            )
        )

    def undo(self) -> None:
        if not any(map(is_verdict, self._standing())):
            raise InputError("there is no verdict to undo; go on with the search")
        self._add({"event": "undo"})

    def forget(self, value: object) -> None:
        text = self._text(value, "forget")
        if any(self._key(each["value"]) == self._key(text) for each in self._standing()):
            self._add({"event": "forget", "value": text})
        else:
            note(f"there is no verdict on {quoted(value)} to forget")

    def know(self, value: object, outcome: object) -> None:
        word = {"True": "pass", "False": "fail"}.get(str(outcome), str(outcome))
        if word not in OUTCOMES:
            raise InputError(
                f"{option('known')}: {quoted(outcome)} is no verdict; use pass or fail"
            )
        record = {"event": "known", "value": self._text(value, "known"), "outcome": word}
        if record not in self._standing():
            self._add(record)

    def events(self) -> list[Event]:
        return [event for event in map(self._event, self._standing()) if event is not None]

    def unfinished(self) -> list[int]:
        """The probes that were running when the last sitting died."""
        running: list[object] = []
        for record in self._records:
            if record["event"] == "undo" or (record["event"] == "start" and "beside" not in record):
                running.clear()
            if record["event"] == "start":
                running.append(record["value"])
            elif record["event"] == "end" and record["value"] in running:
                running.remove(record["value"])
        return sorted({at for at in map(self._values.find, running) if at is not None})

    def _add(self, record: Record) -> None:
        if self.journal:
            self.journal.append(record)
        self._records.append(record)

    def _standing(self) -> list[Record]:
        """The ends and given verdicts that were neither undone nor forgotten."""
        kept: list[Record] = []
        for record in self._records:
            if record["event"] == "undo":
                last = next((at for at in reversed(range(len(kept))) if is_verdict(kept[at])), None)
                kept = kept if last is None else kept[:last] + kept[last + 1 :]
            elif record["event"] == "forget":
                kept = [
                    each for each in kept if self._key(each["value"]) != self._key(record["value"])
                ]
            elif record["event"] != "start":
                kept.append(record)
        return kept

    def _key(self, value: object) -> object:
        number = number_in(value) if self._values.numeric else None
        return str(value) if number is None else number

    def _text(self, value: object, name: str) -> str:
        if (index := self._values.find(value)) is not None:
            return self._values.text(index)
        if self._values.numeric and number_in(value) is not None:
            return str(value)
        raise InputError(f"{option(name)}: {quoted(value)} is not among the values; mend it")

    def _event(self, record: Record) -> Event | None:
        outcome, seconds = self._outcome(record), float(record.get("seconds", 0))
        index = self._values.find(record["value"])
        if outcome is None:
            return None
        if index is None:
            number = number_in(record["value"]) if self._values.numeric else None
            if number is None or outcome not in OUTCOMES:
                return None
            return Elsewhere(Fraction(number), outcome, seconds)
        if record["event"] == "known":
            return Known(index, outcome)
        return Ended(index, outcome, seconds, str(record.get("detail", "")), record.get("reading"))

    def _outcome(self, record: Record) -> str | None:
        """A reading is judged by the present limit. None if the record cannot answer for it."""
        if record["event"] == "end" and "reading" in record:
            same = self._limit and self._limit.measure == record.get("measure")
            return self._limit.outcome(record["reading"]) if self._limit and same else None
        unread = self._limit and record["event"] == "end" and record["outcome"] == "pass"
        return None if unread else str(record["outcome"])
