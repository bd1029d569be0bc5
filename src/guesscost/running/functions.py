"""A probe that is a Python function."""

from collections.abc import Callable
from typing import Any, TypeAlias

from guesscost.errors import InputError, quoted
from guesscost.running.events import OUTCOMES, Verdict

Failures: TypeAlias = type[BaseException] | tuple[type[BaseException], ...]


def exception_classes(failures: Failures) -> tuple[type[BaseException], ...]:
    kinds = tuple(failures) if isinstance(failures, tuple | list | set) else (failures,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        raise InputError("failures takes exception classes, as in failures=MemoryError")
    return kinds


def call(function: Callable[[Any], object], value: Any, failures: Failures) -> Verdict:
    try:
        answer = function(value)
    except failures as error:
        return Verdict("fail", type(error).__name__)
    boolean = str(getattr(answer, "dtype", type(answer).__name__)).split(".")[-1] == "bool"
    if boolean and not getattr(answer, "ndim", 0):  # Python's, NumPy's or PyTorch's.
        return Verdict("pass" if answer else "fail")
    if isinstance(answer, str) and answer in OUTCOMES:
        return Verdict(answer)
    if not failures:  # A forgotten `return` must not read as a verdict.
        raise InputError(
            f"the function returned {quoted(answer)} for {quoted(value)}; "
            "return True, False or 'skip', or name the exceptions that mean failure"
        )
    return Verdict("pass")
