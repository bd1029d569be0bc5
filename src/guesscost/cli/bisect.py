import signal
from typing import Any

import click

from guesscost.api.narrated import NarratedSearch
from guesscost.cli.board import Board
from guesscost.cli.problem_options import Function, some_options
from guesscost.cli.search_options import RunCommand, command_from, options_from, search_options
from guesscost.cli.searching import carry_out


def _price_options(function: Function) -> Function:
    return some_options(function, "--pass-cost", "--fail-cost", "--value-column", "--cost-column")


@click.command(cls=RunCommand, first=("worktree", "timeout", "skip", "flaky", "jobs"))
@click.argument("good", required=False)
@click.argument("bad", default="HEAD")
@click.option("--costs", metavar="FILE", help="A table of cached builds: a hash and a cost a row.")
@click.option("--cost", metavar="C", help="The cost of any other commit. Default: its time.")
@search_options("commits")
@_price_options
@click.pass_context
def bisect(context: click.Context, /, good: str | None, bad: str, **flags: Any) -> None:
    """Find the first bad commit of a git history.

    GOOD may be a date, or GOOD..BAD. Without it, the search goes back from BAD, which is HEAD by
    default. Exit 0 passes and 125 skips. Each commit is checked out in place, and you end up where
    you started. With --worktree, --jobs, --setup or uncommitted changes, your checkout is not
    touched.

    \b
    Examples:
      guesscost bisect -- pytest -x tests/test_io.py
      guesscost bisect 2026-03-01 --apply new-test.diff -- pytest -x
      guesscost bisect v1.4 main --flaky -j 4 --timeout 10m -- make test
      guesscost bisect v1.4 --below 200ms -- ./latency.sh
    """
    if hasattr(signal, "SIGCHLD"):  # If it were ignored, git would always seem to succeed.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    command, board = command_from(context.args, flags), Board(flags["quiet"])
    options = options_from(flags, by_hand=command is None)
    search = NarratedSearch.of_commits(command, (good, bad), options, board, flags["show_output"])
    context.exit(carry_out(search, board, context))
