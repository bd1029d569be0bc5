"""The user's stashes, which a probe may pop or drop by mistake."""

from guesscost.core.amounts import counted
from guesscost.git.repository import Repository
from guesscost.git.status import within
from guesscost.notes import note


def stashes_of(repository: Repository) -> list[str]:
    """Return the hash and message of each stash, the newest first."""
    listing = repository.answer("log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash")
    return listing.split("\n") if listing else []


def check_stashes(
    repository: Repository, before: list[str], put_back: bool, prefix: str = ""
) -> None:
    """Put back or name the stashes that were dropped, and name any new ones.

    New ones stay, as they may be the user's. So may the dropping, if the user was here since.
    """
    now, where = stashes_of(repository), within(prefix)
    commits, earlier = ({each.split()[0] for each in stashes} for stashes in (now, before))
    gone = [each.partition(" ") for each in before if each.split()[0] not in commits]
    if gone and put_back:
        for commit, _, message in reversed(gone):
            repository.run("stash", "store", "--quiet", "--message", message, commit)
        note(f"put back {counted(len(gone), 'stash')}{where}, dropped during the search")
    elif gone:
        hashes = " ".join(commit[:12] for commit, _, _ in gone)
        note(f"stashes dropped{where} since the search began: {hashes}; git stash store adds one")
    if added := len(commits - earlier):
        note(f"{counted(added, 'stash')} made{where} since the search began: see git stash list")
