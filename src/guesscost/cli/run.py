from typing import Any

import click

from guesscost.api.narrated import NarratedSearch
from guesscost.cli.board import Board
from guesscost.cli.options import problem_options, problem_parts
from guesscost.cli.run_options import RunCommand, command_from, options_from, run_options
from guesscost.cli.searching import carry_out
from guesscost.cli.terminal import working
from guesscost.inputs.notes import held


@click.command(cls=RunCommand)
@run_options
@problem_options
@click.pass_context
def run(context: click.Context, /, **flags: Any) -> None:
    """Carry out a threshold search for real.

    {} in an argument and GUESSCOST_VALUE carry the value. Exit 0 passes and 125 skips. Other
    codes below 126 fail, as does a crash. With no command, you are asked for each verdict.

    LO.. is a range with no upper end. --cost auto learns the prices from the clock, and is the
    default there.

    \b
    Examples:
      guesscost run 1.. -- ./try.sh {}
      guesscost run 1..4096 --cost auto --below 200ms -- ./latency.sh {}
      guesscost run 1..1000 --flaky --jobs 4 -- ./try.sh {}
      guesscost run --costs builds.csv --timeout 2h -- ./test.sh {}
      guesscost run 0.80..0.98 --step 0.01 --cost 1 --journal trials.jsonl
    """
    command, board = command_from(context.args, flags), Board()
    with working(), held():
        _, source, _, _ = problem_parts(flags | {"threshold": True})
        read = {"values": source.values, "costs": source.table, "value_column": source.value_column}
        options = options_from(flags | read)
        search = NarratedSearch.of_values(command, options, board, flags["show_output"])
    context.exit(carry_out(search, board, flags["as_json"]))
