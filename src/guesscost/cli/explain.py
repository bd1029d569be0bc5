from typing import Any

import click

from guesscost.api.plan import Plan
from guesscost.cli.options import RangeCommand, make_plan, make_problem, problem_options
from guesscost.cli.terminal import say, strong, working
from guesscost.core.amounts import Amount, counted, show
from guesscost.errors import LimitError
from guesscost.render.documents import summary, to_json
from guesscost.render.summary import comparison, headline, show_mean
from guesscost.render.text import columns, path_lines
from guesscost.reports import explanation

MOST_SHOWN = 40
MOST_STEPS = 20
MOST_IN_TABLE = 100


@click.command(cls=RangeCommand)
@click.option("--all", "every", is_flag=True, help="List every first guess and every step.")
@click.option("--table", is_flag=True, help="Print the cost of every range instead.")
@problem_options
def explain(every: bool, table: bool, as_json: bool, **options: Any) -> None:
    """Why: each first guess, the dearest path, and bisection's.

    \b
    Examples:
      guesscost explain 3
      guesscost explain 100 --all
      guesscost explain 10 --table
    """
    with working():
        problem = make_problem(options)
        if table and problem._statement.values.count > MOST_IN_TABLE:
            raise LimitError(f"--table is limited to {MOST_IN_TABLE} values; use a smaller range")
        plan = make_plan(options, problem)
        if as_json:
            document = summary(plan) | explanation.explain(plan, every=every)._asdict()
            lines = [to_json(document | ({"table": _range_costs(plan)} if table else {}))]
        elif table:
            lines = _table_lines(plan)
        else:
            lines = [strong(headline(plan)), "", *_option_lines(plan, every), ""]
            lines += [*_paths(plan, 0 if every else MOST_STEPS), "", *comparison(plan)]
    say(*lines)


def _option_lines(plan: Plan, every: bool) -> list[str]:
    problem, values = plan._problem, plan._values
    if every or values.count <= MOST_SHOWN:
        options = explanation.explain(plan, every=True).options
        lines = ["Each first guess, with the plan's play after it:"]
    else:
        options = explanation.options_for(plan, explanation.telling_guesses(plan))
        lines = [f"A selection of {len(options)} of the {values.count} first guesses:"]
    first = values.text(plan._strategy.guess(0, values.count))
    one_price = problem._statement.problem.prices.lower.same_as(
        problem._statement.problem.prices.higher
    )
    answers = [problem._statement.word("lower"), problem._statement.word("higher")] * (
        not one_price
    )
    answers += ["hit"] * bool(problem._statement.problem.prices.hit.most)
    by_mean = options[0].mean_cost is not None
    prices = ["price"] * one_price + [f"{answer} price" for answer in answers]
    rows = [["guess", *prices, "below", "above", "worst case", *["mean"] * by_mean, ""]]
    for option in options:
        index = values.index(option.guess)
        prices = [show(plan._money(problem._statement.problem.prices.lower[index]))] * one_price
        prices += [show(option.prices[each]) if each in option.prices else "-" for each in answers]
        costs = [show(cost) for cost in (option.lower_cost, option.higher_cost, option.worst_cost)]
        costs += [show_mean(option.mean_cost)] * by_mean
        marks = ["best" if values.text(index) == first else "as good"] * option.best
        marks += ["bisection"] * (index == (values.count - 1) // 2)
        rows.append([values.text(index), *prices, *costs, ", ".join(marks)])
    heading, *body = columns(rows, ">" * (len(rows[0]) - 1) + "<")
    body = [strong(line) if each.best else line for line, each in zip(body, options, strict=True)]
    rule = "the dearest sum of price and side" if answers else "the price plus the dearer side"
    legend = "Below and above are the most that each side of the guess goes on to cost."
    return [*lines, "", heading, *body, "", legend, f"The worst case is {rule}."]


def _paths(plan: Plan, most: int) -> list[str]:
    ours, theirs = plan._played(), plan.bisect._played()
    ending = plan._problem._statement.describe(ours._now.lo)
    lines = [f"The plan's dearest path, where {ending}:", "", *path_lines(ours, most=most), ""]
    if theirs._now.paid <= ours._now.paid:
        return [*lines, f"Bisection never pays more than {show(theirs.spent)}."]
    over = next(step for step, move in enumerate(theirs._moves[1:]) if move.paid > ours._now.paid)
    outcome = theirs._now.lo
    same = plan._played(outcome)
    return [
        *lines,
        f"Bisection loses where {plan._problem._statement.describe(outcome)}:",
        "",
        *path_lines(theirs, {over: f"past {show(ours.spent)}"}, most),
        "",
        f"There it pays {show(theirs.spent)} in {counted(len(theirs.steps), 'guess')}; "
        f"the plan pays {show(same.spent)} in {len(same.steps)}.",
    ]


def _range_costs(plan: Plan) -> list[list[Amount | None]]:
    indexes = range(plan._values.count)
    return [
        [plan._money(plan._worst(low, high + 1)) if low <= high else None for high in indexes]
        for low in indexes
    ]


def _table_lines(plan: Plan) -> list[str]:
    names = [plan._values.text(index) for index in range(plan._values.count)]
    rows = [["", *names]] + [
        [name, *("" if cost is None else show(cost) for cost in costs)]
        for name, costs in zip(names, _range_costs(plan), strict=True)
    ]
    heading, *body = columns(rows, ">" * len(rows))
    what = "least" if plan.objective == "worst" else "plan's"
    title = f"The {what} worst case of each range, from the row's value to the column's:"
    return [title, "", strong(heading), *body]
