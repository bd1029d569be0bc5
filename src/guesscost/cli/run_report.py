"""What `run` shows before, during and after a search. Only the result goes to standard output."""

import shlex
import sys
import time
from typing import Any

from guesscost.cli.board import Board
from guesscost.cli.terminal import ask, say, strong
from guesscost.core.amounts import counted, show
from guesscost.errors import quoted
from guesscost.inputs.text import FilePath
from guesscost.render.documents import to_json
from guesscost.render.run import (
    Closing,
    Opening,
    closing_lines,
    duration,
    earlier_lines,
    money_words,
    opening_lines,
    run_document,
)
from guesscost.reports.summary import summary_of
from guesscost.running.costs.models import Timed
from guesscost.running.events import NOT_RUN, Ended, Undone, Verdict
from guesscost.running.executors.executor import Trial
from guesscost.running.executors.processes import Processes
from guesscost.running.hints import mistakes, odd_endings
from guesscost.running.journals.journal import new_journal_path
from guesscost.running.policies.choice import policy_for
from guesscost.running.policies.results import Ending, Result
from guesscost.running.runner import Observer, Runner

_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
_WORDS = {"good": "pass", "yes": "pass", "y": "pass", "bad": "fail", "no": "fail", "n": "fail"}
_WORDS |= {key: word for word in (*_COLOURS, "undo", "quit") for key in (word, word[0])}
_PRICES = ("cost", "pass_cost", "fail_cost", "costs")


class Report(Observer):
    def __init__(self, runner: Runner, options: dict[str, Any]) -> None:
        self._runner, self._options, setup = runner, options, runner.setup
        self._values, self._board = setup.statement.values, Board()
        self._summary = summary_of(setup.solved) if setup.solved else None
        self._timed = isinstance(runner.policy.account.cost_model, Timed)
        self._processes: Processes | None = None
        self._watched: dict[int, tuple[Trial, float]] = {}
        self._forecast: float | None = None
        self._has_shown_a_reading = False

    def journal_path(self) -> FilePath:
        return new_journal_path() if self._options["journal"] is None else self._options["journal"]

    def begin(self, processes: Processes | None) -> None:
        self._processes, runner = processes, self._runner
        assert runner.history.journal
        if self._summary and runner.setup.settings.tolerance.amount:
            self._forecast = policy_for(runner.setup).forecast()
        lines = [*self.opening(), "", f"Journal: {runner.history.journal.path}"]
        if processes:
            lines.append(f"Output of the probes: {runner.logs}")
        if probes := len(runner.policy.account.probes):
            lines.append(f"Resuming after {counted(probes, 'probe')}: {runner.policy.bracket()}.")
        for index, rule in runner.unfinished.items():
            fate = "runs again (see --unfinished)" if rule == "retry" else f"counts as '{rule}'"
            lines.append(f"The probe of {self.name(index)} never ended, and {fate}.")
        self._board.note(*lines, "")

    def opening(self) -> list[str]:
        setup, values = self._runner.setup, self._values
        default = None
        if not self._timed and all(self._options.get(name) is None for name in _PRICES):
            default = "its value" if values.numeric else "1"
        span = f"{values.text(0)}.." if setup.settings.is_open else str(values)
        opening = Opening(
            span,
            self._summary,
            self._timed,
            default,
            self._forecast,
            setup.least_budget,
            setup.settings.confirm,
        )
        return opening_lines(opening, strong)

    def name(self, index: int) -> str:
        return self._values.text(index)

    def started(self, trial: Trial) -> None:
        if self._processes:
            account = self._runner.policy.account
            heading = f"Probe {len(account.probes) + len(account.running)}: {self.name(trial.at)}"
            self._board.note(f"{strong(heading)}  ({self._position()})")
            self._watched[trial.slot] = (trial, time.monotonic())

    def tick(self) -> None:
        if self._options["show_output"] and self._runner.setup.settings.jobs == 1:
            for trial, _ in self._watched.values():
                self._copy_output(trial)
            return
        ages = [(trial, time.monotonic() - began) for trial, began in self._watched.values()]
        self._board.show(
            [f"  {self.name(t.at)} running for {duration(age)}" for t, age in ages if age >= 1]
        )

    def ended(self, trial: Trial, ended: Ended) -> None:
        if self._watched.pop(trial.slot, None) is None:
            return
        if self._options["show_output"]:
            self._copy_output(trial)
        if ended.outcome == "abort":
            self._show_output_tail(trial.at)
            return
        outcome = strong(ended.outcome, _COLOURS.get(ended.outcome))
        detail = f" ({ended.detail})" if ended.detail else ""
        cost = "" if self._timed else f", cost {show(self._runner.policy.account.probes[-1].cost)}"
        which = f"{self.name(trial.at)}: " if self._runner.setup.settings.jobs > 1 else ""
        self._board.note(f"  {which}{outcome}{detail} in {duration(ended.seconds)}{cost}")
        if ended.source and not self._has_shown_a_reading:
            self._has_shown_a_reading = True
            self._board.note(f"  read from: {ended.source.text}")

    def ask(self, trial: Trial) -> Verdict | Undone:
        """Have the user make the trial."""
        self._board.note(f"Try {strong(self.name(trial.at))}  ({self._position()})")
        while (line := ask("  pass, fail, skip, undo or quit?", err=True)) is not None:
            word = _WORDS.get(line.lower())
            if word == "quit":
                break
            if word is None:
                self._board.note(f"  {quoted(line)} is none of these.")
            elif word != "undo":
                return Verdict(word, "by hand")
            elif self._runner.policy.account.probes:
                return Undone()
            else:
                self._board.note("  There is nothing to undo.")
        return Verdict("abort", "stopped by hand")

    def end(self, result: Result[Any]) -> None:
        journal = self._runner.history.journal
        self._board.show([])
        if result.status == "aborted":
            self._board.note(f"guesscost: {result.reason}")
        if self._options["as_json"]:
            say(to_json(self.document(result)))
            if grounds := self._grounds():
                self._board.note(*grounds)
        elif journal and (result.probes or result.status != "aborted"):
            self._board.note("")
            say(*self.closing(result))
        if result.status == "none_pass" and result.failed is not None:
            self._show_output_tail(self._values.index(result.failed))
        odd = odd_endings(self._runner.policy.account.ended, self._command(), self.name)
        if advice := self.mistakes(result) + odd + self._ways_on(result):
            self._board.note(*advice)

    def document(self, result: Result[Any]) -> dict[str, Any]:
        journal = self._runner.history.journal
        rounded = self._runner.policy.account.cost_model.rounded
        return run_document(result, str(journal.path) if journal else None, self._summary, rounded)

    def closing(self, result: Result[Any]) -> list[str]:
        def names(items: list[Any]) -> list[str]:
            return [self.name(self._values.index(item)) for item in items]

        policy, safe = self._runner.policy, None
        if (
            self._runner.setup.settings.margin
            and result.passed is not None
            and result.status != "conflict"
        ):
            safe = "outside the range" if result.safe is None else names([result.safe])[0]
        closing = Closing(
            result,
            policy.bracket(),
            policy.remarks() + self._grounds(),
            names(result.candidates or []),
            names(result.skipped),
            safe,
            self._timed,
            self._summary and self._summary.plan,
            self._forecast,
        )
        return closing_lines(closing, strong)

    def mistakes(self, result: Result[Any]) -> list[str]:
        ended = self._runner.policy.account.ended
        return mistakes(result.status, ended, self._runner.setup, self._command())

    def _grounds(self) -> list[str]:
        """What the deciding readings were read from, what was not run, and what is old."""
        runner, lines = self._runner, []
        deciding, limit = runner.policy.rests_on(), runner.setup.settings.limit
        if runner.setup.settings.confidence:
            result = runner.policy.result(Ending("aborted", ""))
            sides = [self._values.index(at) for at in result[1:3] if at is not None]
        else:
            sides = deciding
        latest = {each.at: each for each in runner.policy.account.ended if each.source}
        for each in (latest[at] for at in sorted(sides) if at in latest):
            assert limit and each.source and each.reading is not None
            reading, text = (
                limit.show(each.reading),
                "".join(filter(str.isprintable, each.source.text)),
            )
            lines.append(f"At {self.name(each.at)}, {reading} was read from: {text}")
        not_run = [each for each in runner.policy.account.ended if each.detail.startswith(NOT_RUN)]
        lines += [f"{self.name(each.at)} was {each.detail}." for each in not_run[-1:]]
        earlier = runner.history.earlier(deciding)
        return lines + earlier_lines(list(map(self.name, earlier.indexes)), earlier.age)

    def _command(self) -> list[str]:
        return self._processes.program.args if self._processes else []

    def _ways_on(self, result: Result[Any]) -> list[str]:
        if not (journal := self._runner.history.journal):
            return []
        path = str(journal.path)
        if result.status in ("aborted", "budget"):
            larger = "a larger --budget and " if "the budget" in result.reason else ""
            return [f"To go on, run it again with {larger}--journal {shlex.quote(path)}"]
        if disputed := self._runner.policy.disputed():
            forget = [word for at in disputed for word in ("--forget", self.name(at))]
            return [
                "To test those again and go on:",
                f"  {_again(path, *forget)}",
                "If the test is flaky, keep every verdict:",
                f"  {_again(path, '--flaky')}",
            ]
        return []

    def _position(self) -> str:
        policy = self._runner.policy
        forecast = None if self._summary else policy.forecast()
        if forecast and self._timed:
            forecast /= self._runner.setup.settings.jobs
        if self._timed and not policy.account.probes:
            return policy.position()
        return f"{policy.position()}, {money_words(policy.account.spent, forecast, self._timed)}"

    def _copy_output(self, trial: Trial) -> None:
        for output in self._processes.outputs(trial) if self._processes else ():
            while data := output.unread():
                self._board.copy(data)

    def _show_output_tail(self, index: int) -> None:
        if self._processes and (lines := self._processes.output_tail.get(index)):
            heading = f"The output for {self.name(index)} ends:"
            self._board.note(heading, *(f"  | {line}" for line in lines))


def _again(journal: str, *more: str) -> str:
    """This very command on a journal, less the options that have already changed it."""
    args = sys.argv[1:]
    end = args.index("--") if "--" in args else len(args)
    kept, words = [], iter(args[:end])
    spent = ["--journal", "--forget", "--known", *(["--confirm"] if "--flaky" in more else [])]
    for word in words:
        if word in spent:
            next(words, None)
        elif word.partition("=")[0] not in (*spent, "--undo"):
            kept.append(word)
    return shlex.join(["guesscost", *kept, "--journal", journal, *more, *args[end:]])
