"""A table drawn with bars under a rule, as Markdown, psql and tabulate write it."""

import re
from typing import NamedTuple

from guesscost.core.series import MOST_LISTED
from guesscost.errors import InputError, LimitError
from guesscost.inputs.tables.rows import Row, row_of

MOST_SPARE_LINES = 100  # Headings, rules and empty lines.
_RULE = re.compile(r"(?=.*[|+])(?=.*(--|:-|-:|==|\|-\|))[-:=+| \t]+")
_MARKUP = (
    r"\*\*(.+?)\*\*",
    r"^\*([^*]+)\*$",
    r"^_+([\d.][^_]*)_+$",  # Around a word, underscores may belong to a name.
    r"^\[([^]]+)\]\([^)]*\)$",
)


class Drawn(NamedTuple):
    header: Row
    rows: list[Row]
    prose: list[int]  # The lines of text around it.


def find_drawn_table(text: str) -> Drawn | None:
    if "|" not in text or not re.search(r"(?m)^[-:=+| \t]{3,}$", text):
        return None
    lines = text.split("\n")
    rules = [at for at in range(1, len(lines)) if _underlines(lines[at], lines[at - 1])]
    if not rules:
        return None
    start, end = rules[0] - 1, rules[0] + 1
    while end < len(lines) and ("|" in lines[end] or _is_rule(lines[end])):
        end += 1
    if rules[-1] > end:
        second = next(at for at in rules if at > end)
        raise InputError(f"line {second} begins a second table; keep one in the file")
    while end < len(lines) and ("|" in lines[end] or not lines[end].strip()):
        end += 1  # An empty line does not end the rows.
    if end - start > MOST_LISTED + MOST_SPARE_LINES:
        raise LimitError("it has over a million rows; give fewer, as points on a range")
    header, *rows = (_row(at + 1, lines[at]) for at in range(start, end) if not _is_rule(lines[at]))
    outside = [*range(start), *range(end, len(lines))]
    prose = [at + 1 for at in outside if lines[at].strip() and not _is_rule(lines[at])]
    return Drawn(header, [row for row in rows if row.cells], prose)


def _underlines(line: str, above: str) -> bool:
    return _is_rule(line) and "|" in above and not _is_rule(above)


def _is_rule(line: str) -> bool:
    return len(line) < 10_000 and bool(_RULE.fullmatch(line))


def _row(number: int, line: str) -> Row:
    if not re.search(r"[*_`[\\]", line):
        return row_of(number, line.strip().removeprefix("|").split("|"))
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return row_of(number, [_plain(cell.strip().replace("\\|", "|")) for cell in cells])


def _plain(cell: str) -> str:
    if not cell.startswith("`") and not cell.isalnum():
        for markup in _MARKUP:
            cell = re.sub(markup, r"\1", cell)
    return cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == "`" else cell
