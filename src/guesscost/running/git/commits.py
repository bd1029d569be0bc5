"""The commits between two ends, as a graph."""

from collections.abc import Sequence

from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, LimitError, quoted
from guesscost.running.git.repository import Repository
from guesscost.running.searchers.graph import OLDER, Graph


def commits_between(
    repository: Repository, old: str, new: str, fix: bool, first_parent: bool, paths: Sequence[str]
) -> Graph:
    """If `old` lies on a side branch, the search starts where that branch left."""
    first, last = repository.commit(old), repository.commit(new)
    if first == last:
        raise InputError(f"{quoted(old)} and {quoted(new)} are one commit; give two")
    options = ["--parents", "--topo-order", "--reverse", *(["--first-parent"] * first_parent)]
    listed = repository.run("rev-list", *options, last, f"^{first}", "--", *paths)
    bases = [first]
    if first not in listed:  # As a parent it is the merge base, which spares a second long walk.
        bases = (repository.answer("merge-base", "--all", first, last) or "").split()
    if not bases:
        mend = "run git fetch --unshallow" if repository.shallow_ends() else "check both"
        raise InputError(f"{quoted(old)} and {quoted(new)} share no history; {mend}")
    if bases == [last] and fix:
        return commits_between(repository, new, old, fix, first_parent, paths)
    if bases == [last]:
        raise InputError(
            f"{quoted(old)} is newer than {quoted(new)}; swap them, or add --fix to find a fix"
        )
    rows = [line.split() for line in listed.splitlines()]
    if not rows:
        raise InputError(f"no commit in between touches {quoted(paths[0])}; check the path")
    hashes = bases + [row[0] for row in rows]
    if len(hashes) > MOST_LISTED:
        raise LimitError("there are over a million commits in between; use --first-parent")
    if repository.shallow_ends().intersection(hashes[len(bases) :]):
        raise InputError("this clone lacks some commits in between; run git fetch --unshallow")
    places = {commit: place for place, commit in enumerate(hashes)}
    parents = [
        [places.get(each, OLDER) for each in row[1 : 2 if first_parent else None]] for row in rows
    ]
    length = len(repository.run("rev-parse", "--short", last))
    while len(set(names := [commit[:length] for commit in hashes])) < len(hashes):
        length += 1
    return Graph(hashes, names, [[] for _ in bases] + parents, len(bases))
