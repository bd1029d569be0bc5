"""The submodules that a commit moves, if that is all it does."""

from typing import NamedTuple

from guesscost.git.repository import Repository
from guesscost.git.status import GITLINK


class Move(NamedTuple):
    """A submodule's path from the top, and its commit before and after."""

    path: str
    old: str
    new: str


def only_moves(repository: Repository, commit: str) -> list[Move]:
    """Return the submodules that a commit points elsewhere. Empty if it changes any file too."""
    flags = "-r", "-z", "--no-renames", "--ignore-submodules=none"
    reply = repository.answer("diff-tree", *flags, f"{commit}^", commit, "--") or ""
    fields, moves = reply.split("\0"), []
    for change, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = change.removeprefix(":").split()
        if old_mode == new_mode == GITLINK:
            moves.append(Move(path, old, new))
        elif path != ".gitmodules":
            return []
    return moves
