"""The formats of a tree: which record each takes, which renderer, and how large it may be."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from guesscost.core.series import MOST_LISTED
from guesscost.display.exact_json import to_json
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.explaining.chart import chart_of
from guesscost.explaining.documents import summary_document
from guesscost.explaining.dot import dot_lines
from guesscost.explaining.nodes import Outline, most_nodes
from guesscost.explaining.summary import summary_of
from guesscost.explaining.tree_text import tree_lines
from guesscost.inputs.text_files import FilePath

MOST_NODES_OF_HUGE = 2**15  # Past a million values, each node is a solve of its own.


class Format(NamedTuple):
    most_nodes: int | None  # None for one that keeps what fits.
    render: Callable[[Outline], str | bytes]


def as_text(outline: Outline) -> str:
    return "\n".join(tree_lines(outline.diagram()))


def as_json(outline: Outline) -> str:
    return to_json(summary_document(summary_of(outline.solved)) | {"nodes": outline.nodes()})


def as_dot(outline: Outline) -> str:
    return "\n".join(dot_lines(outline.diagram()))


def as_picture(kind: str, outline: Outline) -> bytes:
    from guesscost.explaining.picture import picture  # Needs matplotlib, which is optional.

    return picture(chart_of(outline), kind)


def as_page(outline: Outline) -> str:
    from guesscost.explaining.page.contents import page_of
    from guesscost.explaining.page.document import document

    return document(page_of(outline))


FORMATS = {
    "html": Format(None, as_page),
    "json": Format(MOST_LISTED, as_json),
    "dot": Format(100_000, as_dot),
    "txt": Format(5000, as_text),
    "svg": Format(5000, partial(as_picture, "svg")),
    "png": Format(5000, partial(as_picture, "png")),
    "pdf": Format(5000, partial(as_picture, "pdf")),
}


def kind_of(path: FilePath) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    kind = {"gv": "dot", "htm": "html"}.get(suffix, suffix)
    if kind not in FORMATS:
        kinds = ", ".join(f".{each}" for each in FORMATS)
        raise InputError(f"{quoted(os.fspath(path))} names no format; end it in one of {kinds}")
    return kind


def require_room(count: int, depth: int | None, kind: str) -> None:
    most = FORMATS[kind].most_nodes
    if most is None:
        return
    if count > MOST_LISTED:
        most = min(most, MOST_NODES_OF_HUGE)
    if most_nodes(count, depth) > most:
        fits = (most + 1).bit_length() - 2
        raise LimitError(
            f"the tree may pass the limit of {most} nodes; use {option('depth', fits)} or less"
        )


def save(outline: Outline, path: FilePath) -> None:
    from guesscost.api.output_files import writing

    kind = kind_of(path)
    require_room(outline.solved.statement.values.count, outline.depth, kind)
    with writing(path) as file:  # Opened first, so that a bad path is refused before the work.
        content = FORMATS[kind].render(outline)
        file.write(content if isinstance(content, bytes) else content.encode() + b"\n")
