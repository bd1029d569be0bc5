"""The promises of `run`, `bisect`, `check` and journals, with probes that need only Python."""

import ctypes
import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from conftest import COMMAND, WINDOWS, cli, document, wait_until

from guesscost import Command, InputError, find_threshold
from guesscost.probes.program import Program
from guesscost.system import system

WINE = 0  # Its version.
if WINDOWS and (version := getattr(ctypes.CDLL("ntdll"), "wine_get_version", None)):
    version.restype = ctypes.c_char_p
    WINE = int(version().partition(b".")[0])
windows_only = pytest.mark.skipif(not WINDOWS, reason="needs Windows")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
pytestmark = [] if WINDOWS else [pytest.mark.slow]  # Elsewhere, other tests go further.
PYTHON = [sys.executable, "-S"]
LABELS = ["a b", "a&b", "%OS%", "!OS!", 'say "hi" & exit 3', "^|<x>", "é", "C:\\a b\\", "$(x);`y`"]
# Past 2, it leaves a grandchild whose parent is gone, and hangs until it is let go.
HANGS = """import os, subprocess, sys, time
if sys.argv[1] == "grandchild":
    open(f"pid-{os.getpid()}", "w").close()
    time.sleep(600)
elif sys.argv[1] == "child":
    subprocess.Popen([sys.executable, "-S", __file__, "grandchild"])
elif int(sys.argv[1]) > 2 and not os.path.exists("go"):
    subprocess.run([sys.executable, "-S", __file__, "child"])
    time.sleep(600)
"""
# As if typed at the console of that process.
CTRL_C = """import ctypes, sys
windows = ctypes.windll.kernel32
windows.FreeConsole()
assert windows.AttachConsole(int(sys.argv[1])) and windows.SetConsoleCtrlHandler(None, True)
assert windows.GenerateConsoleCtrlEvent(0, 0)
"""


def probe(text, name="probe.py"):
    Path(name).write_text(text)
    return [*PYTHON, name, "{}"]


def survivors():
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(lives, (int(path.name[4:]) for path in Path().glob("pid-*"))))


def hanging_search():
    options = ["4", "--cost", "1", "--journal", "j", "--grace", "0.2", "--", *probe(HANGS)]
    flags = subprocess.CREATE_NO_WINDOW if WINDOWS else 0  # A console of its own.
    search = subprocess.Popen([*COMMAND, "run", *options], creationflags=flags)
    wait_until(survivors)
    return search, options


def git(*args):
    people = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.check_output(["git", *people, *args], text=True).strip()


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_search_by_what_the_probe_prints(jobs):
    args = probe("import sys; print('took', int(sys.argv[1]) * 2, 'ms')")
    result = document("run", 20, "--cost", 1, "--jobs", jobs, "--below", 27, "--", *args)
    assert (result["passed"], result["failed"]) == (13, 14)


def test_a_time_out_ends_the_whole_tree():
    result = document("run", "2..3", "--timeout", 4, "--grace", 0.2, "--", *probe(HANGS))
    assert result["failed"] == 3 and list(Path().glob("pid-*")) and not survivors()


def test_an_interrupt_ends_the_whole_tree():
    search, _ = hanging_search()
    if WINDOWS:
        subprocess.run([*PYTHON, "-c", CTRL_C, str(search.pid)], check=True)
    else:
        search.send_signal(signal.SIGINT)
    assert search.wait(60) == 130 and not survivors()


def test_an_interrupt_within_python_ends_the_whole_tree():
    script = f"""import guesscost, glob, signal, threading, time
def interrupt():
    while not glob.glob("pid-*"):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=interrupt).start()
try:
    guesscost.find_threshold(guesscost.Command({probe(HANGS)}, grace=0.2), range(3, 5))
except KeyboardInterrupt:
    print("interrupted")
"""
    assert b"interrupted" in subprocess.check_output([sys.executable, "-c", script], timeout=60)
    assert not survivors()


def test_a_journal_is_locked_and_survives_a_kill():
    search, options = hanging_search()
    assert "is in use" in cli("run", *options, code=2).stderr
    assert system.is_locked(Path("j"))
    search.kill()
    search.wait()
    wait_until(lambda: not survivors())
    before = Path("j").read_bytes()
    Path("go").touch()
    assert document("run", *options, code=3)["status"] == "all_pass"
    assert b'"pass"' in before and Path("j").read_bytes().startswith(before)
    assert not system.is_locked(Path("j")) and b"\r" not in Path("j").read_bytes()
    assert "probe.py" in cli("show", "j").stdout


def test_an_old_journal_is_upgraded():
    find_threshold(lambda x: x < 7, 9, journal="j")
    Path("j").write_bytes(Path("j").read_bytes().replace(b'journal": 5', b'journal": 2', 1))
    assert find_threshold(lambda x: x < 7, 9, journal="j").failed == 7
    assert json.loads(Path("j").read_text().splitlines()[0])["guesscost_journal"] == 5


def test_a_crash_is_a_failure():
    crash = "os._exit(-0x3FFFFFFB)" if WINDOWS else "os.kill(os.getpid(), 11)"
    args = probe(f"import os, sys\nif int(sys.argv[1]) > 2: {crash}")
    done = cli("run", 4, "--cost", 1, "--journal", "j", "--", *args)
    assert "2 passes and 3 fails" in done.stdout
    assert ("exit 0xC0000005" if WINDOWS else "SIGSEGV") in done.stderr
    ending = "0xc0000005" if WINDOWS else "SIGSEGV"
    cli("run", 4, "--cost", 1, "--journal", "j", "--on", f"{ending}=skip", "--", *args, code=4)


def test_what_the_exit_codes_of_windows_mean():
    action = Program(["x"], None, {}, 0).action
    assert set(map(action, [0xC0000005, 0xC00000FD, 0xC0000409, 0xE06D7363])) == {"fail"}
    assert set(map(action, [0xC000013A, 0xC0000135, 9009, 2**32 - 1])) == {"abort"}


@pytest.mark.parametrize("way", ["python", pytest.param("try it.CMD", marks=windows_only)])
def test_a_value_stays_text(way):
    args = probe("import sys; print(ascii(sys.argv[1:]), file=open('seen', 'a'))")
    # Before Wine 10, its cmd expands a variable's value again, and does not read "" as cmd does.
    labels = [x for x in LABELS if way == "python" or not 0 < WINE < 10 or not set(x) & set('%"')]
    if way != "python":
        Path(way).write_text(f'@"{sys.executable}" -S probe.py %*\n')
        args = ["try it", "{}"]
    for label in labels:
        assert find_threshold(Command(args), [label], confirm=0).status == "all_pass"
    assert Path("seen").read_text().splitlines() == [ascii([label]) for label in labels]


@pytest.mark.parametrize("shell", ["cmd /c", "C:\\bin\\PowerShell.exe -Command", "bash.exe -c"])
def test_a_value_that_a_shell_would_read_is_refused(shell):
    with pytest.raises(InputError, match="unsafe"):
        find_threshold(Command([*shell.split(), "echo {}"]), ["a", "b&c"])


def test_a_command_that_cannot_start():
    assert "not found" in cli("run", 4, "--", "no-such-program", code=1).stderr
    probe("")
    assert "interpreter" in cli("run", 4, "--", "./probe.py", code=1).stderr


def test_a_setup_is_a_line_for_the_shell():
    args = probe("import sys; sys.exit(int(open('a b').read()) > 2)")
    assert document("run", 4, "--setup", 'echo {} > "a b"', "--", *args)["failed"] == 3


@windows_only
def test_cmd_is_given_no_line_break():
    Path("try.bat").write_text("@echo ran > ran")
    for options in ["--setup", "try\nexit 1", "--", *probe("")], ["--", "try", "{}\n"]:
        assert "line break" in cli("run", 4, *options, code=1).stderr
    assert not Path("ran").exists()


@pytest.mark.parametrize(("measure", "limit"), [("memory", "100MB"), ("cpu", "0.3s")])
def test_measures(measure, limit):
    work = "x = b'x' * 150 * 10**6\n    while time.process_time() < 0.4: pass"
    args = probe(f"import sys, time\nif sys.argv[1] == '2':\n    {work}")
    options = ["run", 2, "--measure", measure, "--below", limit, "--", *args]
    if WINE:  # It gives 0 for all that a job uses, which must not pass for a reading.
        assert f"does not measure {measure}" in cli(*options, code=1).stderr
    else:
        assert document(*options)["failed"] == 2


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("return [0, 0, 1, 2, 4][n]", "right", None),
        ("return n", "wrong", None),
        (r"return print('\u2192') or n", "wrong", None),
        ("while True: pass", "error", "timeout"),
        ("return getMoneyAmount(n)", "error", "recursion"),
    ],
)
def test_check(body, status, cause):
    probe(f"def getMoneyAmount(n):\n    {body}\n")
    seconds = 1 if cause == "timeout" else 30
    code = int(status != "right")
    result = document("check", "probe.py", "--up-to", 4, "--timeout", seconds, code=code)
    assert (result["status"], result["cause"]) == (status, cause)


@needs_git
def test_bisect_leaves_the_checkout_as_it_was(monkeypatch):
    git("init", "-q", "-b", "main", "my work")
    monkeypatch.chdir("my work")
    git("config", "core.autocrlf", "true")  # As Git for Windows sets it.
    Path("src").mkdir()
    for number in range(8):
        Path("src/number").write_bytes(b"%d\r\n" % number)
        git("add", ".")
        git("commit", "-qm", f"number {number}")
    Path("notes").write_text("mine")
    args = probe("import sys; sys.exit(int(open('src/number').read()) > 4)", "src/probe.py")[:-1]
    before = git("status", "--porcelain", "--branch"), git("worktree", "list")
    for options in [], ["--jobs", 2]:
        assert document("bisect", "HEAD~7", *options, "--", *args)["culprit"] == git(
            "rev-parse", "@~2"
        )
        assert (git("status", "--porcelain", "--branch"), git("worktree", "list")) == before
    assert (Path("notes").read_text(), Path("src/number").read_text()) == ("mine", "7\n")


@needs_git
def test_a_probe_in_a_worktree_imports_its_commit_and_not_the_checkout(monkeypatch):
    git("init", "-q", "my work")
    monkeypatch.chdir("my work")
    Path("src/pkg").mkdir(parents=True)
    for number in range(8):
        Path("src/pkg/__init__.py").write_text(f"from . import generated; N = {number}")
        git("add", ".")
        git("commit", "-qm", f"number {number}")
    Path("src/pkg/generated.py").touch()
    Path("../t.py").write_text("import os, sys; sys.path.insert(0, os.environ['CODE']); import pkg")
    monkeypatch.setenv("CODE", str(Path("src").resolve()))
    test = f"exec(open({Path('../t.py').resolve().as_posix()!r}).read()); sys.exit(pkg.N > 4)"
    options = "HEAD~7", "--worktree", "--confirm", 0, "--"
    result = document("bisect", *options, sys.executable, "-B", "-c", test)
    assert result["culprit"] == git("rev-parse", "@~2")
    reads = sys.executable, "-c", "import sys; open(sys.argv[1])", Path("src/pkg/__init__.py")
    refusal = cli(
        "bisect",
        *options,
        *reads[:-1],
        reads[-1].resolve(),
        code=1 if sys.platform == "linux" else 2,
    )
    assert "your checkout" in refusal.stderr


@needs_git
def test_a_script_as_powershell_saves_it_is_in_every_worktree():
    git("init", "-q")
    for number in range(3):
        Path(str(number)).touch()
        git("add", str(number))
        git("commit", "-qm", str(number))
    Path("try.ps1").write_text("./2", encoding="utf-16")
    args = probe(
        "import os, sys; sys.exit(os.path.exists(open(sys.argv[1], encoding='u16').read()))"
    )
    result = document("bisect", "HEAD~2", "--worktree", "--", *args[:-1], "try.ps1")
    assert result["culprit"] == git("rev-parse", "HEAD")


@needs_git
@pytest.mark.parametrize("options", [[], ["--worktree"]])
def test_a_path_that_leads_out_of_the_checkout_is_not_cleared(options, tmp_path, monkeypatch):
    """On Linux, a program with a path of Windows in it makes a file of that whole name."""

    def tree(*entry):
        line = "{} {} {}\t{}\0".format(*entry).encode()
        return subprocess.check_output(["git", "mktree", "-z"], input=line).decode().strip()

    (mine := tmp_path / "mine").write_text("mine")
    git("init", "-q", "work")
    monkeypatch.chdir("work")
    git("commit", "-q", "--allow-empty", "-m", "good")
    top = tree(100644, "blob", git("hash-object", "-w", mine), mine if WINDOWS else "mine")
    for name in [] if WINDOWS else reversed([".."] * 20 + [*tmp_path.parts[1:]]):
        top = tree("040000", "tree", top, name)
    odd = git("commit-tree", "-p", "HEAD", "-m", "odd", top)
    before = mine.stat().st_ctime_ns
    done = cli("bisect", "HEAD", odd, *options, "--", *PYTHON, "-c", "1", code=1)
    assert "invalid path" in done.stderr and mine.stat().st_ctime_ns == before
