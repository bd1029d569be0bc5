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
from guesscost.render.documents import summary, to_json
from guesscost.render.summary import comparison, headline, show_mean
from guesscost.running.children import Verdict
from guesscost.running.planned import Result
from guesscost.running.runner import Driver

MOST_LISTED = 12
_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
_WORDS = {"good": "pass", "yes": "pass", "y": "pass", "bad": "fail", "no": "fail", "n": "fail"}
_WORDS |= {key: word for word in (*_COLOURS, "undo", "quit") for key in (word, word[0])}


class Report:
    def __init__(
        self, driver: Driver, as_json: bool, show_output: bool, least_budget: str | None
    ) -> None:
        self._driver, self._hunt = driver, driver.hunt
        self._as_json, self._show_output = as_json, show_output
        self._log: Path | None = None
        self._opening = [strong(headline(self._hunt.plan)), "", *comparison(self._hunt.plan)]
        if least_budget:
            self._opening.append(
                strong(f"The budget cannot guarantee an answer; that takes {least_budget}.")
                + " Going as far as it allows."
            )
        if self._hunt.rules.confirm:
            self._opening.append("The re-tests of --confirm come on top.")

    def begin(self, unfinished: str) -> None:
        journal, hunt = self._driver.journal, self._hunt
        assert journal
        lines = [*self._opening, "", f"Journal: {journal.path}"]
        if self._driver.logs:
            lines.append(f"Output of the probes: {self._driver.logs}")
        if hunt.probes:
            lines.append(f"Resuming after {counted(len(hunt.probes), 'probe')}: {hunt.bracket()}.")
        if journal.unfinished is not None:
            fate = f"counts as '{unfinished}'"
            if unfinished == "retry":
                fate = "runs again (see --unfinished)"
            value = hunt.values.text(journal.unfinished)
            lines.append(f"The probe of {value} never ended, and {fate}.")
        _note(*lines, "")

    def _position(self) -> str:
        lo, hi = self._hunt.search._range
        left = f"{self._hunt.values.span(lo, hi)} open" if lo < hi else "re-test"
        return f"{left}, spent {show(self._hunt.spent)}"

    def watch(self, index: int) -> Verdict:
        """Run one probe, showing it and, if asked, its output."""
        self._log = log = self._driver.log(index)
        assert log
        heading = f"Probe {len(self._hunt.probes) + 1}: {self._hunt.values.text(index)}"
        _note(f"{strong(heading)}  ({self._position()})")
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
                        click.echo(
                            f"\r\x1b[K  running for {_duration(seconds)}", nl=False, err=True
                        )

            try:
                return self._driver.spawn(index, tick)
            finally:
                tick()
                with suppress(OSError):
                    if output:
                        shutil.copyfileobj(output, sys.stderr.buffer)
                    click.echo("\r\x1b[K" * clock, nl=False, err=True)

    def ask(self, index: int) -> Verdict:
        """Have the user make the trial."""
        question = f"Try {strong(self._hunt.values.text(index))}  ({self._position()})"
        _note(question)
        while (line := ask("  pass, fail, skip, undo or quit?", err=True)) is not None:
            word = _WORDS.get(line.lower())
            if word == "quit":
                break
            if word and (word != "undo" or self._hunt.probes):
                return Verdict(word, "by hand")
            _note("  There is nothing to undo." if word else f"  {quoted(line)} is none of these.")
        return Verdict("abort", "stopped by hand")

    def heard(self, verdict: Verdict) -> None:
        if self._driver.command:
            probe = self._hunt.probes[-1]
            outcome = strong(probe.outcome, _COLOURS[probe.outcome])
            took = _duration(probe.seconds)
            _note(f"  {outcome} ({verdict.detail}) in {took}, cost {show(probe.cost)}")

    def end(self, result: Result) -> None:
        journal = self._driver.journal
        if result.status == "aborted":
            mend = ""
            if self._log and "got no verdict" in result.reason:
                mend = f"; see {self._log}, or give it a meaning with --on"
            _note(f"guesscost: {result.reason}{mend}")
        if self._as_json:
            more = {"journal": journal and str(journal.path), "plan": summary(self._hunt.plan)}
            say(to_json(result._asdict() | more))
        elif journal and (result.probes or result.status != "aborted"):
            say(*self._result_lines(result))
        if journal and result.status in ("aborted", "budget"):
            larger = "a larger --budget and " * (result.status == "budget")
            _note(f"To go on, run it again with {larger}--journal {shlex.quote(str(journal.path))}")

    def _result_lines(self, result: Result) -> list[str]:
        hunt, plan = self._hunt, self._hunt.plan
        title = result.status.replace("_", " ").capitalize()
        reason = hunt.bracket() if result.status == "aborted" else result.reason
        lines = ["", strong(f"{title}: {reason}.")]
        if hunt.bracket() not in reason:
            lines.append(f"Tested: {hunt.bracket()}.")
        if result.candidates:
            lines.append(f"The failing side may begin at: {self._listed(result.candidates)}.")
        if result.skipped:
            lines.append(f"Skipped: {self._listed(result.skipped)}.")
        seconds = _duration(sum(probe.seconds for probe in result.probes))
        mean = "" if plan.mean_cost is None else f"{show_mean(plan.mean_cost)} on average and "
        return [
            *lines,
            f"{counted(len(result.probes), 'probe')} cost {show(result.spent)} as declared, "
            f"and took {seconds}.",
            f"The plan predicted {mean}{show(plan.worst_cost)} at most.",
        ]

    def _listed(self, items: list[object]) -> str:
        values = self._hunt.values
        texts = [values.text(values.index(item)) for item in items]
        if len(texts) > MOST_LISTED:
            texts[MOST_LISTED // 2 : -MOST_LISTED // 2] = [f"({len(texts) - MOST_LISTED} more)"]
        return ", ".join(texts)


def _note(*lines: str) -> None:
    """Hours of probes must not be lost to a closed terminal or pipe."""
    with suppress(OSError):
        say(*lines, err=True)


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.2f} s" if seconds < 1 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
