"""The text of a file, however it was saved."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, TypeAlias

from guesscost.errors import InputError, LimitError
from guesscost.notes import held

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

FilePath: TypeAlias = str | os.PathLike[str]

USUAL_BYTES, MOST_BYTES = 2**20, 2**27
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # The zip of .xlsx and .ods, and the old .xls.


def file_name(path: FilePath) -> str:
    """A path for a one-line message."""
    name = os.fspath(path)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


@contextmanager
def reading(path: object, encodings: list[str] | None = ENCODINGS) -> Iterator[str]:
    """Gives a file's text, and puts its name before the block's errors and notes.

    None allows any encoding, such as one that a source file declares.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError("`costs` is the path of a table; give amounts as `cost` instead")
    try:
        with held(f"{file_name(path)}: "):
            yield decode(_read(path), encodings)
    except InputError as error:
        raise type(error)(f"{file_name(path)}: {error}") from None


def _read(path: FilePath) -> bytes:
    """A file, or standard input for '-'."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            # A read sets aside all the memory that it may need, which Windows counts as used.
            if len(data := file.read(USUAL_BYTES)) == USUAL_BYTES:
                data += file.read(MOST_BYTES)
    except (OSError, ValueError) as error:
        raise InputError(f"{getattr(error, 'strerror', error)}; check the path") from None
    if len(data) > MOST_BYTES:
        raise LimitError(f"it is over {MOST_BYTES >> 20} MB; keep it to a million short rows")
    return data


def decode(data: bytes, encodings: list[str] | None = ENCODINGS) -> str:
    """Every line of the text ends in a plain newline."""
    from charset_normalizer import from_bytes

    if data.startswith(_WORKBOOKS):
        raise InputError("it is a workbook, not text; use File > Save As > CSV and give that file")
    # The library expects prose, and takes digits and symbols for noise. So it must not give up on
    # them, and must not have the last word: it would read a short UTF-8 table with € as cp1252.
    fits = from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    text = str(min(fits, key=_rank, default="")).replace("\ufeff", "").rstrip("\x1a")
    if not fits or (b"\n" in data and "\n" not in text):  # Almost any bytes fit UTF-16.
        raise InputError("it is not readable text; save the file in UTF-8")
    if "\r\r" in text:  # As Windows writes a line that already ended in \r\n.
        text = re.sub(r"\r+\n?", "\n", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if faults := [text.index(mark) for mark in "\0\ufffd" if mark in text]:
        line = text.count("\n", 0, min(faults)) + 1
        raise InputError(f"line {line} is not readable text; save the file in UTF-8")
    return text


def _rank(fit: "CharsetMatch") -> tuple[bool, ...]:
    return "\0" in str(fit), fit.encoding != "utf_8", fit.encoding != "cp1252"
