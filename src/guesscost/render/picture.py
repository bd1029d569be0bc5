"""The tree over the axis of values, and beneath it what each outcome costs."""

import warnings
from textwrap import fill
from typing import TYPE_CHECKING, BinaryIO

from guesscost.api.plan import Plan
from guesscost.core import progress
from guesscost.core.amounts import show
from guesscost.core.pricing import outcome_costs
from guesscost.errors import GuesscostError
from guesscost.render.summary import caveats, headline, show_mean
from guesscost.render.text import node_label

try:
    from matplotlib import rc_context
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.collections import LineCollection
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.text import Text
    from matplotlib.ticker import FuncFormatter, MaxNLocator
    from matplotlib.transforms import Bbox
except ImportError:
    raise GuesscostError(
        "pictures need matplotlib; run: pip install matplotlib (or write .dot or .txt)"
    ) from None

if TYPE_CHECKING:
    from guesscost.api.trees import Tree

# Width, dashes and markers tell the lines apart too, so nothing rests on colour.
PLAN, DEAREST, BISECTION = "#0072b2", "#b34700", "#555555"
MOST_PLOTTED, SAMPLES = 20_000, 100
MOST_LABELS, LONGEST_LABEL = 400, 24


def write_picture(tree: "Tree", file: BinaryIO, kind: str) -> None:
    # Labels are the user's text, never TeX; and the same plan gives the same bytes.
    settings = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "guesscost"}
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type, unused-ignore]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(tree).savefig(file, format=kind, dpi=150, metadata=undated)


def draw(tree: "Tree") -> Figure:
    plan, count = tree._plan, tree._plan._values.count
    levels = tree._branches[-1].level + 1
    height = min(max(0.42 * levels, 1.5), 8)
    figure = Figure(figsize=(7 if count <= 15 else 11, height + 3.6), layout="constrained")
    FigureCanvasAgg(figure)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[height, 2.4])
    top.set_title("\n".join([fill(headline(plan), 70), *caveats(plan)]), fontsize=12)
    margin = 0.6 + count * (0.02 if tree._depth is None else 0.05)
    top.set(xlim=(-margin, count - 1 + margin), ylim=(levels + 0.5, 0.5))
    _draw_tree(top, tree)
    _draw_costs(bottom, plan)
    _add_legend(bottom, wide=plan.bisect.worst_cost < 10**6)
    _mark_values(bottom, plan)
    for axes in (top, bottom):
        axes.spines[["top", "right"]].set_visible(False)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Labels are placed by measure, so the axes must stay put.
    _label_nodes(top, tree)
    return figure


def _places(tree: "Tree") -> list[tuple[float, int]]:
    return [
        ((lo + hi - 1) / 2 if at is None else float(at), level + 1)
        for lo, hi, at, _, level, _ in tree._branches
    ]


def _draw_tree(axes: Axes, tree: "Tree") -> None:
    places, dearest = _places(tree), tree._dearest[0]
    edges: dict[bool, list[list[tuple[float, int]]]] = {False: [], True: []}
    for place, branch in zip(places, tree._branches, strict=True):
        for child in branch.children.values():
            edges[child in dearest].append([place, places[child]])
        if branch.at is None:
            ends = [branch.lo - 0.3, branch.hi - 0.7]
            axes.plot(ends, [place[1]] * 2, "|:", color=BISECTION, linewidth=1)
    sparse = len(places) <= 200
    axes.add_collection(LineCollection(edges[False], colors=PLAN, linewidths=1 if sparse else 0.5))
    axes.add_collection(LineCollection(edges[True], colors=DEAREST, linewidths=3.5))
    axes.plot(*zip(*places, strict=True), "o", color=PLAN, markersize=3 if sparse else 1)
    axes.set_ylabel("turn")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.tick_params(bottom=False)


def _label_nodes(axes: Axes, tree: "Tree") -> None:
    """Label the dearest path, then the widest ranges, wherever there is room left."""
    branches, places, dearest = tree._branches, _places(tree), tree._dearest[0]
    order = sorted(
        range(len(branches)), key=lambda i: (i not in dearest, branches[i].lo - branches[i].hi)
    )
    taken: list[Bbox] = []
    frame = axes.get_window_extent().padded(12)
    for index in order[:MOST_LABELS]:
        branch, marked = branches[index], index in dearest
        if len(branches) > 200 and not marked and 40 * (branch.hi - branch.lo) < branches[0].hi:
            continue  # More labels would hide the shape.
        lines = node_label(tree, branch)
        colour = DEAREST if marked else BISECTION if branch.at is None else PLAN
        label = axes.text(
            *places[index],
            "\n".join(_shortened(line, LONGEST_LABEL * len(lines)) for line in lines),
            ha="center",
            va="center",
            fontsize=10 if len(branches) <= 40 and branch.at is not None else 7,
            fontweight="bold" if marked else "normal",
            bbox={"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour, "lw": 0.6 + marked},
        )
        box = _box(label)
        if box.x0 < frame.x0 or box.x1 > frame.x1:
            label.set_horizontalalignment("left" if box.x0 < frame.x0 else "right")
            box = _box(label)
        if box.count_overlaps(taken) or box.x0 < frame.x0 or box.x1 > frame.x1:
            label.remove()
        else:
            taken.append(box)


def _box(label: Text) -> Bbox:
    return label.get_window_extent().padded(0.4 * float(label.get_fontsize()))


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def _draw_costs(axes: Axes, plan: Plan) -> None:
    problem, count = plan._problem, plan._values.count
    last = count + problem._statement.problem.threshold - 1
    sampled = count > MOST_PLOTTED
    outcomes = [last * i // SAMPLES for i in range(SAMPLES + 1)] if sampled else range(last + 1)
    for each, name, colour, dashes, marker in (
        (plan.bisect, "bisection", BISECTION, "--", "x"),
        (plan, "plan", PLAN, "-", "o"),
    ):
        costs = []
        with progress.task("Pricing the outcomes") as report:
            for outcome in outcomes if sampled else ():
                report(outcome / last)
                costs.append(each._played(outcome)._now.paid)
        costs = costs or outcome_costs(problem._statement.problem, each._strategy, 0, count)
        mean = "" if each.mean_cost is None else f", mean {show_mean(each.mean_cost)}"
        axes.plot(
            [outcome - problem._statement.problem.threshold / 2 for outcome in outcomes],
            [float(plan._money(cost)) for cost in costs],
            color=colour,
            linestyle=dashes,
            linewidth=(1.6 if each is plan else 1) / (1 if len(outcomes) <= 200 else 2.5),
            marker=marker if count <= 40 else "",
            clip_on=False,
            label=_shortened(f"{name}: at most {show(each.worst_cost)}{mean}", 70),
        )
    axes.axhline(float(plan.worst_cost), color=DEAREST, linestyle=":", label="the guarantee")
    axes.set_ylim(0, 1.08 * float(max(plan.worst_cost, plan.bisect.worst_cost)) or 1)
    noun = "boundary" if problem._statement.problem.threshold else "secret"
    axes.set_xlabel(noun + f" ({SAMPLES + 1} samples)" * sampled)
    axes.set_ylabel("total cost")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda cost, _: f"{cost:g}"))


def _add_legend(axes: Axes, wide: bool) -> None:
    path = Line2D([], [], color=DEAREST, linewidth=3.5, label="the dearest path")
    axes.legend(
        handles=[path, *axes.get_lines()[::-1]],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=2 if wide else 1,
        frameon=False,
        fontsize=8,
    )


def _mark_values(axes: Axes, plan: Plan) -> None:
    """Ticks at round values, as many as fit side by side."""
    values = plan._values
    longest = max(len(values.text((values.count - 1) * i // SAMPLES)) for i in range(SAMPLES + 1))
    room = (55 if values.count <= 15 else 95) // (min(longest, LONGEST_LABEL) + 2)
    most = room if values.count <= 30 else min(room, 10)
    strides = (digit * 10**power for power in range(102) for digit in (1, 2, 5))
    stride = next(stride for stride in strides if values.count <= stride * most)
    slope, start = values.x.line or (1, 0)
    ticks = range(-start // slope % stride, values.count, stride)
    labels = [_shortened(values.text(tick), min(longest + 1, LONGEST_LABEL)) for tick in ticks]
    axes.set_xticks([float(tick) for tick in ticks], labels, fontsize=9)
