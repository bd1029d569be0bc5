"""A verdict belongs to what was really run."""

import os
import re
from pathlib import Path

import pytest
from conftest import cli, document
from helpers import sides_of
from snapshots import sh

from guesscost import Command, find_threshold
from guesscost.probes.named_files import named_files

pytestmark = pytest.mark.sh


def write(name, text):
    Path(name).write_text(text)
    Path(name).chmod(0o700)


def search(*args, **more):
    """The two sides, and how many probes really ran."""
    before = len(list(Path().glob("j.logs/*.log")))
    result = find_threshold(Command(args, **more), 1000, cost=1, journal="j")
    return result.passed, result.failed, len(list(Path().glob("j.logs/*.log"))) - before


@pytest.mark.posix
@pytest.mark.parametrize(
    ("args", "name", "text"),
    [
        (["./p.sh", "{}"], "p.sh", "[ $1 -le LIMIT ]"),
        (["env", "A=1", "sh", "-e", "p", "{}"], "p", "[ $1 -le LIMIT ]"),
        (["sh", "-c", "true && ./p {} >> log"], "p", "[ $1 -le LIMIT ]"),
        (["on-path", "{}"], "bin/on-path", "[ $1 -le LIMIT ]"),
        (["sh", "-c", "[ {} -le $(cat limit.txt) ]"], "limit.txt", "LIMIT"),
    ],
)
def test_an_edited_file_makes_old_verdicts_a_guide_only(args, name, text, monkeypatch, caplog):
    Path("bin").mkdir()
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=":")
    write(name, text.replace("LIMIT", "300"))
    assert search(*args) == (300, 301, 10)
    write(name, text.replace("LIMIT", "300"))
    assert search(*args) == (300, 301, 0) and "has changed," not in caplog.text
    write(name, text.replace("LIMIT", "300") + "\n")
    assert search(*args) == (300, 301, 2) and "will not rest on 10 earlier" in caplog.text
    write(name, text.replace("LIMIT", "700"))
    assert search(*args)[:2] == (700, 701)


@pytest.mark.posix
def test_a_script_that_is_edited_during_the_search():
    write("p.sh", "[ $1 != 312 ] || cp next p.sh; [ $1 -le 300 ]; exit")
    write("next", "[ $1 -le 700 ]")
    assert search("./p.sh", "{}")[:2] == (700, 701)


@pytest.mark.posix
def test_what_the_probes_write_themselves_is_no_edit(caplog):
    write("built", "")
    script = "echo {} >> log; echo '[ {} -le 300 ]' > built; ./built"
    assert search("sh", "-c", script) == (300, 301, 10)
    assert search("sh", "-c", script) == (300, 301, 0) and "has changed," not in caplog.text


@pytest.mark.posix
def test_an_output_that_is_written_with_the_same_bytes_is_no_edit(caplog):
    command = Command(["sh", "-c", "save() { echo $1 > $2; }; save {} o.jpg; [ {} -le 300 ]"])
    first = find_threshold(command, 1000, cost=1, max_probes=1).probes[0].value
    os.utime("o.jpg", (0, 0))
    find_threshold(command, 1000, cost=1, max_probes=1, journal="j")
    assert Path("o.jpg").read_text() == f"{first}\n"
    write("o.jpg", "made by hand")
    assert len(find_threshold(command, 1000, cost=1, max_probes=1, journal="j").probes) == 2
    assert "has changed," not in caplog.text


@pytest.mark.parametrize("script", ["convert -quality {} o.jpg", "{ convert ${FLAGS} o.jpg; }"])
def test_the_word_after_a_value_or_a_variable_is_no_program(script):
    files = named_files(["sh", "-c", script], Path.cwd())
    assert {file.name for file in files if file.is_run} & {"convert", "o.jpg"} == {"convert"}


@pytest.mark.slow
def test_time_outs_run_again_under_a_longer_limit_and_slow_passes_under_a_shorter():
    def sides(timeout):
        command = Command(["sh", "-c", "[ {} = 1 ] || sleep 0.6; [ {} -le 2 ]"], timeout=timeout)
        return sides_of(find_threshold(command, 3, cost=1, journal="j"))

    assert sides(0.4) == (1, 2)
    whole = Path("j").read_text()
    assert sides(0.4) == sides(0.3) == (1, 2) and Path("j").read_text() == whole
    assert sides(60) == (2, 3)
    assert sides(0.4) == (1, 2)


@pytest.mark.posix
def test_only_verdicts_that_the_exit_codes_now_judge_otherwise_are_stale():
    args = ["sh", "-c", "[ {} -le 300 ] || { [ {} -le 700 ] && exit 2; kill -KILL $$; }"]
    assert search(*args) == (300, 301, 10)
    assert search(*args, on={3: "skip"}) == (300, 301, 0)
    assert search(*args, on={2: "pass"})[:2] == (700, 701)
    assert search(*args, on={2: "pass", "SIGKILL": "pass"})[:2] == (1000, None)


def test_a_result_that_rests_on_an_earlier_call_says_so_with_its_age(caplog):
    args = ["run", 9, "--cost", 1, "--journal", "j", "--", "test", "{}", "-le", 4]
    assert "earlier call" not in cli(*args).stdout
    said = r"rests on 2 verdicts on 4 and 5 from an earlier call, up to \d+ s ago"
    assert re.search(said, cli(*args).stdout) and re.search(
        said, cli("run", "--json", *args[1:]).stderr
    )
    Path("j").write_text(re.sub(r'"time": "\d{4}', '"time": "2001', Path("j").read_text()))
    find_threshold(Command(args[7:]), 9, cost=1, journal="j", forget=4)
    assert re.search(r"1 verdict on 5 from an earlier call, \d{4,} days ago", caplog.text)


@pytest.mark.parametrize("options", [[], ["--worktree"]])
@pytest.mark.slow
def test_bisect_notices_its_script_but_not_what_the_commits_change(repository, options):
    args = ["bisect", "good", "--journal", "../j", *options, "--", "./t.sh", "d"]
    write("t.sh", "! [ -e s2 ]")
    first = document(*args)
    assert document(*args)["probes"] == first["probes"]
    write("t.sh", "! [ -e b ]")
    assert document(*args)["culprit"] == sh("git rev-parse b")
