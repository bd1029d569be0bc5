"""The supervisor: a small process that runs one probe at a time, and lets nothing of it live on.

On Linux it adopts every orphan below it, so once it has no children, all that a probe started is
gone. Elsewhere it reaches the probe's process group only. It outlives a killed guesscost just long
enough to end the probe. It runs as a script, and so imports nothing of the package.

Each line of its input and output is JSON. It takes a probe, "stop", "hurry" or "quit". It answers a
probe twice: with how it ended, and then with any processes that it could not end.
"""

import sys

assert sys.platform != "win32"

import errno
import fcntl
import json
import os
import select
import signal
import time
from contextlib import suppress
from typing import Any, NamedTuple

TICK = 0.1
MARK = "GUESSCOST_SUPERVISOR"  # In a probe's environment, with our process id.
PR_SET_CHILD_SUBREAPER = 36
WANTS_TERMINAL = (signal.SIGTTIN, signal.SIGTTOU)
# A probe's exit status and its ending must not depend on what guesscost inherited.
RESET = (signal.SIGCHLD, signal.SIGPIPE, signal.SIGXFSZ, signal.SIGTERM, *WANTS_TERMINAL)
PEAK_UNIT = 1 if sys.platform == "darwin" else 1024  # Of ru_maxrss, in bytes: see getrusage(2).
_FORK = """(read GUESSCOST_PID _ </proc/self/stat; echo $GUESSCOST_PID >&3; read _ <&3
exec "$@" 3<&-); :"""


class Process(NamedTuple):
    pid: int
    name: str
    state: str
    parent: int
    group: int
    wants_terminal: bool
    cpu: float  # Its own seconds, and those of the children that it has waited for.
    memory: int  # Resident bytes.


def look_at(pid: int) -> Process | None:
    """Read fields 3 to 5, 14 to 17, 24, 28 and 52 of proc(5). 28 is 0 if it is hidden from us.

    psutil does not give 52, the stop signal, which is how a probe that asks for a password shows.
    """
    try:
        with open(f"/proc/{pid}/stat", errors="replace") as file:
            name, _, rest = file.read().partition("(")[2].rpartition(")")
        fields = rest.split()
        waits = fields[0] == "T" and (fields[25] == "0" or int(fields[49]) in WANTS_TERMINAL)
        cpu = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
        memory = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        return Process(pid, name, fields[0], int(fields[1]), int(fields[2]), waits, cpu, memory)
    except (OSError, IndexError):
        return None


def descendants() -> list[Process]:
    children: dict[int, list[Process]] = {}
    for name in os.listdir("/proc") if sys.platform == "linux" else ():
        if name.isdigit() and (process := look_at(int(name))):
            children.setdefault(process.parent, []).append(process)
    found = children.pop(os.getpid(), [])
    for process in found:
        found += children.pop(process.pid, [])
    return found


def _memory_of(processes: list[Process]) -> int:
    """What several hold together, with shared pages counted once. One alone has its own peak."""
    total = 0
    for process in processes if len(processes) > 1 else ():
        with suppress(OSError, ValueError), open(f"/proc/{process.pid}/smaps_rollup") as file:
            words = file.read().split()
            total += 1024 * int(words[words.index("Pss:") + 1])
    return total


class Supervisor:
    def __init__(self, owner: int, grace: float) -> None:
        self._owner, self._grace = owner, grace
        self._unread = b""
        self._orders: list[Any] = []
        self._probe = self._group = 0
        self._cpu, self._peak = 0.0, 0  # Seconds and bytes, of the processes collected so far.
        self._status: int | None = None
        self._stopped_for_terminal = False
        self._adopts, self._has_terminal = _adopt_orphans(), _has_terminal()
        self._tripwire = os.pipe()
        wakeups, alarm = os.pipe()
        self._sources = [0, wakeups]
        os.set_blocking(alarm, False)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        for number in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
            if signal.getsignal(number) != signal.SIG_IGN:  # Under nohup, probes ignore it too.
                signal.signal(number, lambda *_: None)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())

    def serve(self) -> None:
        while "quit" not in self._orders:
            if not self._orders:
                self._listen(10 * TICK)
            elif isinstance(order := self._orders.pop(0), dict):
                try:
                    _answer(self._run(order))
                finally:
                    left = self._end_all()
                    self._kill_on_exit(0)
                    _answer({"left": left})

    def _run(self, order: dict[str, Any]) -> dict[str, Any]:
        self._probe, self._status, self._stopped_for_terminal = 0, None, False
        self._cpu, self._peak = 0.0, 0
        began = time.monotonic()
        if fault := self._start(order):
            return fault | {"seconds": 0.0}
        paused, next_look = 0.0, began + TICK
        while True:
            self._collect()
            wall = time.monotonic() - began
            report = {"seconds": wall - paused, "paused": paused}
            if self._status is not None:
                used = {"time": wall, "cpu": self._cpu, "memory": self._peak}
                return report | used | {"code": os.waitstatus_to_exitcode(self._status)}
            if order["measure"] == "memory":
                self._peak = max(self._peak, _memory_of(descendants()))
            if order["most"] and (so_far := self._used(order, wall - paused)) >= order["most"]:
                return report | {"ending": "lost", "used": so_far}
            if self._has_terminal and time.monotonic() > next_look:
                self._stopped_for_terminal |= any(each.wants_terminal for each in descendants())
                next_look = time.monotonic() + min(max(TICK, wall / 4), 2)
            if self._stopped_for_terminal:
                return report | {"ending": "terminal"}
            if self._orders or wall - paused >= order["timeout"]:
                return report | {"ending": "stopped" if self._orders else "timeout"}
            self._listen(min(TICK, order["timeout"] - (wall - paused)))
            paused += self._pause_with_owner()

    def _used(self, order: dict[str, Any], seconds: float) -> float:
        """Return how much of what is measured the running probe has used, at least."""
        if order["measure"] == "cpu":
            return self._cpu + sum(each.cpu for each in descendants())
        if order["measure"] == "memory":
            return max([self._peak, *(each.memory for each in descendants())])
        return seconds

    def _start(self, order: dict[str, Any]) -> dict[str, Any] | None:
        """The fault, if the probe did not start."""
        files = []
        try:
            os.chdir(order["folder"])
            for path in order["output"]:
                files.append(os.open(path, os.O_WRONLY | os.O_APPEND) if path else os.dup(2))
        except OSError as error:
            return {"ending": "refused", "cause": str(error)}
        os.environ["PATH"] = order["env"].get("PATH", os.defpath)
        streams: list[tuple[Any, ...]] = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)]
        streams += [(os.POSIX_SPAWN_DUP2, file, number) for number, file in enumerate(files, 1)]
        args, env = order["args"], order["env"] | {MARK: str(os.getpid())}
        try:
            if order["measure"] == "memory" and self._adopts:
                self._start_small(args, env, streams)
            else:
                self._probe = self._group = _spawn(args, env, streams)
                self._kill_on_exit(self._group)
        except OSError as error:
            ours = error.errno in (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE)
            ending = "missing" if error.errno == errno.ENOENT else "unrunnable"
            return {"ending": "refused" if ours else ending, "cause": error.strerror}
        finally:
            for file in files:
                os.close(file)
        return None

    def _start_small(
        self, args: list[str], env: dict[str, str], streams: list[tuple[Any, ...]]
    ) -> None:
        """Linux counts the memory that a process had before its exec, and so would count ours.

        So a shell, which is small, forks the probe. We kill the shell and adopt the probe, which
        waits for that before it goes on.
        """
        import socket

        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                streams = [*streams, (os.POSIX_SPAWN_DUP2, theirs.fileno(), 3)]
                self._group = _spawn(["/bin/sh", "-c", _FORK, "sh", *args], env, streams)
            self._kill_on_exit(self._group)
            pid = ours.recv(32)
            os.kill(self._group, signal.SIGKILL)
            os.waitpid(self._group, 0)
        if not pid:
            raise OSError(errno.EAGAIN, "sh could not start the probe")
        self._probe = int(pid)

    def _kill_on_exit(self, group: int) -> None:
        """Have Linux kill this process group, or none for 0, should we be killed ourselves.

        When one end of a pipe closes, the owner of the other is signalled: see fcntl(2).
        """
        for end in self._tripwire if hasattr(fcntl, "F_SETSIG") else ():
            with suppress(OSError):
                fcntl.fcntl(end, fcntl.F_SETOWN, -group)
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def _listen(self, seconds: float) -> None:
        """Wait for an order, or for a child to change."""
        for source in select.select(self._sources, [], [], seconds)[0]:
            data = os.read(source, 2**16)
            if source == 0:
                *lines, self._unread = (self._unread + data).split(b"\n")
                self._orders += map(json.loads, lines) if data else ["quit"]
                if not data:
                    self._sources.remove(0)
        if os.getppid() != self._owner and "quit" not in self._orders:
            self._orders.append("quit")  # A fork of the owner may keep our input open.

    def _collect(self) -> bool:
        """Whether any child is left."""
        try:
            while (change := os.wait4(-1, os.WNOHANG | os.WUNTRACED))[0]:
                pid, status, used = change
                if os.WIFSTOPPED(status):
                    self._stopped_for_terminal |= os.WSTOPSIG(status) in WANTS_TERMINAL
                    continue
                self._cpu += used.ru_utime + used.ru_stime
                self._peak = max(self._peak, used.ru_maxrss * PEAK_UNIT)
                if pid == self._probe:
                    self._status = status
        except ChildProcessError:
            return False
        return True

    def _pause_with_owner(self) -> float:
        """Ctrl-Z reaches only the owner, so pass it on. Gives the length of the pause."""

        def owner_is_stopped() -> bool:
            owner = look_at(self._owner)
            return owner is not None and owner.state == "T" and not self._orders

        if not owner_is_stopped():
            return 0.0
        began = time.monotonic()
        self._signal_all(signal.SIGSTOP)
        while owner_is_stopped():
            self._listen(TICK)
        self._signal_all(signal.SIGCONT)
        return time.monotonic() - began

    def _signal_all(self, number: int) -> None:
        with suppress(OSError):
            os.killpg(self._group, number)
        for process in descendants():
            with suppress(OSError):
                if process.group != self._group:
                    os.kill(process.pid, number)

    def _end_all(self) -> list[str]:
        """Politely, then by force. Gives the processes that we may not signal."""
        if not self._probe or not self._any_left():
            return []
        self._signal_all(signal.SIGTERM)
        self._signal_all(signal.SIGCONT)  # A stopped process cannot act on SIGTERM.
        deadline = time.monotonic() + self._grace
        while self._any_left() and "hurry" not in self._orders:
            if (left := deadline - time.monotonic()) <= 0:
                break
            self._listen(min(TICK, left))
        self._signal_all(signal.SIGKILL)
        while self._collect():
            alive = [each for each in descendants() if each.state != "Z"]
            if alive and not any(_may_signal(each.pid) for each in alive):
                return [f"{each.pid} ({each.name})" for each in alive]
            if not alive and self._status is None and not _may_signal(self._probe):
                return [str(self._probe)]
            self._listen(TICK)
            self._signal_all(signal.SIGKILL)
        return []

    def _any_left(self) -> bool:
        return self._collect() or (not self._adopts and _may_signal(-self._group))


def end_orphans(supervisor: int) -> None:
    """For the owner of a killed supervisor: kill what had left the probe's process group."""
    import psutil

    def is_marked(process: psutil.Process) -> bool:
        return bool((process.info["environ"] or {}).get(MARK) == str(supervisor))

    while orphans := list(filter(is_marked, psutil.process_iter(["environ"]))):
        for process in orphans:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _spawn(args: list[str], env: dict[str, str], streams: list[tuple[Any, ...]]) -> int:
    """A script without #! is run by sh, as git and the shells do."""
    try:
        return os.posix_spawnp(
            args[0], args, env, file_actions=streams, setpgroup=0, setsigdef=RESET
        )
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        import shutil

        with open(script := shutil.which(args[0]) or args[0], "rb") as file:
            if b"\0" in file.readline(2**10):  # A program for another processor, say.
                raise
        return _spawn(["/bin/sh", "--", script, *args[1:]], env, streams)


def _may_signal(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return pid > 0 and isinstance(error, ProcessLookupError)  # It has only just gone.
    return True


def _adopt_orphans() -> bool:
    with suppress(ImportError, AttributeError, OSError):
        import ctypes

        return bool(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)
    return False


def _has_terminal() -> bool:
    with suppress(OSError):
        os.close(os.open("/dev/tty", os.O_RDONLY))
        return True
    return False


def _answer(message: dict[str, Any]) -> None:
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(message).encode() + b"\n")


if __name__ == "__main__":
    for held in sys.argv[3:]:
        os.set_inheritable(int(held), False)
    Supervisor(int(sys.argv[1]), float(sys.argv[2])).serve()
