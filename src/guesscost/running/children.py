"""Run a command's probes, each in a process group that never outlives it."""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from guesscost.errors import GuesscostError, quoted
from guesscost.running import groups
from guesscost.running.events import Verdict
from guesscost.running.program import Program

TICK = 0.2
NOT_RUNNABLE, NOT_FOUND = 126, 127
FULL_DISK = 2**16  # With fewer bytes free, a probe may have failed only because it could not print.


def require_program(program: Program) -> None:
    """Notice a misspelt command before a journal is tied to it."""
    name = program.args[0]
    code = NOT_RUNNABLE if "/" in name and os.path.exists(name) else NOT_FOUND
    if "{}" not in name and not shutil.which(name) and program.action(code) == "abort":
        fault = "not found; check its name and path"
        if code == NOT_RUNNABLE:
            fault = "not executable; use chmod +x, or name its interpreter"
        raise GuesscostError(f"the command {quoted(name)} is {fault}")


class Children:
    """Output goes straight to a file in `logs`, or else to standard error; never through us."""

    def __init__(self, program: Program, logs: Path | None) -> None:
        if os.name != "posix":
            raise GuesscostError("running commands needs a POSIX system; on Windows, use WSL")
        self._program, self._logs = program, logs
        try:
            with ExitStack() as stack:
                held = [stack.enter_context(self._lock(logs)).fileno()] if logs else []
                self._guard = subprocess.Popen(
                    [sys.executable, "-I", "-S", groups.__file__, str(program.grace)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    pass_fds=held,
                    start_new_session=True,
                    bufsize=0,
                )
        except OSError as error:
            raise GuesscostError(f"cannot prepare the probes: {error}; mend that") from None

    @staticmethod
    def _lock(logs: Path) -> BinaryIO:
        """The guard holds this lock, so a resumed run waits until a killed run's probe is gone."""
        import fcntl

        logs.mkdir(mode=0o700, exist_ok=True)
        file = (logs / ".lock").open("ab")
        fcntl.flock(file, fcntl.LOCK_EX)
        return file

    def close(self) -> None:
        self._guard.communicate()

    def probe(self, value: str, log: Path | None, tick: Callable[[], None]) -> Verdict:
        try:
            with log.open("wb") if log else open(2, "wb", closefd=False) as output:
                code, detail = self._run(value, output, tick)
        except (OSError, subprocess.SubprocessError) as error:
            return Verdict("abort", f"the system refused: {error}")
        outcome = self._program.action(code)
        if outcome == "fail" and self._logs and shutil.disk_usage(self._logs).free < FULL_DISK:
            return Verdict("abort", f"{detail}, but the disk of its log is full")
        return Verdict(outcome, detail)

    def _run(
        self, value: str, output: BinaryIO, tick: Callable[[], None]
    ) -> tuple[int | None, str]:
        try:
            child = subprocess.Popen(
                [arg.replace("{}", value) for arg in self._program.args],
                env=os.environ | {"GUESSCOST_VALUE": value},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                # The child reports itself, so there is no moment at which the guard has not heard.
                preexec_fn=self._report_to_guard,
            )
        except OSError as error:
            self._tell_guard(0)
            if error.filename is None:  # Not the program's fault: no memory, or no more processes.
                raise
            code = NOT_FOUND if isinstance(error, FileNotFoundError) else NOT_RUNNABLE
            return code, f"cannot start: {error.strerror}"
        try:
            ended = _wait(child, self._program.timeout, tick)
        finally:
            if child.poll() is None:  # Until it is collected, it keeps its group in being.
                threading.Thread(target=child.wait, daemon=True).start()
            groups.end_group(child.pid, self._program.grace)
            self._tell_guard(0)
        returned = child.wait()
        if not ended:
            return None, "timed out"
        if returned >= 0:
            return returned, f"exit {returned}"
        names = {each.value: each.name for each in signal.Signals}
        return 128 - returned, f"killed by {names.get(-returned, f'signal {-returned}')}"

    def _report_to_guard(self) -> None:
        """In the child, which must not die of SIGPIPE and count as failed if the guard is gone."""
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        self._tell_guard(os.getpid())
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)

    def _tell_guard(self, group: int) -> None:
        assert self._guard.stdin
        with suppress(BrokenPipeError):
            os.write(self._guard.stdin.fileno(), b"%d\n" % group)


def _wait(child: "subprocess.Popen[bytes]", timeout: float, tick: Callable[[], None]) -> bool:
    """Whether the child ended in time."""
    deadline = time.monotonic() + timeout
    with ExitStack() as stack:
        ending = None
        with suppress(AttributeError, OSError):  # Linux can wake us at once; Popen.wait polls.
            handle = os.pidfd_open(child.pid)
            stack.callback(os.close, handle)
            (ending := select.poll()).register(handle, select.POLLIN)
        while child.poll() is None:
            pause = min(TICK, deadline - time.monotonic())
            if pause <= 0:
                return False
            if ending:
                ending.poll(1000 * pause)
            else:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(pause)
            tick()
    return True
