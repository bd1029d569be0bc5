"""The user's stashes, which a probe may pop or drop by mistake."""

from guesscost.core.amounts import counted
from guesscost.inputs.notes import note
from guesscost.running.git.repository import Repository


def stashes_of(repository: Repository) -> list[str]:
    """Each as its hash and its message, the newest first."""
    listing = repository.answer("log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash")
    return listing.split("\n") if listing else []


def restore_stashes(repository: Repository, before: list[str], where: str = "") -> None:
    """New ones stay, as they may be the user's, from another worktree."""
    now = stashes_of(repository)
    commits, earlier = ({each.split()[0] for each in stashes} for stashes in (now, before))
    if gone := [each for each in before if each.split()[0] not in commits]:
        for stash in reversed(gone):
            commit, _, message = stash.partition(" ")
            repository.run("stash", "store", "--quiet", "--message", message, commit)
        note(f"put back {counted(len(gone), 'stash')}{where}, dropped during the search")
    if added := len(commits - earlier):
        note(f"{counted(added, 'stash')} made{where} during the search: see git stash list")
