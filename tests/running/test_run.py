"""`run` with real child processes."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import COMMAND, cli, document, wait_until

from guesscost import Command, find_threshold

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the runner is tested on Linux")

# The inner shell ignores SIGTERM, and outlives the probe unless it is killed.
STUBBORN = """sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600' & """
STUBBORN += "until [ -s pids ]; do sleep 0.01; done; "


def run(options, script, **more):
    return document("run", *options.split(), "--", "sh", "-c", script, **more)


def outcomes(result):
    return [probe["outcome"] for probe in result["probes"]]


def survivors():
    def alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
        except OSError:
            return False

    pids = Path("pids").read_text().split()
    assert pids
    return list(filter(alive, pids))


@pytest.mark.parametrize("passing", ["low", "high"])
@pytest.mark.parametrize("boundary", range(1, 8))
def test_every_boundary(passing, boundary):
    sides = [boundary - 1 or None, boundary if boundary <= 6 else None]
    passed, failed = sides if passing == "low" else sides[::-1]
    status = "none_pass" if passed is None else "all_pass" if failed is None else "found"
    script = (
        f"echo noise; echo {{}} >> ran; [ {{}} {'-lt' if passing == 'low' else '-ge'} {boundary} ]"
    )
    result = run(f"6 --passing {passing}", script, code=0 if status == "found" else 3)
    assert (result["status"], result["passed"], result["failed"]) == (status, passed, failed)
    ran = list(map(int, Path("ran").read_text().split()))
    assert ran == [probe["value"] for probe in result["probes"]] and sum(ran) == result["spent"]
    logs = Path(result["journal"] + ".logs").glob("*.log")
    assert [log.read_text() for log in logs] == ["noise\n"] * len(ran)


@pytest.mark.parametrize(
    ("options", "script", "expected"),
    [
        ("", "exit 0", "pass"),
        ("", "exit 124", "fail"),
        ("", "exit 125", "skip"),
        ("", "exit 137", "fail"),
        ("", "kill -KILL $$", "fail"),
        ("", "ulimit -c 0; kill -SEGV $$", "fail"),
        ("", "exit 126", "abort"),
        ("", "exit 127", "abort"),
        ("", "exit 130", "abort"),
        ("", "exit 255", "abort"),
        ("", "kill -TERM $$", "abort"),
        ("--timeout 0.05", "sleep 600", "fail"),
        ("--timeout 50ms --on timeout=pass", "sleep 600", "pass"),
        ("--on 255=skip", "exit 255", "skip"),
        ("--on 0=fail --on 1=pass", "exit 1", "pass"),
        ("--on SIGKILL=abort", "kill -KILL $$", "abort"),
    ],
)
def test_what_each_ending_means(options, script, expected):
    result = run(f"1 {options}", script, code={"skip": 4, "abort": 1}.get(expected, 3))
    assert outcomes(result) == [expected] * (expected != "abort")
    assert (result["status"] == "aborted") == (expected == "abort")


def test_the_value_is_written_as_the_user_would():
    script = 'echo {} "$GUESSCOST_VALUE" >> ran; [ {} != 0.92 ]'
    run("0.90..0.92 --step 0.01 --cost 1", script)
    assert Path("ran").read_text() == "0.91 0.91\n0.92 0.92\n"


def test_labels_stay_text():
    label = "a b; touch $(echo hurt) '{}'"
    for wrapper in ["sh", "-c"], ["env", "/bin/bash", "-o", "pipefail", "-ec"]:
        refusal = cli("run", "--values", label, "--", *wrapper, "echo {}", code=2).stderr
        assert "GUESSCOST_VALUE" in refusal
    script = 'printf "%s|%s" "$1" "$GUESSCOST_VALUE" > seen'
    cli("run", "--values", label, "--", "sh", "-c", script, "sh", "{}", code=3)
    assert Path("seen").read_text() == f"{label}|{label}"
    assert sorted(os.listdir()) == ["seen", "state"]


def test_a_time_out_ends_the_whole_group_before_the_next_probe():
    overlap = """for p in $(cat pids); do grep -qs ') [^Z]' /proc/$p/stat && exit 127; done; """
    result = run("3 --cost 1 --timeout 0.5 --grace 0.1", overlap + STUBBORN + "wait", code=3)
    assert outcomes(result) == ["fail", "fail"] and not survivors()


def test_a_probe_is_asked_politely_first():
    run("1 --timeout 0.5", "trap 'touch tidied; exit 0' TERM; sleep 600 & wait", code=3)
    assert Path("tidied").exists()


def test_what_a_probe_leaves_behind_is_ended():
    assert outcomes(run("1 --grace 0.1", STUBBORN + "exit 0", code=3)) == ["pass"]
    assert not survivors()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_ends_the_probe_with_no_verdict(number):
    args = ["run", "9", "--json", "--grace", "0.1", "--", "sh", "-c", STUBBORN + "touch up; wait"]
    process = subprocess.Popen([*COMMAND, *args], stdout=subprocess.PIPE)
    wait_until(Path("up").exists)
    process.send_signal(number)
    output = process.communicate()[0]
    if number == signal.SIGKILL:
        wait_until(lambda: not survivors())
    else:
        result = json.loads(output)
        assert (process.returncode, result["status"], result["probes"]) == (130, "aborted", [])
        assert not survivors()


def test_a_gigabyte_of_output_takes_no_memory():
    def small_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))

    result = run("1 --journal j", "head -c 1000000000 /dev/zero", code=3, preexec_fn=small_memory)
    (log,) = Path("j.logs").glob("*.log")
    size = log.stat().st_size
    log.unlink()
    assert (outcomes(result), size) == (["pass"], 10**9)


def test_show_output_keeps_json_clean():
    done = cli("run", 1, "--json", "--show-output", "--", "echo", "tried {}", code=3)
    assert "tried 1\n" in done.stderr and json.loads(done.stdout)["passed"] == 1


def test_a_missing_command_gives_no_verdict_and_no_journal():
    assert "not found" in cli("run", 9, "--journal", "j", "--", "./none", code=1).stderr
    Path("plain").touch()
    assert "chmod +x" in cli("run", 9, "--journal", "j", "--", "./plain", code=1).stderr
    assert os.listdir() == ["plain"]


def test_a_failure_on_a_full_disk_is_no_verdict(monkeypatch):
    monkeypatch.setattr("guesscost.running.children.FULL_DISK", 2**80)
    result = find_threshold(Command(["false"]), 9, journal="j")
    assert (result.status, result.failed) == ("aborted", None) and "is full" in result.reason


def test_a_small_budget_is_named_first_and_gives_a_bracket():
    done = cli("run", 100, "--cost", 1, "--budget", 3, "--", "test", "{}", "-lt", 42, code=4)
    assert done.stderr.index("cannot guarantee an answer; that takes 7") < done.stderr.index(
        "Probe"
    )
    assert "Budget: " in done.stdout and "3 probes cost 3 as declared" in done.stdout


def test_a_budget_that_allows_no_probe_still_gives_a_result():
    done = cli("run", 9, "--budget", 0, "--", "true", code=4)
    assert "Budget: another probe could pass the budget of 0." in done.stdout
    assert "with a larger --budget and --journal" in done.stderr


def test_a_conflict_has_its_status_and_code():
    result = run("1 --confirm 1", "mkdir once", code=4)
    assert (result["status"], outcomes(result)) == ("conflict", ["pass", "fail"])


def test_by_hand_across_sittings():
    options = ["run", 7, "--cost", 1, "--journal", "j"]
    first = document(*options, stdin="fail\nundo\nmaybe\npass\n", code=1)
    assert (first["status"], first["passed"], first["failed"]) == ("aborted", 4, None)
    second = document(*options, stdin="f\np\n")
    assert (second["passed"], second["failed"], second["spent"]) == (5, 6, 3)
    third = document(*options, "--undo", stdin="f\n")
    assert (third["passed"], third["failed"]) == (4, 5)


def test_the_library_runs_commands_too():
    began = time.monotonic()
    result = find_threshold(Command(["test", "{}", "-le", 12]), 30)
    assert result[:3] == ("found", 12, 13)
    assert 0 < sum(probe.seconds for probe in result.probes) < time.monotonic() - began


@pytest.mark.parametrize(
    ("make", "cause"), [(lambda path: None, "No such file"), (Path.touch, "Permission denied")]
)
def test_a_probe_that_cannot_start_gives_no_verdict(make, cause):
    make(Path("try-1"))
    result = document("run", 1, "--", "./try-{}", code=1)
    assert (result["status"], result["probes"]) == ("aborted", [])
    assert f"1 got no verdict (cannot start: {cause}" in result["reason"]
    assert outcomes(run("1 --on 127=skip", "./none", code=4)) == ["skip"]


def test_a_system_that_cannot_fork_is_not_the_probes_fault(monkeypatch):
    def only_the_guard(args, **more):
        if args[0] == "true":
            raise BlockingIOError(11, "Resource temporarily unavailable")
        return popen(args, **more)

    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", only_the_guard)
    result = find_threshold(Command(["true"], on={126: "fail", 127: "fail"}), 9)
    assert (result.status, result.probes) == ("aborted", [])
    assert "the system refused" in result.reason
