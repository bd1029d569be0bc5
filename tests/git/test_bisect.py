"""`bisect` in real repositories."""

import signal
import subprocess
from pathlib import Path

import pytest
from conftest import COMMAND, KILL, cli, document, wait_until
from repositories import blamed, is_home
from snapshots import sh

pytestmark = pytest.mark.usefixtures("repository")


@pytest.mark.parametrize("name", ["a", "s1", "s2", "b", "d"])
@pytest.mark.parametrize("options", ["good", "good -j 3"])
@pytest.mark.slow
def test_each_commit_is_found(name, options):
    assert blamed(options, f"! [ -e {name} ]") == name


def test_a_merge_at_fault_and_what_is_shown():
    done = cli("bisect", "good", "--", "sh", "-c", "! [ -e s1 -a -e b ]")
    merge, first, second = sh("for r in m1 b s2; do git rev-parse --short $r; done").split()
    assert done.stdout.splitlines()[:4] == [
        f"The first bad commit is {merge}: Merge",
        "test, 2024-02-29",
        f"Tested: {first} passes and {merge} fails.",
        f"The merge itself did it: its parents {first} and {second} pass.",
    ]
    assert f": {merge}  (" in done.stderr


@pytest.mark.parametrize(
    ("options", "script", "name"),
    [
        ("good --first-parent", "! [ -e s1 ]", "m1"),
        ("good --path s2 --path d", "! [ -e s2 ]", "s2"),
        ("good --path a --path d", "! [ -e s2 ]", "s2"),
        ("good --path a --first-parent", "! [ -e d ]", "d"),
        ("good --fix", "[ -e s2 ]", "s2"),
        ("d good --fix", "[ -e s2 ]", "s2"),
        ("o1", "! [ -e good ]", "good"),
        ("good --no-checkout", "[ -e d ] && ! git cat-file -e {}:s1", "s1"),
        ("good --below 5 --flaky", "[ -e s2 ] && echo 9 || echo 1", "s2"),
        ("good --known s1=fail --known a=pass", "exit 127", "s1"),
    ],
)
@pytest.mark.slow
def test_options(options, script, name):
    assert blamed(options, script) == name


@pytest.mark.parametrize("script", ["true", "false"])
@pytest.mark.slow
def test_an_untested_end_is_never_trusted(script):
    assert blamed("good", script, code=3) is None


@pytest.mark.slow
def test_a_path_is_a_guess_that_the_parent_must_bear_out():
    result = document("bisect", "good", "--path", "s2", "--", "test", "!", "-e", "s2")
    assert sh("git rev-parse s1") in [probe["value"] for probe in result["probes"]]
    done = cli("bisect", "good", "--path", "d", "--", "test", "!", "-e", "b")
    assert "Add b" in done.stdout and "not among the commits for --path" in done.stdout


def test_a_subject_is_read_whatever_git_is_set_to_print():
    sh("git commit -q --amend -m 'Größe'; git config i18n.logOutputEncoding latin1")
    assert ": Größe\n" in cli("bisect", "m1", "--", "test", "!", "-e", "d").stdout


def test_cached_builds_are_tried_first():
    sh("echo hash,minutes > ../t.csv; echo $(git rev-parse --short a),1 >> ../t.csv")
    result = document(
        "bisect", "good", "--costs", "../t.csv", "--cost", 30, "--", "test", "!", "-e", "b"
    )
    assert (result["probes"][1]["value"], result["probes"][1]["cost"]) == (sh("git rev-parse a"), 1)
    assert "--cost for the rest" in cli("bisect", "good", "--costs", "../t.csv", code=2).stderr


def test_by_hand():
    assert document("bisect", "b", "--first-parent", stdin="bad\ngood\n")["culprit"] == sh(
        "git rev-parse m1"
    )
    assert is_home()


@pytest.mark.posix
@pytest.mark.parametrize("options", [[], ["-j", 2]])
@pytest.mark.parametrize("tracked", [False, True])
@pytest.mark.slow
def test_a_script_that_older_commits_lack_still_runs(options, tracked):
    sh("""printf '#!/bin/sh\ncd "$(dirname "$0")"; ! [ -e s2 ]' > try; chmod +x try""")
    if tracked:
        sh("git add try; git commit -qm Try")
    assert document("bisect", "good", *options, "--", "./try")["culprit"] == sh("git rev-parse s2")
    assert is_home() and Path("try").exists()


@pytest.mark.posix
@pytest.mark.slow
def test_no_work_is_discarded():
    sh("git rm -q s1; echo s1 > .gitignore; git add .; git commit -qm Ignore; echo mine > s1")
    script = "echo edit {} >> root; [ -e d ] || echo built > d; ! [ -e s2 ]"
    assert blamed("good", script) == "s2"
    assert Path("s1").read_text() == "mine\n" and not sh("git stash list")
    assert "edit " in sh("cat .git/guesscost-kept-*/*/root")
    assert sh("cat .git/guesscost-kept-*/*/d | sort -u") == "built"


@pytest.mark.posix
def test_a_commit_made_by_a_probe_is_kept():
    assert blamed("m1", "git commit -q --allow-empty -m Probe; ! [ -e d ]") == "d"
    assert "Probe" in sh("git log --all --format=%s")


@pytest.mark.posix
@pytest.mark.parametrize("options", [[], ["-j", "2"]])
@pytest.mark.parametrize("number", [signal.SIGINT, KILL])
@pytest.mark.slow
def test_the_user_gets_back_after_an_interrupt_or_a_crash(number, options, tmp_path):
    script = f"touch {tmp_path}/up; sleep 600"
    with subprocess.Popen([*COMMAND, "bisect", "good", *options, "--", "sh", "-c", script]) as run:
        wait_until((tmp_path / "up").exists)
        assert not is_home() and "at work here" in cli("bisect", "good", code=2).stderr
        run.send_signal(number)
    assert is_home() == (number == signal.SIGINT)
    assert blamed("good", "! [ -e d ]") == "d"


def test_an_abort_returns_to_a_detached_head():
    sh("git checkout -q --detach m1")
    cli("bisect", "good", "--", "sh", "-c", "exit 255", code=1)
    assert sh("git describe --tags; git branch --show-current") == "m1"


@pytest.mark.parametrize(
    ("setup", "args", "message"),
    [
        ("", "nonesuch", "'nonesuch' names no commit"),
        ("", "d good", "swap them, or add --fix"),
        ("", "HEAD", "are one commit"),
        ("", "good --path nonesuch", "no commit in between touches"),
        ("git tag lone $(git commit-tree -m x HEAD^{tree})", "lone", "share no history"),
        ("echo more >> a", "good --in-place", "commit or stash your work, or leave out --in-place"),
        ("echo x > x; git add -N x", "good --in-place", "uncommitted changes"),
        ("", "good --in-place -j 2", "--in-place does not go with --jobs"),
        ("", "good --in-place --worktree", "one of the two"),
        ("git checkout -q --orphan new", "good d", "no commit is checked out"),
        ("git format-patch -1 --stdout | git am || true", "good", "git am is in progress"),
        ("git cherry-pick a || true", "good", "cherry-pick is in progress"),
        ("", "good --worktree --no-checkout", "one of the two"),
        ("git bisect start", "good", "git bisect reset"),
        (
            "GIT_SEQUENCE_EDITOR='sed -i s/pick/edit/' git rebase -qi m1",
            "good",
            "rebase is in progress",
        ),
        ("git rev-parse s2 > .git/shallow", "good", "git fetch --unshallow"),
        ("rm -rf .git", "good", "no git repository"),
    ],
)
@pytest.mark.slow
def test_refusals(setup, args, message):
    sh(setup)
    refusal = cli("bisect", *args.split(), "--", "true", code=2).stderr
    assert message in refusal and refusal.count("\n") == 1
