"""A tree in Graphviz's language."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from guesscost.core.amounts import show
from guesscost.render.summary import headline, standing
from guesscost.render.text import node_label

if TYPE_CHECKING:
    from guesscost.api.trees import Tree

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})  # Labels may hold entities.


def tree_lines(tree: "Tree") -> Iterator[str]:
    plan, (dearest, outcome) = tree._plan, tree._dearest
    problem, money = plan._problem, plan._money
    yield "digraph plan {"
    yield f"  graph [{_label(headline(plan), *standing(plan))}, labelloc=t, ordering=out];"
    yield "  node [shape=box, style=rounded];"
    for index, branch in enumerate(tree._branches):
        label = _label(*node_label(tree, branch), f"paid {show(money(branch.paid))}")
        dashes = ", style=dashed" * (branch.at is None)
        yield f"  n{index} [{label}{dashes}{_bold(index in dearest)}];"
        if branch.at is None:
            continue
        endings = tree._endings(branch)
        for side in problem._statement.problem.sides(branch.at, branch.lo, branch.hi):
            if side in branch.children:
                target, bold = f"n{branch.children[side]}", _bold(branch.children[side] in dearest)
            else:
                ending, total = endings[side]
                if side == "hit" and total == branch.paid:
                    continue
                target, bold = f"end{ending}", _bold(ending == outcome)
                label = _label(problem._statement.describe(ending), f"paid {show(money(total))}")
                yield f"  {target} [{label}, shape=plaintext];"
            yield f"  n{index} -> {target} [{_label(problem._statement.word(side))}{bold}];"
    yield "}"


def _label(*lines: str) -> str:
    return 'label="' + "\\n".join(line.translate(_ESCAPES) for line in lines) + '"'


def _bold(on_dearest_path: bool) -> str:
    return ", penwidth=3" if on_dearest_path else ""
