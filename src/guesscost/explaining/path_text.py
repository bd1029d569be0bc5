"""A search step by step, as lines of a table."""

from collections.abc import Mapping

from guesscost.core.amounts import show
from guesscost.display.columns import columns
from guesscost.explaining.paths import Path, Turn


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
