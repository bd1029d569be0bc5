"""Tables and paths as plain lines, which are never wrapped or cropped."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from guesscost.core.amounts import show
from guesscost.explain.paths import Path, Turn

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


def path_lines(path: Path, notes: Mapping[int, str], most: int | None = None) -> list[str]:
    """A search step by step. Given `most`, the middle of a longer one is left out."""
    shown = list(enumerate(path.turns))
    gap_at = omitted = 0
    if most is not None and len(shown) > most + 1:
        gap_at, omitted = most // 2, len(shown) - most
        del shown[gap_at : gap_at + omitted]
    rows = [("probe" if path.threshold else "guess", "answer", "cost", "paid", "")]
    rows += [_turn_row(turn, notes.get(step, "")) for step, turn in shown]
    heading, *body = columns(rows, "><>><")
    if omitted:
        body.insert(gap_at, f"  ... {omitted} more ...")
    return [heading, *body]


def turn_line(turn: Turn, widest: Turn) -> str:
    """One more line of a path that is shown as it goes."""
    return columns([_turn_row(turn, ""), _turn_row(widest, "")], "><>><")[0]


def _turn_row(turn: Turn, note: str) -> tuple[str, str, str, str, str]:
    return turn.guess, turn.answer, show(turn.cost), show(turn.paid), note


def drawable(text: str, most: int) -> str:
    """For a picture: at most so long, and without the two characters that XML forbids in labels."""
    if len(text) > most:
        text = f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"
    return text.replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
