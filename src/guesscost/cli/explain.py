from typing import Any

import click

from guesscost.cli.problem_options import make_plan, make_statement, problem_options
from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import say, strong, working
from guesscost.display.exact_json import to_json
from guesscost.errors import LimitError
from guesscost.explaining.documents import summary_document
from guesscost.explaining.explanation import MOST_IN_TABLE, explanation_of, range_table, reasons_for
from guesscost.explaining.explanation_text import reasons_lines, table_lines
from guesscost.explaining.summary import summary_of


@click.command(cls=RangeCommand)
@click.option("--all", "every", is_flag=True, help="List every first guess and every step.")
@click.option("--table", is_flag=True, help="Print the cost of every range instead.")
@problem_options
def explain(every: bool, table: bool, as_json: bool, **options: Any) -> None:
    """Why: each first guess, the most expensive path, and bisection's.

    \b
    Examples:
      guesscost explain 3
      guesscost explain 100 --all
      guesscost explain 10 --table
    """
    with working():
        statement = make_statement(options)
        if table and statement.values.count > MOST_IN_TABLE:
            raise LimitError(f"--table is limited to {MOST_IN_TABLE} values; use a smaller range")
        solved = make_plan(options, statement)
        if as_json:
            document = summary_document(summary_of(solved))
            document |= explanation_of(solved, every)._asdict()
            if table:
                document["table"] = range_table(solved).costs
            lines = [to_json(document)]
        elif table:
            lines = table_lines(range_table(solved), strong)
        else:
            lines = reasons_lines(reasons_for(solved, every), every, strong)
    say(*lines)
