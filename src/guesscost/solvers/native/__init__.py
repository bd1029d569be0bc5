"""The compiled kernels if they are there, and the buffers that they work on."""

import mmap
import os
import sys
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


def zeros(size: int, code: Any = "B", dense: bool = True) -> memoryview:
    """`size` zero items of an array type code. Pages take memory only once they are written."""
    size *= array(code).itemsize
    if size < 2**20:
        return memoryview(bytearray(size)).cast(code)
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    if dense and sys.platform == "linux":
        with suppress(AttributeError, OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(pages).cast(code)


def packed(numbers: Sequence[float], code: str) -> Any:
    """Numbers for a kernel, by array type code; 'w' stands for 128-bit integers."""
    if code != "w":
        return array(code, numbers)
    return b"".join(int(number).to_bytes(16, "little", signed=True) for number in numbers)
