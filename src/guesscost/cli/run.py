from functools import partial
from typing import Any

import click

from guesscost.cli.options import problem_options, problem_parts
from guesscost.cli.run_options import (
    RunCommand,
    program_from,
    resuming_from,
    run_options,
    wishes_from,
)
from guesscost.cli.run_report import Report
from guesscost.cli.searching import carry_out
from guesscost.cli.terminal import working
from guesscost.inputs.notes import held
from guesscost.running.executors.processes import Processes, require_program
from guesscost.running.policies.choice import policy_for
from guesscost.running.runner import Runner
from guesscost.running.setup import set_up


@click.command(cls=RunCommand)
@run_options
@problem_options
@click.pass_context
def run(context: click.Context, /, **options: Any) -> None:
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
    program, resuming = program_from(context.args, options), resuming_from(options)
    with working(), held():
        setup = set_up(*problem_parts(options | {"threshold": True}), wishes_from(options))
        if program:
            program.check(setup.statement.values)
        runner = Runner(setup, partial(policy_for, setup))
        report = Report(runner, options)

    def prepare() -> Processes | None:
        if program:
            require_program(program)
        runner.open(report.journal_path(), resuming, program)
        return (
            Processes(program, runner.logs, setup.settings.limit, setup.settings.jobs)
            if program
            else None
        )

    context.exit(carry_out(runner, report, prepare))
