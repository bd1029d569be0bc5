"""Tell the user how an input was read, where it might have been read another way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


def _log(text: str) -> None:
    import logging

    logging.getLogger("guesscost").warning("guesscost: %s", text)


listener: ContextVar[Callable[[str], None]] = ContextVar("listener", default=_log)


def note(text: str) -> None:
    """One line that says what was taken, and how to get the other reading."""
    listener.get()(text)


@contextmanager
def once(told: set[str]) -> Iterator[None]:
    """Pass on the block's notes as they come, but none that is in `told`, which grows."""
    outer = listener.get()

    def tell(text: str) -> None:
        if text not in told:
            told.add(text)
            outer(text)

    token = listener.set(tell)
    try:
        yield
    finally:
        listener.reset(token)


@contextmanager
def held(prefix: str = "") -> Iterator[None]:
    """Pass on the block's notes once each, and only if it succeeds: a refusal stands alone."""
    notes: list[str] = []
    token = listener.set(notes.append)
    try:
        yield
    finally:
        listener.reset(token)
    for text in dict.fromkeys(notes):
        note(prefix + text)
