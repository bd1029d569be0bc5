"""`run` with real child processes."""

import json
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest
from conftest import COMMAND, cli, document, wait_until
from helpers import answer_of

from guesscost import Command, GuesscostError, find_threshold

pytestmark = pytest.mark.linux

# The inner shell ignores SIGTERM, and outlives the probe unless it is killed.
STUBBORN = """sh -c 'trap "" TERM; echo $$ >> pids; exec sleep 600' & """
STUBBORN += "until [ -s pids ]; do sleep 0.01; done; "


def run(options, script, **more):
    return document("run", "--confirm", 0, *options.split(), "--", "sh", "-c", script, **more)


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
@pytest.mark.slow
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
        ("", "exit 253", "abort"),
        ("", "srun() { return 253; }; srun", "fail"),
        ("", "kill -TERM $$", "abort"),
        ("--timeout 0.05", "sleep 600", "fail"),
        ("--timeout 50ms --on timeout=pass", "sleep 600", "pass"),
        ("--on 255=skip", "exit 255", "skip"),
        ("--on 0=fail --on 1=pass", "exit 1", "pass"),
        ("--on SIGKILL=abort", "kill -KILL $$", "abort"),
    ],
)
@pytest.mark.slow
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


@pytest.mark.slow
def test_a_gigabyte_of_output_takes_no_memory_and_only_its_end_is_kept():
    def small_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))

    result = run("1 --journal j", "head -c 1000000000 /dev/zero", code=3, preexec_fn=small_memory)
    (log,) = Path("j.logs").glob("*.log")
    first_line, _, kept = log.read_bytes().partition(b"\n")
    assert (outcomes(result), len(kept)) == (["pass"], 2**24) and b"dropped" in first_line


def test_show_output_keeps_json_clean():
    done = cli("run", 1, "--json", "--show-output", "--", "echo", "tried {}", code=3)
    assert "tried 1\n" in done.stderr and json.loads(done.stdout)["passed"] == 1


def test_a_missing_command_gives_no_verdict_and_no_journal():
    assert "not found" in cli("run", 9, "--journal", "j", "--", "./none", code=1).stderr
    Path("plain").touch()
    assert "chmod +x" in cli("run", 9, "--journal", "j", "--", "./plain", code=1).stderr
    assert os.listdir() == ["plain"]


def test_a_failure_on_a_full_disk_is_no_verdict(monkeypatch):
    monkeypatch.setattr("guesscost.probes.output.FULL_DISK", 2**80)
    result = find_threshold(Command(["false"]), 9, journal="j")
    assert (result.status, result.failed) == ("aborted", None) and "is full" in result.reason


def test_a_small_budget_is_named_first_and_gives_a_bracket():
    done = cli("run", 100, "--cost", 1, "--budget", 3, "--", "test", "{}", "-lt", 42, code=4)
    assert done.stderr.index("cannot guarantee an answer; that takes 7") < done.stderr.index(
        "Probe"
    )
    assert "Stopped: " in done.stdout and "3 probes cost 3 and took" in done.stderr


def test_a_budget_that_allows_no_probe_still_gives_a_result():
    done = cli("run", 9, "--budget", 0, "--", "true", code=4)
    assert "Stopped: another probe could pass the budget of 0." in done.stdout
    assert "To go on:\n  guesscost resume " in done.stderr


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
    assert answer_of(result) == ("found", 12, 13)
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
    supervisor_with(monkeypatch, "def refuse(*_, **__): raise OSError(11, 'busy')", "posix_spawnp")
    result = find_threshold(Command(["true"], on={126: "fail", 127: "fail"}), 9)
    assert (result.status, result.probes) == ("aborted", [])
    assert "the system refused" in result.reason


def supervisor_with(monkeypatch, definition, *names):
    """Have the supervisor's functions of these names in `os` call `refuse`."""

    def patched(args, **more):
        lines = ["import os, runpy, sys", definition, *(f"os.{name} = refuse" for name in names)]
        lines.append("runpy.run_path(sys.argv.pop(1), run_name='__main__')")
        return popen([sys.executable, "-c", "\n".join(lines), *args[3:]], **more)

    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", patched)


def test_a_process_that_we_may_not_signal_is_named(monkeypatch):
    supervisor_with(monkeypatch, "def refuse(*_): raise PermissionError", "kill", "killpg")
    command = Command(["sh", "-c", "echo $$ > pids; exec sleep 600"], timeout=0.3, grace=0.1)
    with pytest.raises(GuesscostError, match=r"\(sleep\)' running, which we may not signal"):
        find_threshold(command, 9, journal="j")
    os.kill(int(Path("pids").read_text()), signal.SIGKILL)
    assert "timed out" in Path("j").read_text()


@pytest.mark.slow
def test_without_what_only_linux_has_the_group_is_still_ended(monkeypatch):
    """As on macOS: no /proc, no adopting of orphans, and no signal from a closed pipe."""
    lacking = "import sys, fcntl; sys.platform = 'darwin'; sys.modules['ctypes'] = None"
    supervisor_with(monkeypatch, f"{lacking}; del fcntl.F_SETSIG")
    script = f"rm -f pids; {STUBBORN} cat pids >> all; [ {{}} = 1 ] || wait"
    command = Command(["sh", "-c", script], timeout=2, grace=0.1)
    assert find_threshold(command, 2, cost=1).failed == 2
    Path("all").replace("pids")
    wait_until(lambda: not survivors())


@pytest.mark.parametrize("escape", ["timeout 20", "setsid -w"])
@pytest.mark.slow
def test_what_leaves_the_process_group_is_ended_too(escape):
    hang = "echo $$ >> pids; [ {} -le 70 ] || exec sleep 600"
    result = run("100 --cost 1 --timeout 0.5", f"{escape} flock -n lock sh -c '{hang}'; exit $?")
    assert (result["passed"], result["failed"]) == (70, 71) and not survivors()


def test_a_daemon_is_ended():
    daemon = "(setsid sh -c 'echo $$ > pids; exec sleep 600' &); until [ -s pids ]; do :; done"
    assert outcomes(run("1", daemon, code=3)) == ["pass"] and not survivors()


def test_a_probe_may_signal_its_own_group():
    assert outcomes(run("1", "trap '' TERM; kill 0", code=3)) == ["pass"]


def test_exit_statuses_are_true_whatever_we_inherit():
    def deaf():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD, signal.SIGUSR1])

    inner = "import subprocess; exit(subprocess.call('false'))"
    for probe in ["false"], [sys.executable, "-c", inner], ["sh", "-c", "kill -USR1 $$"]:
        assert document("run", 2, "--", *probe, code=3, preexec_fn=deaf)["status"] == "none_pass"


def test_a_verdict_is_on_disk_before_the_clean_up():
    args = ["run", "1", "--journal", "j", "--grace", "600", "--", "sh", "-c", STUBBORN + "exit 0"]
    with subprocess.Popen([*COMMAND, *args]) as process:
        wait_until(lambda: Path("j").exists() and '"pass"' in Path("j").read_text())
        (stubborn,) = survivors()
        process.kill()
        os.kill(int(stubborn), signal.SIGKILL)


def test_a_disk_that_reports_no_size_is_not_full(monkeypatch):
    monkeypatch.setattr(os, "statvfs", lambda _: os.statvfs_result([4096, 4096] + [0] * 8))
    assert find_threshold(Command(["false"]), 1, journal="j").status == "none_pass"


@pytest.mark.slow
def test_ctrl_z_stops_the_probe_and_its_clock():
    def state():
        return Path(f"/proc/{int(Path('pids').read_text())}/stat").read_text().split()[2]

    line = shlex.join([*COMMAND, "run", "1", "--timeout", "1", "--", "sh", "-c"])
    with pexpect.spawn("bash --norc -i", encoding="utf-8", dimensions=(24, 500)) as shell:
        shell.sendline(f"{line} 'echo $$ > pids; exec sleep 1.5'")
        wait_until(lambda: Path("pids").exists() and Path("pids").read_text())
        shell.sendcontrol("z")
        wait_until(lambda: state() == "T")
        time.sleep(1.6)
        assert state() == "T"
        shell.sendline("fg")
        shell.expect("timed out")


@pytest.mark.parametrize("wrapper", [[], ["timeout", "20"]])
@pytest.mark.parametrize("prompt", ["read word < /dev/tty", "stty -echo < /dev/tty"])
def test_a_prompt_on_the_terminal_is_named(wrapper, prompt):
    args = [*COMMAND[1:], "run", "9", "--", *wrapper, "sh", "-c", prompt]
    with pexpect.spawn(COMMAND[0], args, encoding="utf-8") as terminal:
        assert "it asked for the terminal" in terminal.read()
        assert terminal.wait() == 1


def test_when_nothing_passes_the_likely_mistakes_are_named():
    done = cli("run", 4096, "--", sys.executable, "-m", "no_such_module", code=3)
    assert re.match(
        r"No value passed. Even 1 fails; .* the others are taken to be alike", done.stdout
    )
    for words in "No module named no_such", "may be broken", "--passing high", "lowest value, 1,":
        assert words in done.stderr


def test_a_forgotten_direction_is_named():
    done = cli("run", 100, "--", "test", "{}", "-ge", 5, code=3)
    assert "taken to be alike" in done.stdout and "give --passing high" in done.stderr


def test_differing_exit_codes_are_pointed_out():
    script = "[ {} -le 10 ] || { [ {} -le 30 ] && exit 1; exit 2; }"
    done = cli("run", 100, "--cost", 1, "--", "sh", "-c", script)
    assert "At 11: exit 1\nThe values fail in different ways. At 50: exit 2\n" in done.stdout
    assert "At " not in cli("run", 100, "--", "test", "{}", "-le", 10).stdout


@pytest.mark.parametrize(("escape", "both"), [("setsid ", False), ("", True)])
def test_a_probe_does_not_outlive_a_killed_supervisor(escape, both):
    script = f"{escape}{STUBBORN}echo $$ >> pids; echo $PPID > supervisor; mv supervisor up; wait"
    with subprocess.Popen([*COMMAND, "run", "9", "--", "sh", "-c", script]) as process:
        wait_until(Path("up").exists)
        if both:
            process.send_signal(signal.SIGSTOP)
        os.kill(int(Path("up").read_text()), signal.SIGKILL)
        if both:
            process.kill()
    wait_until(lambda: not survivors())


def test_a_fault_of_srun_itself_is_no_verdict():
    result = run("9", "srun() { return ${SLURM_EXIT_ERROR:-1}; }; srun -p none true", code=1)
    assert (result["status"], result["probes"]) == ("aborted", [])


def test_a_file_without_a_first_line_is_a_script_unless_it_is_binary():
    for text, code in (b"[ $1 -le 4 ]", 0), (b"\x7fELF\0", 1):
        Path("p").write_bytes(text)
        Path("p").chmod(0o700)
        assert document("run", 9, "--", "./p", "{}", code=code)["passed"] == (None if code else 4)


def test_a_disk_that_does_not_tell_its_size_is_not_taken_for_full(monkeypatch):
    def refused(_):
        raise OSError

    monkeypatch.setattr(shutil, "disk_usage", refused)
    assert find_threshold(Command(["test", "{}", "-lt", 3]), 4, journal="j").failed == 3
