"""`solve` and `table`, and what all commands share, through the real command."""

import os
import signal
import subprocess
import sys
from decimal import Decimal

import pexpect
import pytest
from conftest import COMMAND, cli, document

from guesscost import min_costs
from guesscost.cli import COMMANDS


def test_solve_in_json():
    assert document("solve", 10) == {
        "lower_bound": 16,
        "worst_cost": 16,
        "mean_cost": Decimal("10.7"),
        "first_guess": 7,
        "objective": "worst",
        "exact": True,
        "rounded": False,
        "method": "table-free",
        "bisect": {"worst_cost": 22, "mean_cost": Decimal("10.1")},
    }
    huge = document("solve", "1e18")
    assert (huge["worst_cost"], huge["mean_cost"]) == (53960757718747709498, None)
    assert huge["bisect"]["worst_cost"] > huge["worst_cost"]


@pytest.mark.parametrize(
    ("args", "worst", "first"),
    [
        ("8..20", 49, 13),
        ("0..2", 1, 1),
        ("10 --method textbook", 16, 7),
        ("-1..1 --cost x^2", 0, 0),
        ("0.1..0.3 --step 0.1", Decimal("0.2"), Decimal("0.2")),
        ("--values a,b,c", 1, "b"),
        ("--values 1,10,100", 10, 10),
        ("5 --low-cost 2 --high-cost 3", 5, 3),
        ("1 --hit-cost 9", 9, 1),
        ("3 --pass-cost 1 --fail-cost 10 --objective worst", 12, 1),
        ("3 --pass-cost 1 --fail-cost 10 --objective worst --passing high", 12, 3),
        ("3 --cost 1e30*x+0.1", Decimal(f"{2 * 10**30}.1"), 2),
    ],
)
def test_the_options_describe_the_problem(args, worst, first):
    found = document("solve", *args.split())
    assert (found["worst_cost"], found["first_guess"]) == (worst, first)


def test_a_result_says_when_it_gains_nothing_or_is_unproven():
    assert "trivial" in cli("solve", 1000, "--cost", 1).stdout
    assert "trivial" not in cli("solve", 1000).stdout
    assert "Not proven optimal" in cli("solve", 9000, "--threshold").stdout


def test_a_loss_is_not_called_a_gain():
    text = cli("solve", 100, "--budget", 450).stdout
    assert "the mean is 4.4% higher" in text and "gain" not in text.split()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("solve", "nothing to search"),
        ("solve 0", "at least 1"),
        ("solve -5", "at least 1"),
        ("solve 2.5", "not whole"),
        ("solve 9..3", "write 3..9"),
        ("solve ten", "not a range"),
        ("solve 1e999999999", "past the limit"),
        ("solve 10^10^10", "not a range"),
        (f"solve {'9' * 5000}", "past the limit"),
        ("solve 1e101", "up to 1e100"),
        ("solve -3..3", "it is -3 at -3"),
        ("solve 501 --method textbook", "stops at 500"),
        ("solve 1e9 --cost x%7", "--step 1000 "),
        ("solve 10 --step 0", "above zero"),
        ("solve 10 --budget 15", "the least possible is --budget 16"),
        ("solve --values a,b --values-from t", "given twice"),
        ("solve --values a,b,a", "repeated"),
        ("solve --values 3,1,2", "in order"),
        ("solve 10 --threshold --hit-cost 1", "is for the game"),
        ("solve 0..9 --prior log", "above zero"),
        ("solve 10 --objective best", "'worst', 'mean'"),
        ("solve 10 --bugdet 3", "--budget"),
        ("slove 10", "No such command"),
        ("table 0", "at least 1"),
        ("table 1e10", "stops at N = 1e9"),
        ("explain 101 --table", "limited to 100"),
        ("explain 1e9 --all", "drop --all"),
        ("replay 10", "--secret"),
        ("replay 10 --secret 11", "pick one of 1..10"),
        ("replay 10 --secret 6 --guesses 6,7", "after the hit"),
        ("play 10 --think --opponent", "choose one"),
        ("tree 1e18", "use --depth 11"),
        ("tree 10 -o plan.doc", ".svg"),
        ("run 10 true", "put -- before the command"),
        ("run 10 --on 2 -- true", "like --on 2=skip"),
        ("run 10 --on 2=maybe -- true", "use pass, fail, skip, abort"),
        ("run 10 --timeout soon -- true", "--timeout"),
        ("run 10 --timeout 5", "needs a command"),
        ("run 10 --tolerance -1 -- true", "below zero"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_gets_one_line(args, message):
    done = cli(*args.split(), code=2)
    assert done.stdout == "" and done.stderr.count("\n") == 1 and len(done.stderr) < 200
    assert message in done.stderr
    assert os.listdir() == []


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_help_shows_examples(command):
    assert "Examples:" in cli(*command, "--help").stdout


def test_the_version_says_which_twins_run(kernels):
    assert "(C kernels, " in cli("--version").stdout
    plain = cli("--version", env=os.environ | {"GUESSCOST_NO_KERNELS": "1"})
    assert "pure Python" in plain.stdout


def test_importing_loads_the_standard_library_alone():
    script = (
        "import sys; before = set(sys.modules); import guesscost; guesscost.min_cost(10);"
        "print({m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'guesscost'}\n"


def test_table():
    rows = cli("table", 300).stdout.splitlines()
    assert rows == ["n,cost", *(f"{n},{cost}" for n, cost in enumerate(min_costs(300), 1))]
    assert cli("table", 200000, "--sum").stdout == "260511850222\n"  # Project Euler 328.


@pytest.mark.parametrize("args", ["table 1e8", "tree 5000"])
def test_a_closed_pipe_ends_quietly(args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, *args.split()], **pipes) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "table", "1e5"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"No space left" in done.stderr


@pytest.mark.posix
@pytest.mark.slow
def test_long_work_shows_progress_and_ctrl_c_ends_it_quietly():
    args = [*COMMAND[1:], "replay", "1e60", "--secret", "1", "--json"]
    terminal = pexpect.spawn(COMMAND[0], args, env=os.environ | {"TERM": "xterm"})
    terminal.expect("Playing")
    terminal.sendintr()
    assert b"Traceback" not in terminal.read()
    terminal.close()
    assert terminal.exitstatus == 130


@pytest.mark.posix
@pytest.mark.parametrize(
    "problem",
    [
        "Threshold(8000)",
        "Game(20000, cost='(x - 9)^2')",
        "Game(10**18, cost='x^9')",
        "Threshold(10**6, cost='x^2')",
    ],
)
def test_a_kernel_can_be_interrupted(kernels, problem):
    script = (
        "import os, signal; from guesscost import *; from guesscost.core.progress import listener\n"
        "listener.set(lambda name, share: share < 1 and os.kill(os.getpid(), signal.SIGINT))\n"
        f"solve({problem})"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.returncode == -signal.SIGINT


def test_each_command_has_a_whole_line_of_help():
    lines = cli("--help").stdout.partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in lines] == list(COMMANDS)
    assert all(line.endswith(".") and "..." not in line for line in lines)


@pytest.mark.sh
def test_the_first_line_of_a_run_is_its_result():
    output = cli("run", 9, "--", "test", "{}", "-le", 4).stdout
    assert output.splitlines()[0] == "Found: 4 passes and 5 fails."


def test_explain_tells_bisection_from_its_first_guess():
    output = cli("explain", 10).stdout
    assert "21  bisection starts here\n" in output and "may pay more than its row" in output


def test_a_long_replay_is_shown_as_it_goes(monkeypatch):
    from click.testing import CliRunner

    from guesscost.cli.replay import replay

    args = ["1e6", "--secret", "1"]
    at_once = CliRunner().invoke(replay, args).output
    monkeypatch.setattr("guesscost.cli.replay.PATIENCE", 0)
    assert CliRunner().invoke(replay, args).output == at_once
    with subprocess.Popen([*COMMAND, "replay", "1e100", *args[1:]], stdout=subprocess.PIPE) as game:
        assert game.stdout.readline().split() == [b"guess", b"answer", b"cost", b"paid"]
        assert game.poll() is None
        game.kill()
