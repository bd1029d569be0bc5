"""End a process group, politely and then by force.

Run as a script, this is the guard: it is told each probe's group on standard input, and ends the
last one if the input closes first, as it does when guesscost is killed. So it imports nothing of
the package.
"""

import os
import signal
import sys
import time


def end_group(group: int, grace: float) -> None:
    """Return once the group is gone. An interrupt cuts the grace short."""
    if not _signal(group, signal.SIGTERM):
        return
    try:
        _signal(group, signal.SIGCONT)  # A stopped process cannot act on SIGTERM.
        _wait(group, grace)
    finally:
        if _signal(group, signal.SIGKILL):
            _wait(group, float("inf"))


def _signal(group: int, number: int) -> bool:
    """Whether the group still has members."""
    try:
        os.killpg(group, number)
    except ProcessLookupError:
        return False
    except PermissionError:  # Only another user's processes are left, or on macOS only zombies.
        return sys.platform == "linux"
    return True


def _wait(group: int, seconds: float) -> None:
    deadline, pause = time.monotonic() + seconds, 0.001
    while _alive(group) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(2 * pause, 0.05)


def _alive(group: int) -> bool:
    """Zombies do not count: in a container, there may be nobody to collect them."""
    if not _signal(group, 0):
        return False
    if sys.platform != "linux":
        return True
    for process in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{process}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
        except OSError:
            continue
        # proc(5): the state, the group and the number of threads are fields 3, 5 and 20.
        if fields and int(fields[2]) == group and (fields[0] != b"Z" or int(fields[17]) > 1):
            return True
    return False


if __name__ == "__main__":
    latest = 0
    for line in sys.stdin:
        latest = int(line)
    if latest:
        end_group(latest, float(sys.argv[1]))
