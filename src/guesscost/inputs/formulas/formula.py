"""Parse a cost formula into a tree. Nothing in a formula is ever run as Python."""

import re
from typing import NamedTuple

from guesscost.core.amounts import Exact, counted
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.inputs.numbers.parsing import MINUS, read_number
from guesscost.notes import note

MOST_CHARACTERS = 1000
MOST_NESTING = 50
MOST_TERMS = 300  # Keeps a chain like x+x+... within Python's recursion limit when evaluated.

# The least and most arguments of each function.
FUNCTIONS = {
    **dict.fromkeys(("abs", "ceil", "exp", "floor", "ln", "log2", "log10", "sqrt"), (1, 1)),
    **dict.fromkeys(("min", "max"), (2, MOST_TERMS)),
    "log": (1, 2),
    "if": (3, 3),
}
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

# How tightly each operator binds, as in Python.
_CHOICE, _NOT, _COMPARE, _SIGN = 1, 4, 5, 8
_BINDING = {
    **dict.fromkeys(("if", "?"), _CHOICE),
    "or": 2,
    "and": 3,
    **dict.fromkeys(COMPARISONS, _COMPARE),
    **dict.fromkeys(("+", "-"), 6),
    **dict.fromkeys(("*", "/", "//", "%"), 7),
    "^": 9,
}
_TOKEN = re.compile(
    r"(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z_]\w*|\*\*|//|[<>=!]=|\S", re.I | re.ASCII
)
_SPELLINGS = {"**": "^", "=": "==", MINUS: "-", "\N{MULTIPLICATION SIGN}": "*"}


class Term(NamedTuple):
    """An operation on its parts, or the leaf 'x' or 'number'."""

    operation: str
    column: int
    parts: tuple["Term", ...] = ()
    number: Exact = 0


def parse_formula(text: str) -> Term:
    """Return the tree of a formula in x. A fault is refused with its column."""
    if len(text) > MOST_CHARACTERS:
        raise LimitError(
            f"the formula passes the limit at column {MOST_CHARACTERS}; "
            f"use a table as {option('costs')}"
        )
    _notice_mistakes(text)
    parser = _Parser(text)
    term = parser.expression(0)
    if parser.token:
        raise parser.fault("an operator, such as * for a product")
    return term


def _notice_mistakes(text: str) -> None:
    """Refuse or remark on a percentage, and digits grouped by commas.

    Both may well parse as something else.
    """
    if mistake := re.search(r"(?<![\w.])([\d.]+)%(?=\s*([-+*/),]|$))", text):
        raise InputError(
            f"% at column {mistake.end()} is a remainder; for a percentage write {mistake[1]}/100"
        )
    for mistake in re.finditer(r"(?<![\w.])[1-9]\d{0,2}(,\d{3})+(?!\d)", text):
        found = (
            f"the comma in {quoted(mistake[0])} at column {mistake.start() + 1} parts two numbers"
        )
        advice = f"{found}; for one number, leave it out"
        if ",0" in mistake[0]:
            raise InputError(advice)
        note(advice)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [
            (_SPELLINGS.get(match[0], match[0].lower()), match.start() + 1)
            for match in _TOKEN.finditer(text)
            if not match[0].isspace()
        ]
        self._tokens = [("", len(text) + 1), *reversed(self._tokens)]
        self._nesting = self._terms = 0

    @property
    def token(self) -> str:
        return self._tokens[-1][0]

    @property
    def column(self) -> int:
        return self._tokens[-1][1]

    def fault(self, expected: str) -> InputError:
        found = quoted(self.token) if self.token else "the end"
        return InputError(f"found {found} at column {self.column}; expected {expected}")

    def _take(self, token: str) -> bool:
        if self.token == token:
            self._tokens.pop()
            return True
        return False

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self.fault(repr(token))

    def expression(self, binding: int) -> Term:
        """Parse the longest expression whose operators bind tighter than `binding`."""
        self._nesting += 1
        self._terms += 1
        if self._nesting > MOST_NESTING or self._terms > MOST_TERMS:
            fault = "deep" if self._nesting > MOST_NESTING else "long"
            raise LimitError(f"the formula is too {fault} at column {self.column}; simplify it")
        left = self._operand()
        compared: Term | None = None
        while (power := _BINDING.get(self.token, 0)) > binding:
            operation, column = self._tokens.pop()
            if power == _CHOICE:
                middle = self.expression(0)
                self._expect("else" if operation == "if" else ":")
                condition, chosen = (middle, left) if operation == "if" else (left, middle)
                left = Term("if", column, (condition, chosen, self.expression(0)))
                continue
            right = self.expression(_SIGN if operation == "^" else power)
            if power == _COMPARE and compared:  # 1 < x < 5 means both comparisons.
                left = Term("and", column, (left, Term(operation, column, (compared, right))))
            else:
                left = Term(operation, column, (left, right))
            compared = right if power == _COMPARE else None
        self._nesting -= 1
        return left

    def _operand(self) -> Term:
        token, column = self.token, self.column
        zero = Term("number", column)
        if self._take("x"):
            return Term("x", column)
        if self._take("("):
            inner = self.expression(0)
            self._expect(")")
            return inner
        if self._take("-") or self._take("+"):
            return Term(token, column, (zero, self.expression(_SIGN)))
        if self._take("not"):
            return Term("==", column, (zero, self.expression(_NOT)))
        if token in FUNCTIONS:
            return self._call()
        if re.match(r"\.?[0-9]", token):
            self._tokens.pop()
            return Term("number", column, number=read_number(token))
        if token.isidentifier():
            raise self.fault(f"x or one of {', '.join(sorted(FUNCTIONS))}")
        raise self.fault("a number, x or '('")

    def _call(self) -> Term:
        name, column = self._tokens.pop()
        self._expect("(")
        parts = [self.expression(0)]
        while self._take(","):
            parts.append(self.expression(0))
        self._expect(")")
        least, most = FUNCTIONS[name]
        if not least <= len(parts) <= most:
            needed = f"at least {least}" if len(parts) < least else f"at most {most}"
            given = counted(len(parts), "argument")
            raise InputError(f"{name} at column {column} has {given}; give {needed}")
        return Term(name, column, tuple(parts))
