"""Submodules follow each commit, and end as they began."""

from pathlib import Path

import pytest
from conftest import cli
from repositories import ADD, finds, killed, unharmed
from snapshots import sh

pytestmark = pytest.mark.slow

# lib holds inner, whose second version has the bug. It comes in with the commit tagged bump.
SET_UP = """
    git() { command git -c protocol.file.allow=always "$@"; }
    git init -q ../inner; (cd ../inner; add one; add bug)
    git init -q ../lib; cd ../lib; git submodule -q add ../inner; git -C inner checkout -q one
    git add inner; add l1; git -C inner checkout -q bug; git add inner; add l2; cd ../repo
    git submodule -q add ../lib; git -C lib checkout -q l1; git add lib; add e; add f
    git -C lib checkout -q l2; git add lib; add bump; add g
    git submodule -q update --init --recursive
"""
SCRIPT = "[ ! -e lib/l1 -o -e lib/inner/one ] || exit 127; [ ! -e lib/inner/bug ]"
PROBE = ("--", "sh", "-c", SCRIPT)
ALLOW = "git config protocol.file.allow always"
MODES = pytest.mark.parametrize("options", [[], ["-j", 2]])


@pytest.fixture(autouse=True)
def submodules(repository):
    sh(ADD + SET_UP)


@MODES
def test_a_bug_that_comes_with_an_update_is_found_without_the_network(options):
    sh("rm -rf ../lib ../inner; git config submodule.recurse true")
    sh("git -C lib checkout -q -b work; git -C lib commit -q --allow-empty -m Mine; git add lib")
    sh("echo edit > lib/l2; echo new > lib/inner/new; chmod 700 lib/inner")
    settings = Path(".git/modules/lib/config").read_text()
    with unharmed():
        finds("bump", "good", *options, *PROBE)
        finds("e", "good", *options, "--", "test", "!", "-e", "lib/l1")
    assert Path(".git/modules/lib/config").read_text() == settings


@MODES
def test_a_probe_may_still_update_them_itself(options):
    update = "git submodule -q update --init --recursive || exit 127; ! [ -e lib/inner/bug ]"
    with unharmed():
        finds("bump", "e", *options, "--", "sh", "-c", update)


@pytest.mark.parametrize(
    "change",
    [
        "git mv lib moved; git commit -qm Move",
        "git rm -q lib; git commit -qm Remove; rm -rf .git/modules; " + ALLOW,
        "git submodule -q deinit lib; rm -rf ../lib ../inner",
        "rm -rf lib; git clone -q ../lib; git -C lib reset -q --hard l1 --",  # .git is a folder.
    ],
)
@pytest.mark.slow
def test_wherever_its_objects_are(change):
    sh(change)
    with unharmed():
        finds("bump", "good", "g", *PROBE)


@MODES
def test_one_that_cannot_be_had_is_a_skip_that_says_why(options):
    sh(ADD + f"git update-index --cacheinfo 160000,{'1' * 40},lib; add h; git add lib; add i")
    args = ["bisect", "g", *options, "--journal", "../j", "--", "test", "!", "-e", "i"]
    with unharmed():
        done = cli(*args, code=4)
    assert "skip (not run: cannot get 111111111111 of the submodule lib: " in done.stderr
    assert f"Skipped: {sh('git rev-parse --short h')}." in done.stdout


def test_one_that_the_user_never_set_up_stays_empty():
    sh("git submodule -q deinit lib; rm -rf ../lib .git/modules")
    with unharmed():
        said = finds("f", "good", "--", "test", "!", "-e", "f")
    assert said.count("the submodule lib is not set up here") == 1


@pytest.mark.parametrize("meanwhile", ["", "git checkout -q main"])
def test_they_are_restored_after_a_crash(meanwhile):
    with unharmed():
        killed("e", "bump")
        sh(meanwhile)
        finds("bump", "good", *PROBE)


@pytest.mark.posix
def test_after_a_crash_new_work_where_a_submodule_once_was_is_left_alone():
    sh("git rm -q lib; mkdir lib; echo l1 > lib/l1; git add lib; git commit -qm Vendor")
    killed("e", "bump")
    sh("git checkout -q -f main; echo new work >> a")
    assert "stays as it is" in cli("bisect", "good", "--in-place", *PROBE, code=2).stderr
    assert sh("git status -suno") == "M a" and not Path("lib/.git").exists()


@pytest.mark.posix
@pytest.mark.parametrize(
    "meanwhile",
    ["git -C lib commit -q --allow-empty -m Later", "git checkout -q -f good; rm -rf lib"],
)
def test_after_a_crash_staged_work_that_cannot_go_back_is_kept(meanwhile):
    sh("cd lib; echo added > new; echo edited > l1; echo staged > l2; git add new l1 l2")
    sh("echo unstaged > lib/l2")
    killed("e", "bump")
    sh(meanwhile)
    said = cli("bisect", "HEAD", *PROBE, code=2).stderr
    (kept,) = Path(".git").resolve().glob("guesscost-kept-*")
    texts = {path.read_text() for path in kept.glob("before*/lib/*") if path.is_file()}
    assert texts >= {"added\n", "edited\n", "staged\n", "unstaged\n"}
    assert f"what you had is in {kept}/before and {kept}/before-staged" in said


def test_after_a_crash_one_that_the_users_new_commit_lacks_is_not_moved():
    sh("git -C lib commit -q --allow-empty -m Mine; git commit -qam Update")
    killed("e", "bump")
    sh("git checkout -q -f good")
    left = sh("git -C lib rev-parse HEAD")
    cli("bisect", "HEAD", *PROBE, code=2)
    assert sh("git -C lib rev-parse HEAD") == left


def test_a_local_url_is_refused_as_git_refuses_it():
    sh("git rm -q lib; git commit -qm Remove; rm -rf .git/modules")
    assert "set protocol.file.allow" in cli("bisect", "e", "g", *PROBE, code=4).stderr


@MODES
def test_one_that_is_never_to_be_updated_stays_where_the_user_has_it(options):
    sh("git config submodule.lib.update none")
    with unharmed():
        finds("f", "e", *options, "--", "sh", "-c", "[ -e lib/l2 ] || exit 127; ! [ -e f ]")


def test_a_relative_url_goes_by_a_remote_of_any_name(monkeypatch):
    sh("mkdir ../far; git clone -q -o upstream . ../far/clone")
    monkeypatch.chdir("../far/clone")
    sh(f"{ALLOW}; git rm -q lib; git commit -qm Remove")
    finds("bump", "e", "g", *PROBE)
