"""Standard error during a search: lines that stay, and beneath them one for each running probe."""

import shutil
import sys
from contextlib import suppress

import click

from guesscost.cli.terminal import ask, is_terminal, say, strong


class Board:
    """Hours of probes must not be lost to a closed terminal or pipe, so its errors are dropped."""

    def __init__(self) -> None:
        self._live: list[str] = []

    def strong(self, text: str, colour: str | None = None) -> str:
        return strong(text, colour)

    def ask(self, question: str) -> str | None:
        return ask(question, err=True)

    def note(self, *lines: str) -> None:
        self.show([])
        with suppress(OSError):
            if lines:
                say(*lines, err=True)

    def copy(self, data: bytes) -> None:
        self.show([])
        with suppress(OSError):
            sys.stderr.buffer.write(data)
            sys.stderr.flush()

    def show(self, live: list[str]) -> None:
        """Replace the lines that change. Only a terminal shows them."""
        if live == self._live or not is_terminal(sys.stderr):
            return
        width, height = shutil.get_terminal_size()
        live = live[: height - 1]
        erase = f"\r\x1b[{len(self._live)}A\x1b[J" if self._live else ""
        with suppress(OSError):
            click.echo(
                erase + "".join(f"{line[: width - 1]}\n" for line in live), nl=False, err=True
            )
        self._live = live
