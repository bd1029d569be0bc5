"""The options that describe a problem, shared by the commands."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from guesscost.core.problem import Side
from guesscost.errors import InputError, quoted
from guesscost.inputs.statement import Statement
from guesscost.inputs.terms import COST_NAMES, GAME_ANSWERS, Source, state, threshold_answers
from guesscost.inputs.values.kinds import Values
from guesscost.inputs.values.ranges import ValuesLike, part_of_list
from guesscost.notes import held
from guesscost.solvers.planning import METHODS, OBJECTIVES, Solved, plan_for

Function = TypeVar("Function", bound=Callable[..., Any])

_GAME_ONLY = ("low_cost", "high_cost", "hit_cost")
_THRESHOLD_ONLY = ("pass_cost", "fail_cost", "passing")
_OPTIONS: dict[str, tuple[str | list[str], str]] = {
    "--step": ("S", "The step between values: 8, 0.01, 256M, or x2 to double."),
    "--values": ("A,B,...", "Numbers, versions, or labels in order. LO..HI picks a stretch."),
    "--values-from": (
        "FILE",
        "The same from a list or table, as pip, npm or git tag prints; - is standard input.",
    ),
    "--labels/--numbers": ("", "Take the values as text in the order given, or as numbers."),
    "--cost": ("F", "A formula in x, such as '5 + 0.01*x^2'. Default: x, or 1 for labels."),
    "--low-cost": ("F", "The cost of a guess that is too low."),
    "--high-cost": ("F", "The cost of a guess that is too high."),
    "--hit-cost": ("F", "The cost of the right guess. Default: 0."),
    "--threshold": ("", "Search for where passing ends; every probe is paid."),
    "--pass-cost": ("F", "The cost of a probe that passes."),
    "--fail-cost": ("F", "The cost of a probe that fails."),
    "--passing": (["low", "high"], "Which end passes. Default: low."),
    "--costs": ("FILE", "A table of costs: CSV, Markdown or JSON. With a range, measured points."),
    "--value-column": ("C", "The table's column of values, by heading or position."),
    "--cost-column": ("C", "The table's column of costs."),
    "--objective": (list(OBJECTIVES), "Default: worst for the game, mean for a threshold."),
    "--prior": (["uniform", "log"], "How likely each outcome is. Default: uniform."),
    "--budget": ("B", "Keep the worst case within B, and lower the mean."),
    "--method": (list(METHODS), "textbook is the plain memoised recursion."),
}


def problem_options(function: Function, leave_out: str = "") -> Function:
    """Adds the range, the problem's options and --json. Pass all but `as_json` to `make_plan`."""
    function = some_options(function, *(name for name in _OPTIONS if name != leave_out))
    return click.argument("span", metavar="[N | LO..HI]", required=False)(function)


def some_options(function: Function, *names: str) -> Function:
    """Adds these of the problem's options, and --json."""
    help_json = "Print one JSON document, and nothing else, on standard output."
    function = click.option("--json", "as_json", is_flag=True, help=help_json)(function)
    for name in reversed(names):
        form, text = _OPTIONS[name]
        if isinstance(form, list):
            option = click.option(name, type=click.Choice(form), help=text)
        elif form:
            option = click.option(name, metavar=form, help=text)
        else:
            option = click.option(name, is_flag=True, default=None, help=text)
        function = option(function)
    return function


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")] if text.strip() else []


@held()
def make_statement(options: dict[str, Any]) -> Statement:
    return state(*problem_parts(options))


def problem_parts(options: dict[str, Any]) -> tuple[dict[str, Side], Source, dict[str, Any], Any]:
    """The answers, the source of the values, the costs and the prior."""
    given = {name: value for name, value in options.items() if value is not None}
    values = _values(given)
    threshold = given.keys() & {"threshold", *_THRESHOLD_ONLY}
    if "values_from" in given and "costs" not in given:
        given.pop("value_column", None)
    if "costs" in given:
        from guesscost.inputs.tables.cost_table import read_cost_table
        from guesscost.inputs.tables.roles import Picks

        picks = Picks(given.get("value_column"), given.get("cost_column"))
        given["costs"] = read_cost_table(given["costs"], picks, given.get("labels"))
        threshold |= given["costs"].columns.keys() & set(_THRESHOLD_ONLY)
    for name in _GAME_ONLY:
        if threshold and name in given:
            raise InputError(
                f"--{name.replace('_', '-')} is for the game, and this is a threshold search; "
                "use --pass-cost and --fail-cost"
            )
    source = Source(
        values,
        *map(given.get, ("step", "labels", "costs", "value_column", "cost_column")),
    )
    answers = threshold_answers(given.get("passing", "low")) if threshold else GAME_ANSWERS
    costs = {name: given.get(name) for name in ("cost", *COST_NAMES.values())}
    return answers, source, costs, given.get("prior")


def _values(given: dict[str, Any]) -> ValuesLike | None:
    """Return the range, or the list, or that stretch of the list."""
    span: str = given.get("span", "").strip()
    lists, labels = given.keys() & {"values", "values_from"}, given.get("labels")
    if not lists:
        return span if "span" in given else None
    if len(lists) > 1:
        raise InputError("the values are given twice; use one of --values and --values-from")
    if span and ".." not in span:
        raise InputError(f"{quoted(span)} is no stretch of a list; write LO..HI, or leave it out")
    values: list[str] | Values = split_list(given.get("values", ""))
    if "values_from" in given:
        from guesscost.inputs.tables.value_list import read_values

        column = None if "costs" in given else given.get("value_column")
        an_end = span.strip(".").partition("..")[0]
        values = read_values(given["values_from"], column, labels, sample=an_end)
    return part_of_list(values, span, labels) if span else values


def make_plan(options: dict[str, Any], statement: Statement | None = None) -> Solved:
    statement = statement or make_statement(options)
    return plan_for(statement, options["objective"], options["budget"], options["method"] or "auto")
