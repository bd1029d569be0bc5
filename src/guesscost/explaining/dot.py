"""A tree in Graphviz's language."""

from collections.abc import Iterator

from guesscost.core.amounts import show
from guesscost.display.columns import drawable
from guesscost.explaining.nodes import Diagram, Ending
from guesscost.explaining.summary_text import headline_line, standing_lines
from guesscost.explaining.tree_text import box_label

LONGEST_LINE = 1000  # Graphviz refuses a string of over 16 KB.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})  # Labels may hold entities.


def dot_lines(diagram: Diagram) -> Iterator[str]:
    title = _label(headline_line(diagram.headline), *standing_lines(diagram.headline.standing))
    yield "digraph plan {"
    yield f"  graph [{title}, labelloc=t, ordering=out];"
    yield "  node [shape=box, style=rounded];"
    for index, box in enumerate(diagram.boxes):
        label = _label(*box_label(box), f"paid {show(box.paid)}")
        dashes = ", style=dashed" if box.at is None else ""
        yield f"  n{index} [{label}{dashes}{_bold(box.dearest)}];"
        for arrow in box.arrows:
            if isinstance(arrow.target, Ending):
                target = f"end{arrow.target.outcome}"
                label = _label(arrow.target.words, f"paid {show(arrow.target.paid)}")
                yield f"  {target} [{label}, shape=plaintext];"
            else:
                target = f"n{arrow.target}"
            yield f"  n{index} -> {target} [{_label(arrow.answer)}{_bold(arrow.dearest)}];"
    yield "}"


def _label(*lines: str) -> str:
    return (
        'label="'
        + "\\n".join(drawable(line, LONGEST_LINE).translate(_ESCAPES) for line in lines)
        + '"'
    )


def _bold(on_dearest_path: bool) -> str:
    return ", penwidth=3" if on_dearest_path else ""
