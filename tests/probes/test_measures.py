"""The probe's own time, processor time and memory as its reading."""

import sys
import time
from pathlib import Path

import pytest
from conftest import cli, document

from guesscost import Command, InputError, find_threshold

MIB = 2**20
HOLD = "import sys, time; held = b'x' * (int(sys.argv[1]) << 20); time.sleep(float(sys.argv[2]))"


def reading(measure, *args):
    (probe,) = find_threshold(Command(args), 1, measure=measure, above=-1, confirm=0).probes
    return probe.reading


@pytest.mark.linux
def test_memory_is_the_probes_own():
    assert reading("memory", "true") < 4 * MIB
    small, large = (reading("memory", sys.executable, "-c", HOLD, size, 0) for size in (0, 80))
    assert 78 * MIB < large - small < 82 * MIB


@pytest.mark.linux
@pytest.mark.slow
def test_the_memory_of_children_counts_together_only_if_they_run_together():
    hold = f'"{sys.executable}" -c "{HOLD}" 60'
    assert 60 * MIB < reading("memory", "sh", "-c", f"{hold} 0; {hold} 0.3; true") < 100 * MIB
    # The second waits until the first holds its memory, however slow the machine is.
    waits = HOLD.replace("time.sleep(", "print(flush=True); time.sleep(600 + ")
    both = f'"{sys.executable}" -c "{waits}" 60 0 | {{ read x; {hold} 0.6; touch done; }} &'
    assert (
        reading("memory", "sh", "-c", f"{both} until [ -e done ]; do sleep 0.1; done") > 120 * MIB
    )


@pytest.mark.linux
def test_a_probe_whose_memory_is_measured_is_otherwise_run_as_usual():
    script = "grep SigIgn /proc/self/status; ls /proc/self/fd; cat; echo $0 $GUESSCOST_PID"
    for name, options in ("plain", {}), ("small", {"measure": "memory", "below": "1GB"}):
        find_threshold(Command(["sh", "-c", script, "a b"]), 1, journal=name, **options)
    assert Path("small.logs/001-1.log").read_text() == Path("plain.logs/001-1.log").read_text()
    command = Command(
        ["sh", "-c", "case {} in 2) kill -SEGV $$;; 3) sleep 600;; esac"], timeout=0.5
    )
    result = find_threshold(command, 3, measure="memory", below="1GB", start=3)
    assert {each.value: each.outcome for each in result.probes} == {1: "pass", 2: "fail", 3: "fail"}


@pytest.mark.posix
def test_waiting_is_time_but_not_processor_time():
    spin = "import time\nwhile time.process_time() < 0.3: pass"
    assert reading("cpu", "sleep", 0.3) < 0.1 and reading("time", "sleep", 0.3) >= 0.3
    assert reading("cpu", "sh", "-c", f"'{sys.executable}' -c '{spin}'; true") >= 0.29


@pytest.mark.posix
def test_a_journal_keeps_each_measure_apart():
    args = ["--confirm", 0, "--journal", "j", "--", "echo", "0s"]
    assert document("run", 1, "--below", "1ns", *args, code=3)["status"] == "all_pass"
    for measure, limit in ("time", "1ns"), ("memory", "1kB"):
        result = document("run", 1, "--measure", measure, "--below", limit, *args, code=3)
        assert result["status"] == "none_pass" and len(result["probes"]) == 1


@pytest.mark.slow
def test_a_function_is_timed_whatever_it_returns():
    def probe(x):
        time.sleep(0.02)
        return {1: None, 2: "skip", 3: False}[x]

    result = find_threshold(probe, 3, measure="time", above="15ms", check_ends=True, confirm=0)
    assert [each.outcome for each in result.probes] == ["pass", "fail", "skip"]
    assert (
        find_threshold(lambda _: time.sleep(0.2), 1, measure="cpu", below=0.1).status == "all_pass"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "heat", "below": 1}, "use time, cpu, memory"),
        ({"measure": "time"}, "needs a limit"),
        ({"measure": "time", "below": "1MB"}, "gives a time"),
        ({"measure": "time", "below": 1, "match": "x"}, "reads no output"),
        ({"measure": "memory", "below": 1}, "use a Command"),
        ({"measure": "cpu", "below": 1, "jobs": 2}, "use a Command"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        find_threshold(abs, 9, **options)


def test_by_hand_nothing_can_be_measured():
    assert "needs a command" in cli("run", 9, "--measure", "time", code=2).stderr


@pytest.mark.linux
@pytest.mark.parametrize(
    ("measure", "limit", "work"),
    [
        ("time", 0.3, "import time; time.sleep(600)"),
        ("cpu", 0.2, "while True: pass"),
        ("memory", 50e6, "import time; held = b'x' * 150_000_000; time.sleep(600)"),
    ],
)
def test_a_probe_that_has_used_twice_its_limit_is_ended(measure, limit, work):
    script = f'test $0 -lt 2 || {sys.executable} -Sc "{work}"; true'
    command = Command(["sh", "-c", script, "{}"], timeout=60)
    result = find_threshold(command, 2, measure=measure, below=limit, confirm=0)
    (lost,) = [each for each in result.probes if each.value == 2]
    assert (result.passed, lost.outcome, lost.at_least) == (1, "fail", True)
    assert lost.reading >= 2 * limit and "at least" in repr(lost)


@pytest.mark.sh
def test_a_probe_that_was_ended_runs_again_under_a_higher_limit():
    def search(limit):
        command = Command(["sh", "-c", "echo >> runs; sleep 0.6"])
        result = find_threshold(command, 1, measure="time", below=limit, confirm=0, journal="j")
        return result.status, result.probes[-1].at_least, len(Path("runs").read_text())

    assert search(0.05) == search(0.08) == ("none_pass", True, 1)
    assert search(30) == ("all_pass", False, 2)
