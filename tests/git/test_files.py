"""Clearing a worktree must not reach past it."""

from pathlib import Path

from conftest import WINDOWS

from guesscost.running.git.files import remove_tree


def test_a_link_in_place_of_a_worktree_is_not_followed():
    Path("mine").mkdir()
    Path("mine/notes").touch(0o400)
    Path("slot").symlink_to("mine")
    remove_tree("slot")
    assert Path("mine/notes").stat().st_mode & 0o777 == (0o444 if WINDOWS else 0o400)
