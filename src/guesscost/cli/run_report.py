"""What `run` shows before, during and after a search. Only the result goes to standard output."""

import shlex
import shutil
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from guesscost.cli.terminal import ask, is_terminal, say, strong
from guesscost.core.amounts import counted, show
from guesscost.errors import quoted
from guesscost.render.documents import summary_document, to_json
from guesscost.render.run import Closing, closing_lines, duration, position
from guesscost.render.summary import comparison, headline_line
from guesscost.reports.summary import Summary
from guesscost.running.events import Ended, Undone, Verdict
from guesscost.running.runner import Runner
from guesscost.running.searcher import Result

_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
_WORDS = {"good": "pass", "yes": "pass", "y": "pass", "bad": "fail", "no": "fail", "n": "fail"}
_WORDS |= {key: word for word in (*_COLOURS, "undo", "quit") for key in (word, word[0])}


class Report:
    def __init__(self, runner: Runner, summary: Summary, as_json: bool, show_output: bool) -> None:
        self._runner, self._summary, self._values = runner, summary, runner.statement.values
        self._as_json, self._show_output = as_json, show_output
        self._log_without_verdict: Path | None = None

    def begin(self, least_budget: str | None, confirm: int, unfinished: str) -> None:
        runner, progress = self._runner, self._runner.searcher.progress()
        assert runner.journal
        lines = [strong(headline_line(self._summary.headline)), "", *comparison(self._summary)]
        if least_budget:
            warning = strong(f"The budget cannot guarantee an answer; that takes {least_budget}.")
            lines.append(f"{warning} Going as far as it allows.")
        if confirm:
            lines.append("The re-tests of --confirm come on top.")
        lines += ["", f"Journal: {runner.journal.path}"]
        if runner.logs:
            lines.append(f"Output of the probes: {runner.logs}")
        if progress.probes:
            lines.append(f"Resuming after {counted(progress.probes, 'probe')}: {progress.bracket}.")
        if runner.unfinished is not None:
            fate = f"counts as '{unfinished}'"
            if unfinished == "retry":
                fate = "runs again (see --unfinished)"
            value = self._values.text(runner.unfinished)
            lines.append(f"The probe of {value} never ended, and {fate}.")
        _note(*lines, "")

    def watch(self, index: int) -> Verdict:
        """Run one probe, showing it and, if asked, its output."""
        log, progress = self._runner.log(index), self._runner.searcher.progress()
        assert log
        heading = f"Probe {progress.probes + 1}: {self._values.text(index)}"
        _note(f"{strong(heading)}  ({position(progress)})")
        clock, began = is_terminal(sys.stderr) and not self._show_output, time.monotonic()
        with ExitStack() as stack:
            output = None

            def tick() -> None:
                nonlocal output
                with suppress(OSError):  # Trouble with the display must not end a probe.
                    if self._show_output:
                        output = output or stack.enter_context(log.open("rb"))
                        sys.stderr.buffer.write(output.read(2**22))
                        sys.stderr.flush()
                    elif clock and (seconds := time.monotonic() - began) >= 1:
                        click.echo(f"\r\x1b[K  running for {duration(seconds)}", nl=False, err=True)

            try:
                return self._runner.spawn(index, tick)
            finally:
                tick()
                with suppress(OSError):
                    if output:
                        shutil.copyfileobj(output, sys.stderr.buffer)
                    if clock:
                        click.echo("\r\x1b[K", nl=False, err=True)

    def ask(self, index: int) -> Verdict | Undone:
        """Have the user make the trial."""
        progress = self._runner.searcher.progress()
        _note(f"Try {strong(self._values.text(index))}  ({position(progress)})")
        while (line := ask("  pass, fail, skip, undo or quit?", err=True)) is not None:
            word = _WORDS.get(line.lower())
            if word == "quit":
                break
            if word is None:
                _note(f"  {quoted(line)} is none of these.")
            elif word != "undo":
                return Verdict(word, "by hand")
            elif progress.probes:
                return Undone()
            else:
                _note("  There is nothing to undo.")
        return Verdict("abort", "stopped by hand")

    def heard(self, ended: Ended) -> None:
        if ended.outcome == "abort":
            self._log_without_verdict = self._runner.log(ended.at)
        elif self._runner.program and (probe := self._runner.searcher.progress().last):
            outcome = strong(ended.outcome, _COLOURS[ended.outcome])
            took = duration(ended.seconds)
            _note(f"  {outcome} ({ended.detail}) in {took}, cost {show(probe.cost)}")

    def end(self, result: Result) -> None:
        journal = self._runner.journal
        if result.status == "aborted":
            mend = ""
            if self._log_without_verdict:
                mend = f"; see {self._log_without_verdict}, or give it a meaning with --on"
            _note(f"guesscost: {result.reason}{mend}")
        if self._as_json:
            path, plan = journal and str(journal.path), summary_document(self._summary)
            say(to_json(result._asdict() | {"journal": path, "plan": plan}))
        elif journal and (result.probes or result.status != "aborted"):
            _note("")
            say(*closing_lines(self._closing(result), strong))
        if journal and result.status in ("aborted", "budget"):
            larger = "a larger --budget and " if result.status == "budget" else ""
            _note(f"To go on, run it again with {larger}--journal {shlex.quote(str(journal.path))}")

    def _closing(self, result: Result) -> Closing:
        def texts(items: list[object]) -> list[str]:
            return [self._values.text(self._values.index(item)) for item in items]

        bracket = self._runner.searcher.progress().bracket
        candidates, skipped = texts(result.candidates or []), texts(result.skipped)
        return Closing(result, bracket, candidates, skipped, self._summary.plan)


def _note(*lines: str) -> None:
    """Hours of probes must not be lost to a closed terminal or pipe."""
    with suppress(OSError):
        say(*lines, err=True)
