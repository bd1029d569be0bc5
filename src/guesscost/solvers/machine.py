"""The cores and the memory that a solver may use."""

import os
import sys

SURELY_FREE = 2**24  # For less than this, we do not take the time to ask.
RESERVE = 2**27  # Of a capped address space, for the stacks and heaps of threads.


def cores() -> int:
    """Return how many cores this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def has_memory(needed: int) -> bool:
    """Tell whether so many bytes are free, on the machine and under any `ulimit -v`."""
    if needed < SURELY_FREE:
        return True
    import psutil

    if sys.platform != "win32":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        taken = psutil.Process().memory_info().vms + RESERVE
        if cap != resource.RLIM_INFINITY and needed > cap - taken:
            return False
    return needed <= psutil.virtual_memory().available
