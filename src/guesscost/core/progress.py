"""How far long work has come. Solvers report here; whoever wants to show it listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("listener", default=None)


def report(task: str, share_done: float) -> None:
    """Tell the listener, if there is one, what share of the task is done."""
    if notify := listener.get():
        notify(task, share_done)


@contextmanager
def task(name: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to report with, and silences the many small solves within the task."""
    notify = listener.get()
    token = listener.set(None)
    try:
        yield partial(notify, name) if notify else lambda _: None
    finally:
        listener.reset(token)
