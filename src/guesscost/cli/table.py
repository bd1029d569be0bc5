import sys
from contextlib import nullcontext

import click

from guesscost.cli.range_command import RangeCommand
from guesscost.cli.terminal import say, working
from guesscost.inputs.numbers.parsing import whole_count
from guesscost.solvers.rising.prefix import blocks


@click.command(cls=RangeCommand)
@click.argument("n")
@click.option("--sum", "summed", is_flag=True, help="Print only the sum of the costs.")
def table(n: str, summed: bool) -> None:
    """The plain game's answer for each n up to N, as CSV.

    \b
    Examples:
      guesscost table 100
      guesscost table 200000 --sum
    """
    runs = blocks(whole_count(n.strip()))
    if summed:
        with working():
            total = sum(subtotal for _, subtotal in runs)
        say(str(total))
        return
    # Rows on a terminal are their own progress.
    with nullcontext() if sys.stdout.isatty() else working():
        sys.stdout.write("n,cost\n")
        first = 1
        for costs, _ in runs:
            cells = [0] * (2 * len(costs))
            cells[::2], cells[1::2] = range(first, first + len(costs)), costs.tolist()
            sys.stdout.write("%d,%d\n" * len(costs) % tuple(cells))
            first += len(costs)
        sys.stdout.flush()
