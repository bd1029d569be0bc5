"""The one family of errors that guesscost raises, and the words for its messages."""

from contextvars import ContextVar

on_command_line = ContextVar("on_command_line", default=False)


class GuesscostError(Exception):
    """The work cannot go on. The message is one line that names the cause and the remedy."""


class InputError(GuesscostError, ValueError):
    """The input makes no sense."""


class LimitError(InputError):
    """The input makes sense, but is past a stated limit."""


def quoted(thing: object) -> str:
    """A user's input for a message: short, on one line, with control characters escaped."""
    if isinstance(thing, int) and thing.bit_length() > 2000:
        return "a number of more than 600 digits"  # str() refuses the very long ones.
    text = str(thing)
    return repr(text if len(text) <= 40 else f"{text[:24]}...{text[-12:]}")


def option(name: str, value: object = None) -> str:
    """An option as this user writes it: `--max-skips 5` in a shell, `max_skips=5` in Python."""
    if not on_command_line.get():
        return name if value is None else f"{name}={value}"
    flag = "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {value}"
