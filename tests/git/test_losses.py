"""Full disks, filters and a user who works meanwhile: nothing is lost, and all is named."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import cli
from repositories import ADD, finds, killed, unharmed
from snapshots import sh

from guesscost.git import patches

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.linux]

NO_S2 = "--", "test", "!", "-e", "s2"


def once(script):
    return "--confirm", 0, "--", "sh", "-c", f"mkdir ../once && {{ {script}; }}; ! [ -e s2 ]"


def kept():
    return {x.read_bytes() for x in Path(".git").glob("guesscost-kept-*/*/**/*") if x.is_file()}


@contextmanager
def small_disk():
    disk = Path("../disk").resolve()
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", disk]).returncode:
        pytest.skip("needs the right to mount a file system")
    try:
        yield disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk, leaving):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - leaving))


@pytest.mark.slow
def test_a_git_folder_on_another_disk_that_fills():
    sh(ADD + "truncate -s 70M big; git add big; add e")  # Too large to be copied at the start.
    with small_disk() as disk:
        sh(f"mv .git {disk}/git; echo gitdir: {disk}/git > .git")
        with unharmed():
            assert "No space left" in cli("bisect", "good", *NO_S2, code=1).stderr
            sh(f"mount -o remount,size=200m {disk}")
            finds("s2", "good", "--confirm", 0, *NO_S2)


@pytest.mark.parametrize("name", ["a", "gone"])
def test_a_disk_that_fills_during_a_checkout(name, monkeypatch):
    grow = f"seq 200000 > {name}; git add {name}; add e; add f; add g; add h"
    sh(f"{ADD}{grow}; git rm -q {name}; echo a > a; git add a; add i")
    with small_disk() as disk:
        shutil.copytree(".", disk / "repo")
        monkeypatch.chdir(disk / "repo")
        with unharmed():
            fill(disk, leaving=300_000)
            assert "git checkout failed" in cli("bisect", "e", *NO_S2, code=1).stderr
            (disk / "filler").unlink()
            said = cli("bisect", "HEAD", *NO_S2, code=2).stderr
        assert "has changed since" not in said and not kept()


@pytest.mark.slow
def test_half_a_copy_that_an_earlier_release_left_replaces_nothing():
    with unharmed():
        killed("good")
        Path(".git/guesscost-saved/moved").mkdir(exist_ok=True)
        Path(".git/guesscost-saved/moved/root").write_text("ro")
        finds("s2", "good", "--confirm", 0, *NO_S2)


@pytest.mark.parametrize("name", ["root", "a"])
def test_results_that_a_filter_hides_from_git_are_kept(name):
    sh(f"echo '{name} filter=strip' > .git/info/attributes")
    sh("git config filter.strip.clean 'head -1'")
    with unharmed():
        said = finds("s2", "root", *once(f"echo results >> {name}; git add {name}"))
    assert f"{name}\nresults\n".encode() in kept() and f"what was written to {name} " in said


def test_an_ignored_file_without_a_copy_is_named():
    sh("echo 'big*' > .git/info/exclude; truncate -s 70M big1 big2")
    said = finds("s2", "good", *once("echo lost > big1; echo new > new; mv new big2"))
    assert "not backed up: big1\n" in said and "big2 changed during the search" in said
    assert 70 * 2**20 in map(len, kept())


def test_an_untracked_file_that_comes_back_is_named():
    sh("echo notes > notes")
    said = finds("s2", "good", *once("mv notes renamed"))
    assert "put back what was removed during the search: notes\n" in said
    assert "other commits: renamed\n" in said


def test_a_stash_that_is_popped_beside_a_worktree_stays_popped():
    sh("echo work >> a; git stash -q")
    top = os.getcwd()
    finds("s2", "good", "--worktree", "--", "sh", "-c", f"git -C {top} stash pop; ! [ -e s2 ]")
    assert not sh("git stash list") and Path("a").read_text() == "a\nwork\n"


def test_a_huge_patch_is_refused_at_once():
    Path("../huge").touch()
    os.truncate("../huge", 30 * patches.MOST_BYTES)
    assert "past the limit" in cli("bisect", "good", "--apply", "../huge", *NO_S2, code=2).stderr
