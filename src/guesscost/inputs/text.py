"""The text of a file, however it was saved."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from guesscost.errors import InputError, LimitError
from guesscost.inputs.notes import held

FilePath: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 2**27
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # The zip of .xlsx and .ods, and the old .xls.


def file_name(path: FilePath) -> str:
    """A path for a one-line message."""
    name = os.fspath(path)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


@contextmanager
def reading(path: object) -> Iterator[str]:
    """Gives a file's text, and puts its name before the block's errors and notes."""
    if not isinstance(path, str | os.PathLike):
        raise InputError("`costs` is the path of a table; give amounts as `cost` instead")
    try:
        with held(f"{file_name(path)}: "):
            yield _read_text(path)
    except InputError as error:
        raise type(error)(f"{file_name(path)}: {error}") from None


def _read_text(path: FilePath) -> str:
    """The text of a file, or of standard input for '-', with every line ending in a newline."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(MOST_BYTES + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{getattr(error, 'strerror', error)}; check the path") from None
    if len(data) > MOST_BYTES:
        raise LimitError(f"it is over {MOST_BYTES >> 20} MB; keep it to a million short rows")
    return decode(data)


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, and failing those the Windows code page of western Europe."""
    if data.startswith(_WORKBOOKS):
        raise InputError("it is a workbook, not text; use File > Save As > CSV and give that file")
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if encoding == "utf-8" and 8 * max(even, odd) > len(data[:4096]):
        encoding = "utf-16-be" if even > odd else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    text = text.replace("\ufeff", "").rstrip("\x1a")
    if "\r\r" in text:  # As Windows writes a line that already ended in \r\n.
        text = re.sub(r"\r+\n?", "\n", text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if faults := [text.index(mark) for mark in "\0\ufffd" if mark in text]:
        line = text.count("\n", 0, min(faults)) + 1
        raise InputError(f"line {line} is not readable text; save the file as CSV in UTF-8")
    return text
