"""Named failures through the command and the library, with real test runners."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import COMMAND, cli, document
from repositories import finds, history, killed, shell, unharmed
from snapshots import sh

from guesscost import Command, find_commit, find_threshold

pytestmark = [pytest.mark.usefixtures("repository"), pytest.mark.posix]

SUITE = """
import unittest
n = int(open("n").read())
class T(unittest.TestCase):
    def test_a(self): assert not 2 <= n <= 5
    def test_b(self): assert n < 8
    def test_c(self): assert n < 10
    def test_locale(self): assert False
"""
UNITTEST = "--", sys.executable, "-B", "-m", "unittest", "-q"
# As pytest lists them. The second has a name that would be markup.
LISTED = """n=$(cat n)
[ $n -lt 3 ] || echo 'FAILED t.py::a - 1'; [ $n -lt 5 ] || echo 'FAILED t.py::b[<b>```]'
[ $n -lt 3 ]"""


def commit(tag):
    return sh(f"git rev-parse {tag}")


@pytest.mark.slow
def test_each_test_gets_its_commit_also_after_a_resume():
    Path("test_it.py").write_text(SUITE)
    history(11, "echo $n > n")
    said = cli("bisect", "c1", "-q", *UNITTEST).stdout
    assert ": 8\n" in said and "It brought test_b (test_it.T.test_b).\n" in said
    stopped = document("bisect", "c1", "-q", "--all", "--max-probes", 7, *UNITTEST, code=4)
    assert stopped["culprit"] is None and not any(each["passed"] for each in stopped["breaks"])
    result = document("resume", "-q")
    assert [(x["failure"].split()[0], x["passed"], x["failed"]) for x in result["breaks"]] == [
        ("test_b", commit("c7"), commit("c8")),
        ("test_c", commit("c9"), commit("c10")),
        ("test_locale", None, commit("c1")),
    ]
    assert result["probes"][:7] == stopped["probes"] and len(result["probes"][0]["failures"]) == 3


def test_the_table_goes_into_both_reports_as_text():
    history(6, "echo $n > n")
    done = cli("bisect", "c1", "--all", "--confirm", 0, "-j", 2, *shell(LISTED))
    assert done.stdout.startswith("Found: 2 commits brought 2 failures.\n\ncommit   failure\n")
    for name in "r.md", "r.html":
        cli("show", "-o", f"../{name}")
    assert f"{commit('c5')[:7]}  t.py::b[<b>```]\n" in Path("../r.md").read_text()
    assert ">t.py::b[&lt;b&gt;```]</td>" in Path("../r.html").read_text()
    assert json.loads(cli("show", "--json").stdout)["breaks"][1]["failed"] == commit("c5")


def test_a_command_from_python_is_read_and_still_shown(capfd):
    history(6, "echo $n > n")
    result = find_commit(Command(["sh", "-c", LISTED]), "c1", all=True, confirm=0)
    assert [each.failed for each in result.breaks] == [commit("c3"), commit("c5")]
    assert capfd.readouterr().err.count("t.py::a") == sum(bool(x.failures) for x in result.probes)


def test_a_function_fails_by_its_exception():
    history(12, "echo $n > n")

    def probe(_, folder):
        n = int((folder / "n").read_text())
        if 2 <= n <= 8 or n >= 11:
            raise RuntimeError(f"no tape {n}" if n > 8 else "no deck")

    result = find_commit(probe, "c1", failures=RuntimeError, confirm=0)
    assert result.breaks == [("RuntimeError: no tape N", commit("c10"), commit("c11"))]


@pytest.mark.parametrize(("passing", "sign"), [("low", 1), ("high", -1)])
def test_releases_are_searched_in_the_same_way(passing, sign, caplog):
    releases = [f"1.{each}.0" for each in range(20)]
    distance = releases[::sign].index

    def probe(release):
        if 3 <= (at := distance(release)) <= 12 or at >= 15:
            raise RuntimeError("mended" if at < 15 else "old" if at < 17 else "new")

    result = find_threshold(probe, releases, failures=RuntimeError, passing=passing)
    assert distance(result.failed) == 15 and sorted(map(distance, result.candidates)) == [
        15,
        16,
        17,
    ]
    assert "RuntimeError: new" in caplog.text and "another way: RuntimeError: old" in caplog.text


def test_all_needs_failures_to_go_by():
    assert "--all needs" in cli("bisect", "good", "--all", stdin="", code=2).stderr
    assert "--all needs" in cli("run", 9, "--all", "--", "true", code=2).stderr


@pytest.fixture
def checks():
    history(6, "echo $n > n; echo true > a.sh")
    return shell("for check in *.sh; do sh $check || exit 1; done")


@pytest.mark.parametrize("file", ["a.sh", "new.sh"])
@pytest.mark.slow
def test_a_test_that_is_not_committed_goes_onto_each_commit(checks, file):
    Path(file).write_text("[ $(cat n) -lt 4 ]\n")
    with unharmed():
        told = finds("c4", "c1", "--worktree", "--confirm", 0, *checks)
    assert "passes without your uncommitted edits, so each commit gets them" in told


@pytest.mark.slow
@pytest.mark.parametrize("options", [[], ["--all"]])
def test_a_culprit_with_the_edits_says_that_they_may_be_the_cause(options):
    history(6, "echo $n > n; echo 'n=1' > a.sh")
    Path("a.sh").write_text(LISTED)
    result = document("bisect", "c1", "--confirm", 0, *options, "--", "sh", "a.sh")
    assert result["reason"].endswith("edits; if those hold no test, they are the cause")


@pytest.mark.slow
def test_a_test_that_is_not_committed_finds_a_fix(checks):
    Path("a.sh").write_text("[ $(cat n) -ge 4 ]\n")
    assert "each commit gets them" in finds("c4", "c1", "--fix", "--confirm", 0, *checks)


@pytest.mark.slow
def test_a_result_says_that_it_left_the_edits_out(checks):
    Path("a.sh").write_text("false\n")
    told = finds("c4", "c1", "--confirm", 0, *shell("[ $(cat n) -lt 4 ]"))
    assert "Your uncommitted edits were left out" in told


@pytest.mark.slow
def test_a_nightly_search_gets_done_though_each_night_brings_a_commit():
    history(6, "echo $n > n")
    night = "bisect", "c1", "--all", "--journal", "../j", "--max-probes", 6, *shell(LISTED)
    for _ in range(9):
        sh("git commit -q --allow-empty -m more")
        done = subprocess.run([*COMMAND, *map(str, night)], capture_output=True, text=True)
    assert done.stdout.startswith("Found: 2 commits brought 2 failures.")


@pytest.mark.slow
def test_edits_are_merged_into_files_that_have_changed_since():
    history(6, "echo $n > n; echo : $n >> a.sh; echo $n > notes; [ $n -lt 5 ] || echo x > late")
    sh("echo '[ $(cat n) -lt 3 ]' >> a.sh; echo more | tee -a late >> notes")
    sh("git rm -q root")
    with unharmed():
        finds("c3", "c1", "--confirm", 0, *shell("[ -e root ] || sh a.sh"))


@pytest.mark.slow
def test_edits_that_fail_everywhere_may_be_the_cause(checks):
    Path("a.sh").write_text("false\n")
    result = document("bisect", "c1", "--confirm", 0, *checks, code=3)
    assert "the edits themselves may be the cause" in result["reason"]
    assert [x["value"] for x in result["probes"]] == [commit("c6"), commit("c6"), commit("c1")]


@pytest.mark.slow
def test_edits_that_change_nothing_are_left_out_again(checks):
    Path("a.sh").write_text(": more\n")
    assert "left out again" in cli("bisect", "c1", *checks, code=3).stdout


@pytest.mark.slow
@pytest.mark.parametrize(("limit", "stale"), [(4, False), (3, True)])
def test_verdicts_with_edits_last_as_long_as_those(checks, limit, stale):
    Path("a.sh").write_text("[ $(cat n) -lt 4 ]\n")
    cli("bisect", "c1", "--max-probes", 5, *checks, code=4)
    Path("a.sh").write_text(f"[ $(cat n) -lt {limit} ]\n")
    done = cli("resume")
    assert f": {limit}\n" in done.stdout and ("edits have changed" in done.stderr) == stale


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.slow
def test_node_does_not_run_the_saved_copies_of_its_tests():
    script = "require('node:test')('mute', () => { if ($n > 3) throw 1 })"
    history(6, f'mkdir -p test; echo "{script}" > test/a.js')
    with unharmed():
        killed("c1", first="ls .git/guesscost-saved/node_modules/copies/test/a.js > ../saved")
        finds("c4", "c1", "--confirm", 0, "--", "node", "--test")
    assert Path("../saved").read_text()
