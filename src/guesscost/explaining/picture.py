"""The tree over the axis of values, and beneath it what each outcome costs."""

import io
import warnings
from textwrap import fill

from guesscost.core.amounts import show
from guesscost.display.columns import drawable
from guesscost.errors import GuesscostError
from guesscost.explaining.chart import Chart
from guesscost.explaining.nodes import Box
from guesscost.explaining.summary_text import caveats, headline_line, show_mean
from guesscost.explaining.tree_text import box_label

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

# Width, dashes and markers tell the lines apart too, so nothing rests on colour.
PLAN, DEAREST, BISECTION = "#0072b2", "#b34700", "#555555"
MOST_LABELS, LONGEST_LABEL, LONGEST_TITLE = 400, 24, 400


def picture(chart: Chart, kind: str) -> bytes:
    # Labels are the user's text, never TeX; and the same plan gives the same bytes.
    settings = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "guesscost"}
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    file = io.BytesIO()
    with rc_context(settings), warnings.catch_warnings():  # type: ignore[arg-type, unused-ignore]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(chart).savefig(file, format=kind, dpi=150, metadata=undated)
    return file.getvalue()


def draw(chart: Chart) -> Figure:
    (headline, boxes), count = chart.diagram, chart.size
    levels = boxes[-1].level + 1
    height = min(max(0.42 * levels, 1.5), 8)
    figure = Figure(figsize=(7 if count <= 15 else 11, height + 3.6), layout="constrained")
    FigureCanvasAgg(figure)
    top, bottom = figure.subplots(2, sharex=True, height_ratios=[height, 2.4])
    title = [
        fill(drawable(headline_line(headline), LONGEST_TITLE), 70),
        *caveats(headline.standing),
    ]
    top.set_title("\n".join(title), fontsize=12)
    margin = 0.6 + count * (0.05 if chart.cut else 0.02)
    top.set(xlim=(-margin, count - 1 + margin), ylim=(levels + 0.5, 0.5))
    _draw_tree(top, boxes)
    _draw_costs(bottom, chart)
    _add_legend(bottom, wide=chart.bisection.costs.worst_cost < 10**6)
    _mark_values(bottom, chart)
    for axes in (top, bottom):
        axes.spines[["top", "right"]].set_visible(False)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # Labels are placed by measure, so the axes must stay put.
    _label_nodes(top, boxes)
    return figure


def _places(boxes: list[Box]) -> list[tuple[float, int]]:
    """A guess stands at its value, and a cut branch in the middle of its range."""
    return [
        ((box.lo + box.hi - 1) / 2 if box.at is None else float(box.at), box.level + 1)
        for box in boxes
    ]


def _draw_tree(axes: Axes, boxes: list[Box]) -> None:
    places = _places(boxes)
    edges, dearest_edges = [], []
    for place, box in zip(places, boxes, strict=True):
        for arrow in box.arrows:
            if isinstance(arrow.target, int) and arrow.dearest:
                dearest_edges.append([place, places[arrow.target]])
            elif isinstance(arrow.target, int):
                edges.append([place, places[arrow.target]])
        if box.at is None:
            ends, height = [box.lo - 0.3, box.hi - 0.7], box.level + 1
            axes.plot(ends, [height, height], "|:", color=BISECTION, linewidth=1)
    sparse = len(places) <= 200
    axes.add_collection(LineCollection(edges, colors=PLAN, linewidths=1 if sparse else 0.5))
    axes.add_collection(LineCollection(dearest_edges, colors=DEAREST, linewidths=3.5))
    axes.plot(*zip(*places, strict=True), "o", color=PLAN, markersize=3 if sparse else 1)
    axes.set_ylabel("turn")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.tick_params(bottom=False)


def _label_nodes(axes: Axes, boxes: list[Box]) -> None:
    """Label the most expensive path, then the widest ranges, wherever there is room left."""
    placed = list(zip(boxes, _places(boxes), strict=True))
    placed.sort(key=lambda pair: (not pair[0].dearest, pair[0].lo - pair[0].hi))
    taken: list[Bbox] = []
    frame = axes.get_window_extent().padded(12)
    for box, place in placed[:MOST_LABELS]:
        if len(boxes) > 200 and not box.dearest and 40 * (box.hi - box.lo) < boxes[0].hi:
            continue  # More labels would hide the shape.
        lines = box_label(box)
        colour, width = (BISECTION if box.at is None else PLAN), 0.6
        if box.dearest:
            colour, width = DEAREST, 1.6
        label = axes.text(
            *place,
            "\n".join(drawable(line, LONGEST_LABEL * len(lines)) for line in lines),
            ha="center",
            va="center",
            fontsize=10 if len(boxes) <= 40 and box.at is not None else 7,
            fontweight="bold" if box.dearest else "normal",
            bbox={"boxstyle": "round,pad=0.2", "fc": "white", "ec": colour, "lw": width},
        )
        extent = _extent(label)
        if extent.x0 < frame.x0 or extent.x1 > frame.x1:
            label.set_horizontalalignment("left" if extent.x0 < frame.x0 else "right")
            extent = _extent(label)
        if extent.count_overlaps(taken) or extent.x0 < frame.x0 or extent.x1 > frame.x1:
            label.remove()
        else:
            taken.append(extent)


def _extent(label: Text) -> Bbox:
    return label.get_window_extent().padded(0.4 * float(label.get_fontsize()))


def _draw_costs(axes: Axes, chart: Chart) -> None:
    threshold = chart.diagram.headline.threshold
    offset = 0.5 if threshold else 0.0  # A boundary lies between two values.
    for curve, name, colour, dashes, width, marker in (
        (chart.bisection, "bisection", BISECTION, "--", 1.0, "x"),
        (chart.plan, "plan", PLAN, "-", 1.6, "o"),
    ):
        label = f"{name}: at most {show(curve.costs.worst_cost)}"
        if curve.costs.mean_cost is not None:
            label += f", mean {show_mean(curve.costs.mean_cost)}"
        axes.plot(
            [outcome - offset for outcome in chart.outcomes],
            curve.totals,
            color=colour,
            linestyle=dashes,
            linewidth=width if len(chart.outcomes) <= 200 else width / 2.5,
            marker=marker if chart.size <= 40 else "",
            clip_on=False,
            label=drawable(label, 70),
        )
    guarantee = chart.plan.costs.worst_cost
    axes.axhline(float(guarantee), color=DEAREST, linestyle=":", label="the guarantee")
    axes.set_ylim(0, 1.08 * float(max(guarantee, chart.bisection.costs.worst_cost)) or 1)
    noun = "boundary" if threshold else "secret"
    axes.set_xlabel(f"{noun} ({len(chart.outcomes)} samples)" if chart.sampled else noun)
    axes.set_ylabel("total cost")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda cost, _: f"{cost:g}"))


def _add_legend(axes: Axes, wide: bool) -> None:
    path = Line2D([], [], color=DEAREST, linewidth=3.5, label="the most expensive path")
    axes.legend(
        handles=[path, *axes.get_lines()[::-1]],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=2 if wide else 1,
        frameon=False,
        fontsize=8,
    )


def _mark_values(axes: Axes, chart: Chart) -> None:
    """Ticks at round values, as many as fit side by side."""
    room = (55 if chart.size <= 15 else 95) // (min(chart.longest_value, LONGEST_LABEL) + 2)
    most = room if chart.size <= 30 else min(room, 10)
    ticks = next(ruler.ticks for ruler in chart.rulers if chart.size <= ruler.stride * most)
    longest = min(chart.longest_value + 1, LONGEST_LABEL)
    labels = [drawable(text, longest) for text in ticks.values()]
    axes.set_xticks([float(tick) for tick in ticks], labels, fontsize=9)
