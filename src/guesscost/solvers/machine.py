"""The cores and the memory that a solver may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress

SYSTEM = ""  # What stands before /proc and /sys.

# A control group's limit, its use, and the lines of memory.stat that count droppable file pages.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ("inactive_file", "active_file")),
    (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_inactive_file", "total_active_file"),
    ),
)


def cores() -> int:
    counts = [os.cpu_count() or 1]
    if hasattr(os, "sched_getaffinity"):
        counts.append(len(os.sched_getaffinity(0)))
    for folder in _control_groups("cpu"):
        for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:
            with suppress(OSError, ValueError):  # No limit reads "max", or -1.
                quota, period = map(int, " ".join(_read(f"{folder}/{n}") for n in names).split())
                if quota > 0:
                    counts.append(math.ceil(quota / period))
    return min(counts)


def has_memory(needed: int) -> bool:
    """Whether so many bytes are free, as far as the system tells."""
    return needed < 2**24 or needed <= min(free_memory())


def free_memory() -> list[int]:
    """The bytes left under each limit that the system reports."""
    import psutil  # It knows nothing of control groups, as Slurm and containers set them.

    limits = [psutil.virtual_memory().available]
    for folder in _control_groups("memory"):
        for limit, use, cached in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                free = int(_read(f"{folder}/{limit}"))
                with suppress(OSError, ValueError):  # Some sandboxes give the limit only.
                    droppable = sum(_field(f"{folder}/memory.stat", name) for name in cached)
                    free -= int(_read(f"{folder}/{use}")) - droppable
                limits.append(free)
    if sys.platform != "win32":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        if cap != resource.RLIM_INFINITY:
            reserve = 2**27  # For the stacks and heaps of threads.
            limits.append(cap - psutil.Process().memory_info().vms - reserve)
    return limits


def _control_groups(controller: str) -> Iterator[str]:
    """The folder of our group and of each one above it, since all of their limits hold.

    A container may show its own group as the top one. The deeper folders then do not exist.
    """
    with suppress(OSError, ValueError):
        for line in _read("/proc/self/cgroup").splitlines():
            _, controllers, path = line.split(":", 2)  # Version 2 lists no controllers.
            if not controllers or controller in controllers.split(","):
                top = ["/sys/fs/cgroup", controller] if controllers else ["/sys/fs/cgroup"]
                steps = list(filter(None, path.split("/")))
                for depth in range(len(steps) + 1):
                    yield "/".join(top + steps[:depth])


def _field(path: str, name: str) -> int:
    words = _read(path).split()
    return int(words[words.index(name) + 1])


def _read(path: str) -> str:
    with open(SYSTEM + path) as file:
        return file.read()
