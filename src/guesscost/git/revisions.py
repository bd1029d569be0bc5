"""Commits as users name them: by revision, by date, and as a range A..B."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from guesscost.errors import InputError, option, quoted
from guesscost.git.repository import Repository

NO_GOOD = "-"
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "year": 365.25}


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
    if repository.resolve(name) or (moment := _moment(name)) is None:
        return Revision(name, repository.commit(name))
    args = "rev-list", "--first-parent", "--timestamp", repository.commit(newest), "--"
    for time, commit in map(str.split, repository.run(*args).splitlines()):
        if int(time) < moment:
            return Revision(name, commit)
    remedy = "run git fetch --unshallow" if repository.shallow_ends() else "give a later date"
    raise InputError(f"no commit here is older than {quoted(name)}; {remedy}")


def _moment(text: str) -> float | None:
    """Read a date as a timestamp, or return None if the text is none.

    Git would take any text for some date, and a day for its present hour.
    """
    if ago := re.fullmatch(rf"([0-9]{{1,4}})[ .]({'|'.join(_DAYS)})s?[ .]ago", text):
        return datetime.now().timestamp() - int(ago[1]) * _DAYS[ago[2]] * 86400
    if not (date := re.fullmatch(r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})([ T].+)?", text)):
        return None
    year, month, day, time = date.groups("")
    try:
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{time}").timestamp()
    except (ValueError, OverflowError):
        raise InputError(f"{quoted(text)} is no date; write one like 2026-03-01") from None
