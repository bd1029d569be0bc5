"""How far long work has come. Solvers report here; whoever wants to show it listens."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("listener", default=None)


def report(task: str, share_done: float) -> None:
    """Tell the listener, if there is one, what share of the task is done."""
    if notify := listener.get():
        notify(task, share_done)
