"""The ways to name commits, and patches for them."""

import time
from pathlib import Path

import pytest
from conftest import cli, document
from repositories import ADD, blamed, finds, killed, unharmed
from snapshots import sh

from guesscost import find_commit

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.slow]


@pytest.mark.parametrize("ends", ["", "good..main", "good..", "- m1"])
def test_ends(ends):
    assert blamed(ends, "test ! -e s2") == "s2"


def test_no_good_commit_from_python():
    result = find_commit(lambda _, folder: not (folder / "b").exists(), worktree=True)
    assert result.culprit == sh("git rev-parse b")


def test_a_date_is_the_last_commit_before_that_day_begins():
    times = {"eve": "02-28T23:59:59", "noon": "03-01T00:00:00", "late": "03-02T12:00:00"}
    for name, moment in times.items():
        sh(f"export GIT_COMMITTER_DATE=2090-{moment}; {ADD} add {name}")
    assert sh("git rev-parse --short eve") in finds(
        "noon", "2090-03-01", "--", "test", "!", "-e", "noon"
    )
    sh("git tag 2090-03-01 good")
    assert blamed("2090-03-01", "test ! -e a") == "a"


@pytest.mark.parametrize(
    ("date", "first"),
    [("yesterday", "hours"), ("30.minutes.ago", "minutes"), ("2 weeks ago", "days")],
)
def test_dates_in_words_are_read_as_git_reads_them(date, first):
    for name, seconds in {"weeks": 2e6, "days": 2e5, "hours": 7200, "minutes": 600}.items():
        sh(f"export GIT_COMMITTER_DATE='{int(time.time() - seconds)} +0000'; {ADD} add {name}")
    said = finds(first, date, "--", "test", "!", "-e", first)
    assert f"took '{date}' as {sh(f'git rev-parse --short=12 {first}^')}" in said


def test_a_day_as_the_new_end_is_said_to_be_left_out():
    sh(f"export GIT_COMMITTER_DATE=2090-03-02T08:00:00; {ADD} add early")
    probe = "--", "test", "!", "-e", "early"
    assert "write '2090-03-02 23:59:59'" in cli("bisect", "a", "2090-03-02", *probe, code=3).stderr
    finds("early", "a", "2090-03-02 9:00", *probe)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("1971-01-01", "no commit here is older"),
        ("9000.years.ago", "no commit here is older"),
        ("100.years.ago", "no commit here is older"),
        ("v1.may", "names no commit"),
        ("2026-13-45", "is no date"),
        ("good...main", "three dots"),
        ("good..main d", "names both ends"),
        ("--regression", "compares two commits"),
        ("- root", "no commit comes before"),
        ("good --skip d..a", "older end first"),
        ("good --skip nothing", "names no commit"),
        ("good --apply nothing", "No such file"),
        ("good --apply a", "is no patch"),
        ("good --apply a --no-checkout", "needs a checkout"),
    ],
)
def test_refusals(args, cause):
    (line,) = cli("bisect", *args.split(), "--", "true", code=2).stderr.splitlines()
    assert cause in line


def test_skip_takes_a_range_as_git_does():
    result = document("bisect", "root", "--skip", "good..s2", "--", "test", "!", "-e", "s1", code=4)
    assert not {probe["value"] for probe in result["probes"]} & set(
        sh("git rev-list good..s2").split()
    )
    assert sh("git rev-parse s1") in result["candidates"]
    assert blamed("root --skip a..s2", "test ! -e a") == "a"


@pytest.fixture
def patch():
    """It adds a test and changes a file. The newest commit has both already."""
    sh("echo 'grep -q fixed root && test ! -e s1' > t.sh; chmod +x t.sh; echo fixed >> root")
    sh("git add .; git commit -qm Test; git diff HEAD~ > fix.diff")
    return Path("fix.diff")


@pytest.mark.posix
@pytest.mark.parametrize("more", [[], ["-j", "2"]])
def test_a_patch_is_on_every_commit_and_nowhere_afterwards(patch, more):
    with unharmed():
        said = finds("s1", "good", "--check-ends", "--apply", patch, *more, "--", "./t.sh")
    assert "kept" not in said and "skip" not in said.lower()


def test_a_patch_is_merged_where_the_lines_around_it_differ():
    sh("seq 9 > f; git add f; git commit -qm Nine; git tag nine")
    sh("touch bug; git add bug; git commit -qm Bug; git tag e")
    sh("seq 9 | sed s/3/three/ > f; git commit -qam Three")
    sh("seq 9 | sed 's/3/three/; s/5/five/' > f; git diff > ../p; git checkout -qf main")
    assert blamed("nine --check-ends --apply ../p", "grep -q five f && test ! -e ./bug") == "e"


def test_a_patch_saved_on_windows(patch):
    patch.write_bytes(b"\xef\xbb\xbf" + patch.read_bytes().replace(b"\n", b"\r\n"))
    assert blamed("good --apply fix.diff", "sh t.sh") == "s1"


def test_a_patch_leaves_an_untracked_file_of_its_name_alone_even_after_a_kill(patch):
    sh("git reset -q --hard d --; echo mine > t.sh")
    with unharmed():
        killed("good", "--apply", "fix.diff")
        assert blamed("good --apply fix.diff", "grep -q fixed root && test ! -e s1") == "s1"


def test_where_a_patch_does_not_apply_is_a_skip_and_verdicts_belong_to_the_patch():
    sh("echo more >> b; git diff > ../p; git checkout -qf main")
    args = ["bisect", "root", "--journal", "../j", "--apply", "../p", "--", "test", "!", "-e", "a"]
    assert "../p does not apply" in cli(*args, code=4).stderr
    sh("echo more >> root; git diff > ../p; git checkout -qf main")
    assert "--apply has changed" in finds("a", *args[1:])
