import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import click

from guesscost.cli.bisect_report import BisectReport
from guesscost.cli.options import Function, some_options
from guesscost.cli.run_options import (
    RunCommand,
    program_from,
    resuming_from,
    run_options,
    wishes_from,
)
from guesscost.cli.sitting import carry_out
from guesscost.errors import InputError
from guesscost.inputs.notes import held, note
from guesscost.inputs.options import Source, threshold_answers
from guesscost.inputs.tables.cost_table import read_cost_table
from guesscost.inputs.tables.roles import Picks
from guesscost.running.benches.bench import Trial
from guesscost.running.benches.children import Children, require_program
from guesscost.running.git.checkouts import Checkouts
from guesscost.running.git.commits import commits_between
from guesscost.running.git.prices import commit_prices
from guesscost.running.git.repository import Repository
from guesscost.running.git.scripts import Scripts, anchored
from guesscost.running.journals.identity import identity
from guesscost.running.runner import Resuming, Runner
from guesscost.running.searchers.culprit import CulpritSearcher
from guesscost.running.searchers.setup import set_up

_PRICES = ("cost", "pass_cost", "fail_cost")


def _shared_options(function: Function) -> Function:
    names = ("--pass-cost", "--fail-cost", "--value-column", "--cost-column", "--budget")
    return run_options(some_options(function, *names), ("--start", "--tolerance", "--margin"))


@click.command(cls=RunCommand)
@click.argument("good")
@click.argument("bad", default="HEAD")
@click.option("--fix", is_flag=True, help="Find the first commit that passes; the old end fails.")
@click.option("--first-parent", is_flag=True, help="Do not look inside merged branches.")
@click.option("--path", "paths", multiple=True, metavar="P", help="Only commits that touch P.")
@click.option("--no-checkout", is_flag=True, help="Leave the files alone; {} is the commit.")
@click.option("--costs", metavar="FILE", help="A table of cached builds: a hash and a cost a row.")
@click.option("--cost", metavar="C", help="The cost of any other commit. Default: its time.")
@_shared_options
@click.pass_context
def bisect(context: click.Context, /, good: str, bad: str, **options: Any) -> None:
    """Find the first bad commit of a git history.

    BAD is HEAD by default. Exit codes and options are those of run. Each commit is checked out in
    place, or with --jobs in a worktree, and you end up where you started.

    \b
    Examples:
      guesscost bisect v1.4 -- pytest -x tests/test_io.py
      guesscost bisect v1.4 main --flaky -j 4 --timeout 10m -- make test
      guesscost bisect v1.4 --below 200ms -- ./latency.sh
    """
    if hasattr(signal, "SIGCHLD"):  # If it were ignored, git would always seem to succeed.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    program, wishes = program_from(context.args, options), wishes_from(options)
    repository = Repository()
    with ExitStack() as stack:
        checkouts = None if options["no_checkout"] else Checkouts(repository)
        if checkouts:
            stack.callback(checkouts.close)
            checkouts.recover()  # Before HEAD is read.
        with held():
            narrowing = options["first_parent"], options["paths"]
            graph = commits_between(repository, good, bad, options["fix"], *narrowing)
            answers = threshold_answers("high" if options["fix"] else "low")
            source, costs = Source(graph.hashes, labels=True), _costs(options, graph.hashes)
            setup = set_up(answers, source, costs, None, wishes, in_a_line=False)
            resuming = _in_hashes(resuming_from(options), repository, graph.hashes)
            if checkouts:
                _ready(checkouts, repository, context.args, wishes.jobs)
        runner = Runner(setup, partial(CulpritSearcher, setup, graph, wishes))

        def check_out(trial: Trial) -> Path:
            if not checkouts:
                return repository.start
            if wishes.jobs == 1:
                return checkouts.in_place(trial.text)
            return checkouts.in_worktree(trial.slot, trial.text)

        def prepare() -> Children | None:
            runner.enter_context(stack.pop_all())  # So the user is back before the result shows.
            if program:
                require_program(program)
            search = identity(setup.statement, program.args if program else None, None)
            runner.open(report.journal_path(), search, resuming)
            if not program:
                return None
            program.args = anchored(program.args)
            children = Children(program, runner.logs, setup.rules.limit, wishes.jobs)
            children.folder_for = check_out
            return children

        report = BisectReport(runner, options, repository, graph, check_out)
        context.exit(carry_out(runner, report, prepare))


def _costs(options: dict[str, Any], hashes: list[str]) -> dict[str, Any]:
    given = {name: options[name] for name in _PRICES if options[name] is not None}
    if options["costs"] is None:
        return {"cost": 1} | given if given else {"cost": "auto"}
    picks = Picks(options["value_column"], options["cost_column"])
    return commit_prices(read_cost_table(options["costs"], picks, labels=True), hashes, given)


def _in_hashes(resuming: Resuming, repository: Repository, hashes: list[str]) -> Resuming:
    def full(revision: str) -> str:
        if (commit := repository.commit(revision)) not in hashes:
            raise InputError(f"{revision!r} is not among the commits searched; leave it out")
        return commit

    known = [(full(revision), outcome) for revision, outcome in resuming.known]
    return resuming._replace(forget=list(map(full, resuming.forget)), known=known)


def _ready(checkouts: Checkouts, repository: Repository, args: list[str], jobs: int) -> None:
    if jobs == 1:
        checkouts.require_clean()
    checkouts.scripts = Scripts(repository, args)
    if repository.top and (repository.top / ".gitmodules").exists():
        note(
            "submodules are not checked out; if they matter, "
            "have the probe run git submodule update --init"
        )
