"""A probe that is a Python function."""

import time
from collections.abc import Callable
from typing import Any, TypeAlias

from guesscost.errors import InputError, quoted
from guesscost.running.bench import Finished, Trial
from guesscost.running.events import OUTCOMES, Undone, Verdict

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


class InTurn:
    """A bench of one slot, whose trials happen in the calling thread."""

    slots = 1

    def __init__(self, carry_out: Callable[[Trial], Verdict | Undone]) -> None:
        self._carry_out = carry_out
        self._trial: Trial | None = None

    def idle(self) -> list[int]:
        return [] if self._trial else [0]

    def start(self, trial: Trial) -> None:
        self._trial = trial

    def wait(self) -> list[Finished]:
        assert self._trial
        trial, self._trial, began = self._trial, None, time.monotonic()
        return [Finished(0, self._carry_out(trial), time.monotonic() - began)]

    def close(self) -> None:
        pass
