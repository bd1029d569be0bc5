"""Commits as users name them: by revision, by date, and as a range A..B."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from guesscost.errors import InputError, option, quoted
from guesscost.git.repository import Repository
from guesscost.notes import note

NO_GOOD = "-"
_DAY = r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})"
_UNIT = r"(second|minute|hour|day|week|month|year)s?"
_MONTH = r"(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(r?uary|ch|il|[ey]|ust|t?ember|ober)?"
_DAY_OF_A_MONTH = r"([0-2]?[0-9]|3[01])"
# The dates that are left to git. It would take any text for one, even a misspelt tag.
_IN_WORDS = (
    rf"(([1-9][0-9]{{0,3}} {_UNIT} )+ago|now|yesterday"
    rf"|last ({_UNIT}|(mon|tues|wednes|thurs|fri|satur|sun)day)"
    rf"|({_MONTH} {_DAY_OF_A_MONTH}|{_DAY_OF_A_MONTH} {_MONTH})( (19|20)[0-9]{{2}})?)"
    r"( ([012]?[0-9](:[0-5][0-9]){1,2}|1?[0-9] ?[ap]m|noon|midnight))?"
)


class Revision(NamedTuple):
    name: str
    commit: str  # The full hash.


def ends_of(repository: Repository, good: str | None, bad: str) -> tuple[Revision | None, Revision]:
    if good is not None and (ends := _split(repository, good)):
        if bad != "HEAD":
            raise InputError(f"{quoted(good)} names both ends; leave out {quoted(bad)}")
        good, bad = ends
    new = _revision(repository, bad, "HEAD")
    return None if good is None or good == NO_GOOD else _revision(repository, good, new.commit), new


def range_of(repository: Repository, text: str, newest: str) -> str:
    """Rewrite a commit or A..B with full hashes. Dates count back from `newest`."""
    names = _split(repository, text) or [text]
    hashes = [_revision(repository, name, newest).commit for name in names]
    if len(hashes) > 1 and not repository.run("rev-list", "-1", "..".join(hashes), "--"):
        raise InputError(f"{option('skip')} {quoted(text)} is empty; put the older end first")
    return "..".join(hashes)


def commits_in(repository: Repository, ranges: Iterable[str]) -> set[str]:
    """Return the commits in these ranges. As in git, A..B leaves out A."""
    listed = (repository.run("rev-list", each, "--") if ".." in each else each for each in ranges)
    return {commit for each in listed for commit in each.split()}


def shortened(texts: Iterable[str]) -> list[str]:
    """Shorten each hash to twelve digits, which are enough for Linux."""
    return [re.sub("([0-9a-f]{12})[0-9a-f]+", r"\1", text) for text in texts]


def _split(repository: Repository, text: str) -> tuple[str, str] | None:
    if ".." not in text or re.fullmatch("[0-9a-f]+", repository.resolve(text) or ""):
        return None
    if "..." in text:
        raise InputError(f"{quoted(text)} has three dots; write the range as GOOD..BAD")
    first, last = text.split("..", 1)
    return first or "HEAD", last or "HEAD"


def _revision(repository: Repository, name: str, newest: str) -> Revision:
    """Look up a revision or a date.

    A date stands for the last commit before it, along the first parents of `newest`.
    """
    if repository.resolve(name) or (moment := _moment(repository, name)) is None:
        return Revision(name, repository.commit(name))
    args = "rev-list", "--first-parent", "--timestamp", repository.commit(newest), "--"
    for time, commit in map(str.split, repository.run(*args).splitlines()):
        if int(time) < moment:
            _say_what_a_date_means(name, moment, commit)
            return Revision(name, commit)
    remedy = repository.remedy_if_shallow() or "give a later date"
    raise InputError(f"no commit here is older than {quoted(name)}; {remedy}")


def _say_what_a_date_means(text: str, moment: float, commit: str) -> None:
    taken = f"took {quoted(text)} as {commit[:12]}, the last commit before"
    if re.fullmatch(_DAY, text):
        note(f"{taken} that day; to take in the day itself, write '{text} 23:59:59'")
    else:
        note(f"{taken} {datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}")


def _moment(repository: Repository, text: str) -> float | None:
    """Read a date as a timestamp, or return None if the text is none."""
    if date := re.fullmatch(rf"{_DAY}(?:[ T]([0-9]{{1,2}})(.*))?", text):
        year, month, day, hour, rest = date.groups("")  # Git would take a day at the present hour.
        written = f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}{rest}"
        try:
            return datetime.fromisoformat(written).timestamp()
        except (ValueError, OverflowError):
            raise InputError(f"{quoted(text)} is no date; write one like 2026-03-01") from None
    if not re.fullmatch(_IN_WORDS, re.sub(r"[ .,_]+", " ", text.lower())):
        return None
    now = int(datetime.now().timestamp())
    seconds = int(repository.run("rev-parse", f"--until={text}").partition("=")[2])
    is_before_1970 = text.lower().endswith("ago") and seconds >= now  # There git loses count.
    return 0 if is_before_1970 else seconds
