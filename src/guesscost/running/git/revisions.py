"""Commits as users name them: by revision, by date, and as a range A..B."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from guesscost.errors import InputError, option, quoted
from guesscost.running.git.repository import Repository

_DATE = r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})([ T].+)?"
# Git reads any text at all as some date, so it gets only these.
_AGO = r"yesterday|[0-9]{1,4}[ .](minute|hour|day|week|month|year)s?[ .]ago"


class Revision(NamedTuple):
    name: str
    commit: str  # The full hash.


def ends_of(repository: Repository, good: str | None, bad: str) -> tuple[Revision | None, Revision]:
    if good is not None and (ends := _split(repository, good)):
        if bad != "HEAD":
            raise InputError(f"{quoted(good)} names both ends; leave out {quoted(bad)}")
        good, bad = ends
    new = _revision(repository, bad, "HEAD")
    return None if good is None else _revision(repository, good, new.commit), new


def range_of(repository: Repository, text: str, newest: str) -> str:
    """A commit or A..B, by full hashes. Dates count back from `newest`."""
    names = _split(repository, text) or [text]
    hashes = [_revision(repository, name, newest).commit for name in names]
    if len(hashes) > 1 and not repository.run("rev-list", "-1", "..".join(hashes), "--"):
        raise InputError(f"{option('skip')} {quoted(text)} is empty; put the older end first")
    return "..".join(hashes)


def commits_in(repository: Repository, ranges: Iterable[str]) -> set[str]:
    """As in git, A..B leaves out A."""
    listed = (repository.run("rev-list", each, "--") if ".." in each else each for each in ranges)
    return {commit for each in listed for commit in each.split()}


def _split(repository: Repository, text: str) -> tuple[str, str] | None:
    if ".." not in text or re.fullmatch("[0-9a-f]+", repository.resolve(text) or ""):
        return None
    if "..." in text:
        raise InputError(f"{quoted(text)} has three dots; write the range as GOOD..BAD")
    first, last = text.split("..", 1)
    return first or "HEAD", last or "HEAD"


def _revision(repository: Repository, name: str, newest: str) -> Revision:
    """A date stands for the last commit before it, along the first parents of `newest`."""
    date = re.fullmatch(_DATE, name)
    if not (date or re.fullmatch(_AGO, name)) or repository.resolve(name):
        return Revision(name, repository.commit(name))
    limit = f"--before={name}"
    if date:
        year, month, day, time = date.groups("")
        try:  # Git itself would take a date without a time to be at the present time of day.
            moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{time}").timestamp()
        except (ValueError, OverflowError):
            raise InputError(f"{quoted(name)} is no date; write one like 2026-03-01") from None
        limit = f"--min-age={max(int(moment) - 1, 0)}"
    commit = repository.run(
        "rev-list", "-1", "--first-parent", limit, repository.commit(newest), "--"
    )
    if not commit:
        remedy = "run git fetch --unshallow" if repository.shallow_ends() else "give a later date"
        raise InputError(f"no commit here is older than {quoted(name)}; {remedy}")
    return Revision(name, commit)
