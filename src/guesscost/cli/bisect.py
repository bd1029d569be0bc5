import signal
from contextlib import ExitStack, closing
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
from guesscost.cli.searching import carry_out
from guesscost.errors import InputError
from guesscost.inputs.notes import held
from guesscost.inputs.options import Source, threshold_answers
from guesscost.inputs.tables.cost_table import read_cost_table
from guesscost.inputs.tables.roles import Picks
from guesscost.running.executors.processes import Processes, require_program
from guesscost.running.git.checkouts import Checkouts, recover
from guesscost.running.git.commits import commits_between, touching
from guesscost.running.git.prices import commit_prices
from guesscost.running.git.repository import Repository
from guesscost.running.git.scripts import Scripts, anchored
from guesscost.running.graph import Graph
from guesscost.running.policies.dag import Dag
from guesscost.running.runner import Resuming, Runner
from guesscost.running.setup import set_up

_PRICES = ("cost", "pass_cost", "fail_cost")


def _shared_options(function: Function) -> Function:
    names = ("--pass-cost", "--fail-cost", "--value-column", "--cost-column", "--budget")
    return run_options(some_options(function, *names), ("--start", "--tolerance", "--margin"))


@click.command(cls=RunCommand)
@click.argument("good")
@click.argument("bad", default="HEAD")
@click.option("--fix", is_flag=True, help="Find the first commit that passes; the old end fails.")
@click.option("--first-parent", is_flag=True, help="Do not look inside merged branches.")
@click.option("--path", "paths", multiple=True, metavar="P", help="Try commits that touch P first.")
@click.option("--worktree", is_flag=True, help="Probe in a worktree; your checkout is not touched.")
@click.option("--no-checkout", is_flag=True, help="Leave the files alone; {} is the commit.")
@click.option("--costs", metavar="FILE", help="A table of cached builds: a hash and a cost a row.")
@click.option("--cost", metavar="C", help="The cost of any other commit. Default: its time.")
@_shared_options
@click.pass_context
def bisect(context: click.Context, /, good: str, bad: str, **options: Any) -> None:
    """Find the first bad commit of a git history.

    BAD is HEAD by default. Exit codes and options are those of run. Each commit is checked out in
    place, and you end up where you started. With --worktree or --jobs, your checkout is not
    touched.

    \b
    Examples:
      guesscost bisect v1.4 -- pytest -x tests/test_io.py
      guesscost bisect v1.4 main --flaky -j 4 --timeout 10m -- make test
      guesscost bisect v1.4 --below 200ms -- ./latency.sh
    """
    if hasattr(signal, "SIGCHLD"):  # If it were ignored, git would always seem to succeed.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    program, wishes = program_from(context.args, options), wishes_from(options)
    repository = Repository.around(Path.cwd())
    in_place = wishes.jobs == 1 and not options["worktree"]
    if options["worktree"] and options["no_checkout"]:
        raise InputError("--no-checkout needs no worktree; give one of the two")
    with ExitStack() as stack:
        checkouts = None  # Either way, a killed search is undone before HEAD is read.
        if options["no_checkout"]:
            recover(repository)
        else:
            checkouts = stack.enter_context(closing(Checkouts(repository)))
        with held():
            graph = commits_between(repository, good, bad, options["fix"], options["first_parent"])
            likely = None
            if options["paths"]:
                likely = touching(repository, graph, options["paths"], options["first_parent"])
            answers = threshold_answers("high" if options["fix"] else "low")
            source, costs = Source(graph.hashes, labels=True), _costs(options, likely or graph)
            setup = set_up(answers, source, costs, None, wishes, in_a_line=False)
            resuming = _in_hashes(resuming_from(options), repository, graph.hashes)
            scripts = Scripts(repository, context.args if checkouts else [], in_place)
            if checkouts:
                checkouts.prepare(scripts, in_place)
        runner = Runner(setup, partial(Dag, setup, graph, wishes, likely))

        def prepare() -> Processes | None:
            runner.enter_context(stack.pop_all())  # So the user is back before the result shows.
            if program:
                require_program(program)
            fingerprints = scripts.fingerprints() if checkouts else None
            runner.open(report.journal_path(), resuming, program, None, fingerprints)
            if not program:
                return None
            program.args = anchored(program.args)
            locks = checkouts.held if checkouts else ()
            processes = Processes(program, runner.logs, setup.settings.limit, wishes.jobs, locks)
            if checkouts:
                processes.place_for = checkouts.check_out
            return processes

        report = BisectReport(runner, options, repository, likely or graph, checkouts)
        context.exit(carry_out(runner, report, prepare))


def _costs(options: dict[str, Any], graph: Graph) -> dict[str, Any]:
    given = {name: options[name] for name in _PRICES if options[name] is not None}
    if options["costs"] is None:
        return {"cost": 1} | given if given else {"cost": "auto"}
    picks = Picks(options["value_column"], options["cost_column"])
    return commit_prices(read_cost_table(options["costs"], picks, labels=True), graph, given)


def _in_hashes(resuming: Resuming, repository: Repository, hashes: list[str]) -> Resuming:
    def full(revision: str) -> str:
        if (commit := repository.commit(revision)) not in hashes:
            raise InputError(f"{revision!r} is not among the commits searched; leave it out")
        return commit

    known = [(full(revision), outcome) for revision, outcome in resuming.known]
    return resuming._replace(forget=list(map(full, resuming.forget)), known=known)
