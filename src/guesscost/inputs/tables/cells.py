"""Numbers as spreadsheets write them: currency, units, grouped digits and decimal commas."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from guesscost.errors import InputError, quoted
from guesscost.inputs.numbers import MINUS

MOST_CHARACTERS = 700
_AMOUNT = re.compile(
    r"(?P<sign>[-+(]?) ?(?P<before>[A-Z]{0,2}[$¢-¥₠-₿]|[A-Z]{3}(?= )|) ?(?P<inner>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'_ ]*[0-9])?[.]?)(?P<exponent>[eE][-+]?[0-9]+)?"
    r" ?(?P<after>[$¢-¥₠-₿%]|[^\W\d_]{1,8}|)(?P<trailing>[-)]?)"
)
_STYLES = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{groups}])(?:\d{{2,3}}\2)*\d{{3}})(?:[{mark}](\d*))?", re.ASCII
    )
    for mark, groups in ((".", ",'_ "), (",", ".'_ "))
}
_NOTHING = re.compile(r"-*|\?|n/?a|nan|-?inf(inity)?|null|none|#[A-Z/0]+[!?]?", re.I)


class Cell(NamedTuple):
    """The plain spelling of a number under each decimal mark that it allows, and its unit."""

    spellings: dict[str, str]
    unit: str


def read_cell(text: str) -> Cell | None:
    """None if the text is no number.

    >>> read_cell("$1,234.50"), read_cell("1,234 s").spellings
    (Cell(spellings={'.': '1234.50'}, unit='$'), {'.': '1234', ',': '1.234'})
    """
    if text.isascii() and text.isdigit():
        return Cell({".": text, ",": text}, "")
    text = unicodedata.normalize("NFKC", text).replace(MINUS, "-").replace("\u2019", "'")
    match = _AMOUNT.fullmatch(text) if len(text) <= MOST_CHARACTERS else None
    if not match or (match["sign"] == "(") != (match["trailing"] == ")"):
        return None
    sign = "-" if match["sign"] == "-" or match["inner"] or match["trailing"] else ""
    spellings = {}
    for mark, style in _STYLES.items():
        if parts := style.fullmatch(match["digits"]):
            whole, part = re.sub(r"\D", "", parts[1]) or "0", f".{parts[3]}" if parts[3] else ""
            spellings[mark] = sign + whole + part + (match["exponent"] or "")
    return Cell(spellings, match["before"] + match["after"]) if spellings else None


def is_nothing(text: str) -> bool:
    """Whether a cell is empty, or holds a mark for a missing number."""
    return bool(_NOTHING.fullmatch(text))


class Column:
    """The cells of one column, each with its line. Equal texts are read once."""

    def __init__(self, texts: Sequence[str], lines: Sequence[int], place: str) -> None:
        self.texts, self._lines, self._place = texts, lines, place
        self.cells = {text: read_cell(text) for text in dict.fromkeys(texts)}

    def fault(self, text: str, cause: str, start: int = 0) -> InputError:
        """The error for the first cell that holds this text."""
        line = self._lines[self.texts.index(text, start)]
        what = quoted(text) if text else "the empty cell"
        return InputError(f"line {line}{self._place}: {what} {cause}")

    def marks(self) -> set[str]:
        """The decimal marks that the cells prove: none, or one."""
        proven: set[str] = set()
        for text, cell in self.cells.items():
            if cell and len(cell.spellings) == 1:
                proven.update(cell.spellings)
                if len(proven) > 1:
                    raise self.fault(text, "has another decimal mark than those above; use one")
        return proven

    def spellings(self, marks_of_file: set[str], separator: str) -> dict[str, str]:
        """The plain spelling of each text, by the evidence of this column, or else of the file."""
        marks, plain = self.marks() or marks_of_file, {}
        mark = next(iter(marks)) if len(marks) == 1 else ""
        for text, cell in self.cells.items():
            assert cell
            # Semicolons hint at a decimal comma and commas at a point, but neither proves it.
            usual = separator == "," or (separator != ";" and "," not in text)
            if not mark and not usual and cell.spellings["."] != cell.spellings[","]:
                either = " or ".join(cell.spellings.values())
                raise self.fault(text, f"may mean {either}; drop the grouping or add a 0 decimal")
            plain[text] = cell.spellings[mark or "."]
        return plain

    def holds_numbers(self) -> bool:
        """Whether these values are numbers. One word among numbers is more likely a slip."""
        if "" in self.cells:
            raise self.fault("", "gives no value; fill it in, or remove the row")
        words = [text for text, cell in self.cells.items() if not cell or cell.unit.isalpha()]
        if 2 * len(words) < len(self.cells):
            for word in words:
                if not re.fullmatch(r"\d+\.\d[-+.\w]*|[0-9a-f]{7,}", word):  # A version or a hash.
                    raise self.fault(word, "is no number, unlike the rest; correct or remove it")
        return not words

    def refuse_repeats(self, keys: Sequence[object]) -> None:
        first: dict[object, int] = {}
        for row, key in enumerate(keys):
            if first.setdefault(key, row) != row:
                cause = f"repeats line {self._lines[first[key]]}; list each value once"
                raise self.fault(self.texts[row], cause, row)
