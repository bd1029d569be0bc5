"""What `run` shows before, during and after a search. Only the result goes to standard output."""

import shlex
import sys
import time
from contextlib import suppress

import click

from guesscost.cli.terminal import ask, is_terminal, say, strong
from guesscost.core.amounts import counted, show
from guesscost.errors import quoted
from guesscost.render.documents import summary_document, to_json
from guesscost.render.run import Closing, closing_lines, duration, position
from guesscost.render.summary import comparison, headline_line
from guesscost.reports.summary import Summary
from guesscost.running.benches.bench import Trial
from guesscost.running.benches.children import Children
from guesscost.running.events import Ended, Undone, Verdict
from guesscost.running.hints import hints
from guesscost.running.runner import Observer, Runner
from guesscost.running.searchers.searcher import Result

_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
_WORDS = {"good": "pass", "yes": "pass", "y": "pass", "bad": "fail", "no": "fail", "n": "fail"}
_WORDS |= {key: word for word in (*_COLOURS, "undo", "quit") for key in (word, word[0])}


class Report(Observer):
    def __init__(self, runner: Runner, summary: Summary, as_json: bool, show_output: bool) -> None:
        self._runner, self._summary, self._values = runner, summary, runner.statement.values
        self._as_json, self._show_output = as_json, show_output
        self.children: Children | None = None
        self._watched: tuple[Trial, float] | None = None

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
        if self.children:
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

    def started(self, trial: Trial) -> None:
        if self.children:
            progress = self._runner.searcher.progress()
            _note(f"{strong(f'Probe {progress.probes + 1}: {trial.text}')}  ({position(progress)})")
            self._watched = (trial, time.monotonic())

    def tick(self) -> None:
        if not self._watched or not self.children:
            return
        trial, began = self._watched
        with suppress(OSError):  # Trouble with the display must not end a probe.
            if self._show_output and (output := self.children.output(trial)):
                while data := output.unread():
                    sys.stderr.buffer.write(data)
                sys.stderr.flush()
            elif is_terminal(sys.stderr) and (seconds := time.monotonic() - began) >= 1:
                click.echo(f"\r\x1b[K  running for {duration(seconds)}", nl=False, err=True)

    def ask(self, trial: Trial) -> Verdict | Undone:
        """Have the user make the trial."""
        progress = self._runner.searcher.progress()
        _note(f"Try {strong(trial.text)}  ({position(progress)})")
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

    def ended(self, trial: Trial, ended: Ended) -> None:
        self.tick()
        self._watched = None
        if not self.children:
            return
        if is_terminal(sys.stderr):
            click.echo("\r\x1b[K", nl=False, err=True)
        if ended.outcome == "abort":
            self._show_last_words(trial.at)
        elif probe := self._runner.searcher.progress().last:
            outcome = strong(ended.outcome, _COLOURS[ended.outcome])
            took = duration(ended.seconds)
            _note(f"  {outcome} ({ended.detail}) in {took}, cost {show(probe.cost)}")

    def end(self, result: Result) -> None:
        journal = self._runner.journal
        if result.status == "aborted":
            _note(f"guesscost: {result.reason}")
        if self._as_json:
            path, plan = journal and str(journal.path), summary_document(self._summary)
            say(to_json(result._asdict() | {"journal": path, "plan": plan}))
        elif journal and (result.probes or result.status != "aborted"):
            _note("")
            say(*closing_lines(self._closing(result), strong))
        if result.status == "none_pass":
            self._show_last_words(self._values.index(result.failed))
        command = self.children.program.args if self.children else []
        for line in hints(result.status, self._runner.verdicts, self._runner.statement, command):
            _note(line)
        if journal and result.status in ("aborted", "budget"):
            larger = "a larger --budget and " if result.status == "budget" else ""
            _note(f"To go on, run it again with {larger}--journal {shlex.quote(str(journal.path))}")

    def _show_last_words(self, index: int) -> None:
        if self.children and (lines := self.children.last_words.get(index)):
            heading = f"The output for {self._values.text(index)} ends:"
            _note(heading, *(f"  | {line}" for line in lines))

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
