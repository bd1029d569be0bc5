"""Standard error during a search: lines that stay, and beneath them one for each running probe."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from guesscost.cli.terminal import ask, is_terminal, say, strong

if TYPE_CHECKING:
    from rich.live import Live


class Board:
    """Hours of probes must not be lost to a closed terminal or pipe, so its errors are dropped."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._live: Live | None = None

    def strong(self, text: str, colour: str | None = None) -> str:
        return strong(text, colour)

    def ask(self, question: str) -> str | None:
        return ask(question, err=True)

    def note(self, *lines: str) -> None:
        if not self._quiet:
            self.warn(*lines)

    def warn(self, *lines: str) -> None:
        """Lines that even a quiet search prints."""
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
        with suppress(OSError):
            if live and not self._quiet and is_terminal(sys.stderr):
                from rich.text import Text

                self._live = self._live or _started()
                self._live.update(Text("\n".join(live), no_wrap=True), refresh=True)
            elif shown := self._live:
                self._live = None
                shown.stop()


def _started() -> "Live":
    from rich.console import Console
    from rich.live import Live

    console = Console(stderr=True)
    live = Live(
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    live.start()
    console.show_cursor()  # It would stay hidden after Ctrl-Z or a kill.
    return live
