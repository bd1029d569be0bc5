"""Carry out a real search, and print how it ended. Only the result goes to standard output."""

import signal
from types import FrameType

import click

from guesscost.api.narrated import NarratedSearch, Report
from guesscost.cli.board import Board
from guesscost.cli.calls import Call
from guesscost.cli.terminal import INTERRUPTED, say, strong
from guesscost.display.exact_json import to_json
from guesscost.display.shell import command_line, resume_line
from guesscost.system import system

EXIT_CODES = {"found": 0, "aborted": 1, "all_pass": 3, "none_pass": 3, "no_change": 3}
UNRESOLVED = 4


def carry_out(search: NarratedSearch, board: Board, context: click.Context) -> int:
    """Gives the exit code."""
    for number in system.INTERRUPTS:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _interrupt)
    call = stored = Call.of(context).lasting()
    if search.commits:  # Tomorrow, HEAD may be another commit.
        ends, skips = search.commits
        stored = call._replace(arguments=ends).with_option("skip", *skips)
    report = search.carry_out(stored.words())
    board.show([])
    if report.evidence:
        board.note("", *report.evidence, f"Journal: {report.journal}", "")
    if report.status == "aborted":
        board.warn(f"guesscost: {report.reason}")
    if context.params["as_json"]:
        say(to_json(report.document))
        board.warn(*report.caveats)
    elif report.answer:
        say(strong(report.answer[0]), *report.answer[1:])
    board.note(*report.advice)
    board.warn(*report.choices, *_ways_on(report, call, context))
    return INTERRUPTED if report.was_interrupted else EXIT_CODES.get(report.status, UNRESOLVED)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _ways_on(report: Report, call: Call, context: click.Context) -> list[str]:
    def line(call: Call, *more: str) -> str:
        folder = f"cd {command_line([context.obj])} && " if context.obj else ""  # From `resume`.
        words = call._replace(options=call.options | {"": list(more)}).words()
        return f"  {folder}{command_line(['guesscost', *words])}"

    if report.journal and report.go_on is not None:
        if call.reads_a_pipe:
            again = call.without("max_probes", "time_limit", "budget").without_rule(
                report.unclear_rule
            )
            more = "--journal", str(report.journal), *report.go_on
            return ["To go on, give the same input to:", line(again, *more)]
        title = "To go on with the first:" if report.choices else "To go on:"
        title = "To hunt for the rest:" if report.status == "found" else title
        return [title, resume_line(report.journal, report.go_on)]
    if call.name == "bisect" and report.status in ("all_pass", "none_pass"):
        return ["Once that is put right, search afresh:", line(call)]
    return []
