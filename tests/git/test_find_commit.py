"""`bisect` from Python."""

import os
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from repositories import ADD, unharmed
from snapshots import sh

from guesscost import Command, GuesscostError, InputError, find_commit

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.slow]


def lacks_s2(commit, folder):
    assert sh("git rev-parse HEAD", folder) == commit
    return not (folder / "s2").exists()


@pytest.mark.parametrize(
    "options", [{}, {"worktree": True}, {"jobs": 3}, {"path": "s2"}, {"flaky": True}]
)
def test_a_function_gets_each_commit_in_its_folder(options):
    with unharmed():
        result = find_commit(lacks_s2, "good", **options)
    assert (result.status, result.culprit) == ("found", sh("git rev-parse s2"))
    assert result.culprit in result._repr_html_()
    assert pickle.loads(pickle.dumps(result)).culprit == result.failed


@pytest.mark.posix
@pytest.mark.parametrize("options", [{}, {"jobs": 2}])
def test_from_another_folder_a_command_and_its_paths_start_in_the_repository(options, monkeypatch):
    sh("echo '! [ -e s2 ]' > try.sh; chmod +x try.sh; git clone -q . ../other")
    culprit = sh("git rev-parse s2")
    monkeypatch.chdir("../other")
    with unharmed("../repo"), unharmed(), monkeypatch.context() as inner:
        inner.setenv("GIT_DIR", os.path.abspath(".git"))
        result = find_commit(
            Command(["./try.sh"]), "good", repo="../repo", path=[Path("s2")], **options
        )
    assert result.culprit == culprit


def test_an_exception_leaves_the_checkout_as_it_was_and_the_journal_goes_on():
    calls = []

    def probe(commit, folder):
        calls.append(commit)
        if len(calls) == 2:
            (folder / "a").write_text("changed")
        return 1 / (len(calls) - 2) and lacks_s2(commit, folder)

    with unharmed(), pytest.raises(ZeroDivisionError, match="find_commit so far"):
        find_commit(probe, "good", journal="../j")
    assert find_commit(probe, "good", journal="../j", confirm=0).culprit == sh("git rev-parse s2")
    assert len(calls) == len(set(calls)) + 1


def test_readings_a_fix_known_verdicts_and_no_checkout():
    def size(commit, folder):
        return -len(sh(f"git ls-tree {commit} s1 s2", folder).splitlines())

    seen, options = [], {"fix": True, "no_checkout": True, "known": {"s1": False}}
    result = find_commit(size, "good", "d", below=-1, callback=seen.append, **options)
    assert result.culprit == result.passed == sh("git rev-parse s2") and seen == result.probes
    assert sh("git rev-parse s1") not in [probe.value for probe in seen]


def test_a_pool_of_processes():
    with ProcessPoolExecutor(2) as pool, unharmed():
        result = find_commit(lacks_s2, "good", jobs=2, executor=pool)
    assert result.culprit == sh("git rev-parse s2")


def test_a_commit_that_cannot_be_checked_out_is_a_skip():
    sh("git -c protocol.file.allow=always submodule -q add ../repo m")
    sh("git -C m commit -q --allow-empty -m Lost")
    sh("git commit -qam Link; git rm -qf m .gitmodules; rm -rf .git/modules")
    sh(ADD + "add e")
    result = find_commit(lambda _, folder: not (folder / "e").exists(), "d")
    assert (result.status, result.culprit) == ("ambiguous", None)
    assert result.skipped == [sh("git rev-parse e^")]


@pytest.mark.parametrize(
    ("args", "options", "message"),
    [
        (("good", lacks_s2), {}, "function or Command first"),
        ((lacks_s2, 5), {}, "give text"),
        ((lacks_s2, "nowhere"), {}, "names no commit"),
        ((lacks_s2, "d", "good"), {}, "add fix=True"),
        ((lacks_s2, "good"), {"repo": "nowhere"}, "no folder"),
        ((lacks_s2, "good"), {"repo": ".."}, "no git repository"),
        ((lacks_s2, "good"), {"jobs": 0}, "jobs is"),
        ((lacks_s2, "good"), {"known": {"root": True}}, "not among the commits"),
        ((lacks_s2, "good"), {"in_place": True}, "leave out in_place"),
    ],
)
def test_a_refusal_leaves_the_repository_free(args, options, message):
    Path("a").write_text("unsaved")
    with unharmed():
        with pytest.raises(InputError, match=message):
            find_commit(*args, **options)
        assert find_commit(lacks_s2, "good").culprit


@pytest.mark.posix
def test_a_git_with_paths_of_its_own_is_refused(tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\necho /cygdrive/c/work/.git")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GuesscostError, match="use Git for Windows"):
        find_commit(lacks_s2, "good")


@pytest.mark.posix
def test_it_refuses_to_run_git_blindly():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with pytest.raises(GuesscostError, match="SIGCHLD"):
            find_commit(lacks_s2, "good")
    finally:
        signal.signal(signal.SIGCHLD, before)
