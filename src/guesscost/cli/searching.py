"""Carry out a real search, and print how it ended. Only the result goes to standard output."""

import shlex
import signal
import sys
from collections.abc import Sequence
from types import FrameType

import click

from guesscost.api.narrated import NarratedSearch, Report
from guesscost.cli.board import Board
from guesscost.cli.terminal import INTERRUPTED, say
from guesscost.render.documents import to_json

EXIT_CODES = {"found": 0, "aborted": 1, "all_pass": 3, "none_pass": 3, "no_change": 3}
UNRESOLVED = 4


def carry_out(search: NarratedSearch, board: Board, as_json: bool) -> int:
    """Gives the exit code."""
    for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, _interrupt)
    report = search.carry_out()
    board.show([])
    if report.status == "aborted":
        board.note(f"guesscost: {report.reason}")
    if as_json:
        say(to_json(report.document))
        board.note(*report.grounds)
    elif report.lines:
        board.note("")
        say(*report.lines)
    board.note(*report.advice, *_ways_on(report))
    return INTERRUPTED if report.was_interrupted else EXIT_CODES.get(report.status, UNRESOLVED)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _ways_on(report: Report) -> list[str]:
    if report.journal and report.status in ("aborted", "budget"):
        larger = "a larger --budget and " if report.is_out_of_budget else ""
        return [f"To go on, run it again with {larger}--journal {shlex.quote(report.journal)}"]
    if report.journal and report.disputed:
        forget = [word for value in report.disputed for word in ("--forget", value)]
        return [
            "To test those again and go on:",
            f"  {_again(report.journal, *forget)}",
            "If the test is flaky, keep every verdict:",
            f"  {_again(report.journal, '--flaky')}",
        ]
    if report.rest:
        return ["To hunt for the rest:", *(f"  {_between(*each)}" for each in report.rest)]
    return []


def _again(journal: str, *more: str) -> str:
    """This very command on a journal."""
    spent = ["--confirm"] if "--flaky" in more else []
    return _changed(["--journal", journal, *more], spent)


def _between(first: str, last: str) -> str:
    """This very command on a part of its values."""
    context = click.get_current_context()
    if "good" in context.params:
        return _changed([], arguments=[first, last])
    words = ("fail", "pass") if context.params["passing"] == "high" else ("pass", "fail")
    return _changed(["--known", f"{first}={words[0]}", "--known", f"{last}={words[1]}"])


def _changed(more: list[str], spent: Sequence[str] = (), arguments: list[str] | None = None) -> str:
    """It loses the options that have done their work, and may get other `arguments`."""
    name, *args = sys.argv[1:]
    end = args.index("--") if "--" in args else len(args)
    options = [x for x in click.get_current_context().command.params if isinstance(x, click.Option)]
    with_value = {flag for each in options if not each.is_flag for flag in each.opts}
    kept, words = list(arguments or ()), iter(args[:end])
    for word in words:
        given = [word, next(words)] if word in with_value else [word]
        is_spent = word.partition("=")[0] in ("--journal", "--forget", "--known", "--undo", *spent)
        if not is_spent and (word.startswith("-") or not arguments):
            kept += given
    return shlex.join(["guesscost", name, *kept, *more, *args[end:]])
