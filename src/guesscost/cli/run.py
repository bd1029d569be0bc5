import signal
from types import FrameType
from typing import Any

import click

from guesscost.cli.options import RangeCommand, make_statement, problem_options
from guesscost.cli.run_report import Report
from guesscost.cli.terminal import INTERRUPTED, require_input, working
from guesscost.errors import GuesscostError, InputError, quoted
from guesscost.reports.summary import summary_of
from guesscost.running.benches.children import Children, require_program
from guesscost.running.benches.functions import InTurn
from guesscost.running.benches.program import GRACE, Program
from guesscost.running.journals.journal import new_journal_path
from guesscost.running.runner import UNFINISHED, Runner
from guesscost.running.searchers.firm import FirmSearcher
from guesscost.running.searchers.rules import MAX_SKIPS, Rules

EXIT_CODES = {"found": 0, "aborted": 1, "all_pass": 3, "none_pass": 3}
UNRESOLVED = 4


class RunCommand(RangeCommand):
    """Everything after -- is the probe's, even if no range comes before it."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        if super().parse_args(ctx, args[:end]):
            raise InputError(f"{quoted(ctx.args[0])} is out of place; put -- before the command")
        ctx.args = args[end + 1 :]
        if end == len(args) - 1:
            raise InputError("no command follows --; add one, or drop -- to give verdicts by hand")
        return ctx.args

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMMAND {}]"]


@click.command(cls=RunCommand)
@click.option("--journal", metavar="FILE", help="Record the search here, or resume from here.")
@click.option("--timeout", metavar="T", help="End a probe after T (90, 15m, 2h); it fails.")
@click.option("--grace", metavar="T", help=f"From SIGTERM to SIGKILL. Default: {GRACE}s.")
@click.option(
    "--on",
    metavar="CODE=ACTION",
    multiple=True,
    help="Count an exit code, a signal or timeout as pass, fail, skip or abort.",
)
@click.option("--retries", default=0, metavar="N", help="Try a skipped value N more times.")
@click.option(
    "--max-skips",
    default=MAX_SKIPS,
    metavar="N",
    help=f"Stop once N values in a row are skipped. Default: {MAX_SKIPS}.",
)
@click.option("--confirm", default=0, metavar="N", help="Re-test both sides of the result N times.")
@click.option("--tolerance", metavar="W", help="Stop once the bracket is this narrow: 16, or 5%.")
@click.option(
    "--unfinished",
    type=click.Choice(UNFINISHED),
    default="retry",
    help="What to make of a probe that started and never ended. Default: retry.",
)
@click.option("--undo", is_flag=True, help="First take back the journal's last verdict.")
@click.option("--show-output", is_flag=True, help="Copy the probes' output to standard error.")
@problem_options
@click.pass_context
def run(context: click.Context, /, as_json: bool, **options: Any) -> None:
    """Carry out a threshold search for real.

    {} in an argument and GUESSCOST_VALUE carry the value. Exit 0 passes and 125 skips. Other
    codes below 126 fail, as does a crash. With no command, you are asked for each verdict.

    \b
    Examples:
      guesscost run 1..4096 --pass-cost 10 --fail-cost 0.2 -- ./try.sh {}
      guesscost run --costs builds.csv --timeout 2h -- ./test.sh {}
      guesscost run 0.80..0.98 --step 0.01 --cost 1 --journal trials.jsonl
    """
    program = _program(context.args, options)
    if options["undo"] and options["journal"] is None:
        raise InputError("--undo needs a search to go back in; give its --journal")
    with working():
        statement = make_statement(options | {"threshold": True})
        names = ("budget", "tolerance", "confirm", "retries", "max_skips")
        rules = Rules(statement, **{name: options[name] for name in names})
        solved, least_budget = rules.plan(options["objective"], options["method"] or "auto")
        if program:
            program.check(statement.values)
        runner = Runner(statement, FirmSearcher(solved, rules))
        report = Report(runner, summary_of(solved), as_json, options["show_output"])
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _interrupt)
    try:
        with runner:
            if program:
                require_program(program)
            journal = new_journal_path() if options["journal"] is None else options["journal"]
            runner.open(journal, program.args if program else None, options["unfinished"])
            if options["undo"]:
                runner.undo()
            report.children = Children(program, runner.logs) if program else None
            report.begin(least_budget, rules.confirm, options["unfinished"])
            result = runner.run(report.children or InTurn(report.ask), report)
        code = EXIT_CODES.get(result.status, UNRESOLVED)
    except KeyboardInterrupt:
        result, code = runner.searcher.result("interrupted"), INTERRUPTED
    except InputError:
        raise
    except GuesscostError as error:
        result, code = runner.searcher.result(str(error)), EXIT_CODES["aborted"]
    report.end(result)
    context.exit(code)


def _program(args: list[str], options: dict[str, Any]) -> Program | None:
    if not args:
        require_input(options)
        for name in "timeout", "grace", "on", "show_output":
            if options[name]:
                raise InputError(f"--{name.replace('_', '-')} needs a command; add -- COMMAND")
        return None
    on = {}
    for rule in options["on"]:
        ending, equals, action = rule.partition("=")
        if not equals:
            raise InputError(f"--on {quoted(rule)} has no action; write it like --on 2=skip")
        on[ending] = action
    return Program(args, options["timeout"], on, options["grace"] or GRACE)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt
