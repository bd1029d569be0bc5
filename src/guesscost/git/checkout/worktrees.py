"""Search in temporary worktrees, one for each slot. The user's checkout is only read."""

import glob
import os
import tempfile
from pathlib import Path

from guesscost.git.checkout.stashes import check_stashes, stashes_of
from guesscost.git.checkout.state import State
from guesscost.git.checkout.submodules import Present, Submodules
from guesscost.git.checkout.working_tree import WorkingTree
from guesscost.git.repository import Repository
from guesscost.git.status import index_of, untracked_in
from guesscost.git.tree_files import Files, is_file, remove_tree


def add_worktree(
    repository: Repository, present: Present, state: State, slot: int, commit: str
) -> tuple[WorkingTree, Submodules]:
    """Make a worktree for a slot.

    Its untracked files stay between probes, so that a build can go on from the last.
    """
    if "worktrees" not in state.facts:
        folder = Path(tempfile.mkdtemp(prefix="guesscost-")).resolve()
        state.write(worktrees=str(folder), slots=0, stashes=stashes_of(repository))
    state.write(slots=max(state.facts["slots"], slot + 1))
    top = Path(state.facts["worktrees"], str(slot))
    repository.run("worktree", "add", "--quiet", "--no-checkout", "--detach", str(top), commit)
    git_folder = Path(repository.run("rev-parse", "--resolve-git-dir", str(top / ".git")))
    tree = WorkingTree(Files(top), {"": git_folder.resolve()}, state.held)
    return tree, Submodules(repository, present, {}, top.with_name(f"modules-{slot}"))


def tidy_after_probe(tree: WorkingTree) -> None:
    """Remove git's locks from a worktree.

    Nothing else works in a slot, so any lock is that of a git command that was killed.
    """
    tree.files.top.mkdir(exist_ok=True)
    for git_folder in tree.attached.values():
        for name in "index.lock", "HEAD.lock":
            (git_folder / name).unlink(missing_ok=True)


def remove_builds(tree: WorkingTree, spares_caches: bool) -> None:
    """Remove all that is untracked from a worktree. Git follows no link to a shared path.

    A folder that a tool has tagged as its cache, such as cargo's target, may be spared for the
    dependencies that it holds. Every tracked file gets a new time, so that neither such a cache
    nor one outside, as uv keeps, takes an old build of the sources for fresh.
    """
    for prefix in tree.attached:
        top, repository = tree.files.top / prefix, tree.repository(prefix)
        if not top.is_dir() or top.resolve() != top:  # A probe may have left a link in its place.
            continue
        untracked = untracked_in(repository) if spares_caches else []
        caches = [name for name in untracked if _is_a_build_cache(top / name)]
        repository.run("clean", "-ffdxq", *(f"--exclude=/{glob.escape(x)}/" for x in caches))
        for path in filter(is_file, map(top.joinpath, index_of(repository))):
            os.utime(path)


def _is_a_build_cache(folder: Path) -> bool:
    """An environment may be tagged too, though nothing keeps its copy of the project fresh."""
    return is_file(folder / "CACHEDIR.TAG") and not is_file(folder / "pyvenv.cfg")


def remove_worktrees(repository: Repository, state: State) -> None:
    if folder := state.facts.get("worktrees"):
        for slot in range(state.facts["slots"]):
            # Git refuses a worktree that a probe has damaged, but not one that is gone.
            remove_tree(f"{folder}/{slot}")
            repository.attempt("worktree", "remove", "--force", "--force", f"{folder}/{slot}")
        remove_tree(folder)
    if "stashes" in state.facts:  # All worktrees share them, and the user may be at work.
        check_stashes(repository, state.facts["stashes"], put_back=False)
