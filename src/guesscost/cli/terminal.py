"""Talking to the user: lines, emphasis, questions and progress."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TextIO

import click

from guesscost.core.progress import listener
from guesscost.errors import InputError

INTERRUPTED = 130  # The exit code after Ctrl-C.
PATIENCE = 1.0  # Seconds before progress shows.


def say(*lines: str, err: bool = False) -> None:
    """Print lines. Their emphasis is dropped unless they go to a terminal that wants it."""
    wanted = is_terminal(sys.stderr if err else sys.stdout) and not os.environ.get("NO_COLOR")
    click.echo("\n".join(lines), err=err, color=wanted)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def strong(text: str, colour: str | None = None) -> str:
    return click.style(text, bold=True, fg=colour)


def require_input(options: dict[str, Any]) -> None:
    if "-" in (options.get("values_from"), options["costs"]):
        raise InputError("standard input is needed for your answers; give a file instead of -")


def ask(question: str, err: bool) -> str | None:
    """A line from the user, or None at the end of input. Piped answers are echoed."""
    click.echo(f"{question} ", nl=False, err=err)
    line = sys.stdin.readline(10_000) if sys.stdin else ""
    answer = "".join(filter(str.isprintable, line.replace("\t", " "))).strip()
    if not (line and sys.stdin.isatty()):
        click.echo(answer, err=err)
    return answer if line else None


@contextmanager
def working() -> Iterator[None]:
    """Show a progress bar on a terminal if the block runs past a second. Print after it."""
    if not is_terminal(sys.stderr):
        yield
        return
    latest: list[tuple[str, float | None]] = [("Working", None)]
    finished = threading.Event()

    def show_progress() -> None:
        if finished.wait(PATIENCE):
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        bar = Progress(console=console, transient=True, auto_refresh=False, redirect_stdout=False)
        task = bar.add_task(latest[0][0], total=None)
        with suppress(OSError), bar:
            while True:
                name, share = latest[0]
                total = None if share is None else 1
                bar.update(task, description=name, completed=share, total=total, refresh=True)
                if finished.wait(0.1):
                    break

    def note(name: str, share: float) -> None:
        latest[0] = (name, share)

    with ExitStack() as stack:
        stack.callback(listener.reset, listener.set(note))
        thread = threading.Thread(target=show_progress, daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(finished.set)
        yield
