"""Durations, and tables as plain lines that are never wrapped or cropped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

Emphasis: TypeAlias = Callable[[str], str]  # How the caller makes a line stand out.


def plain(text: str) -> str:
    return text


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def columns(rows: Sequence[Sequence[str]], align: str) -> list[str]:
    """Rows in columns, each aligned by its character of `align`: '<' or '>'."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(row: Sequence[str]) -> Iterator[str]:
        for cell, width, side in zip(row, widths, align, strict=True):
            gap = " " * (width - _width(cell))
            yield cell + gap if side == "<" else gap + cell

    return ["  ".join(padded(row)).rstrip() for row in rows]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def drawable(text: str, most: int) -> str:
    """For a picture: at most so long, and without the two characters that XML forbids in labels."""
    if len(text) > most:
        text = f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"
    return text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
