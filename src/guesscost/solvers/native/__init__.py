"""The compiled kernels if they are there, and the memory and cores that they may use."""

import mmap
import os
from array import array
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from guesscost.solvers.native import kernels
else:
    try:
        from guesscost.solvers.native import kernels
    except ImportError:
        kernels = None

__all__ = ["kernels"]

enabled = kernels is not None and not os.environ.get("GUESSCOST_NO_KERNELS")

WIDE_LIMIT = 2**126  # Sums below this fit the kernels' 128-bit integers.


def description() -> str:
    return f"C kernels, {kernels.instruction_set()}" if enabled else "pure Python, no C kernels"


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def has_memory(needed: int) -> bool:
    """Whether so many bytes are free, as far as the system tells."""
    return needed < 2**24 or needed <= min(free_memory(), default=needed)


def free_memory() -> list[int]:
    """The bytes left under each limit that the system reports."""

    def kilobytes(path: str, field: str) -> int:
        return 1024 * int(read(path).split(field)[1].split()[0])

    def read(path: str) -> str:
        with open(path) as file:
            return file.read()

    limits = []
    with suppress(OSError, ValueError, IndexError):
        limits.append(kilobytes("/proc/meminfo", "MemAvailable:"))
    if not limits:
        with suppress(AttributeError, OSError, ValueError):
            limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2)
    for cap in ("memory.max", "memory/memory.limit_in_bytes"):  # A container's, cgroup v2 and v1.
        with suppress(OSError, ValueError, IndexError):
            used = kilobytes("/proc/self/status", "VmRSS:")
            limits.append(int(read(f"/sys/fs/cgroup/{cap}")) - used)
    with suppress(ImportError, OSError, ValueError, IndexError):
        import resource

        cap_bytes = resource.getrlimit(resource.RLIMIT_AS)[0]
        if cap_bytes != resource.RLIM_INFINITY:
            reserve = 2**27  # For the stacks and heaps of threads.
            limits.append(cap_bytes - kilobytes("/proc/self/status", "VmSize:") - reserve)
    return limits


def zeros(size: int, code: Any = "B", dense: bool = True) -> memoryview:
    """`size` zero items of an array type code. Pages take memory only once they are written."""
    size *= array(code).itemsize
    if size < 2**20 or os.name != "posix":
        return memoryview(bytearray(size)).cast(code)
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
    if dense:
        with suppress(AttributeError, OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages).cast(code)


def packed(numbers: Sequence[float], code: str) -> Any:
    """Numbers for a kernel, by array type code; 'w' stands for 128-bit integers."""
    if code != "w":
        return array(code, numbers)
    return b"".join(int(number).to_bytes(16, "little", signed=True) for number in numbers)
