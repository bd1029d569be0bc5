"""What a person sees of a real search: before it, at each probe, and after it."""

import time
from typing import Protocol

from guesscost.core.amounts import counted, show
from guesscost.errors import quoted
from guesscost.render.conclusions import Wording, position, reading_kind
from guesscost.render.run import listed, money_words, opening_lines, prediction_line
from guesscost.render.shifts import chart
from guesscost.render.text import amount, duration
from guesscost.reports.summary import summary_of
from guesscost.running.conclusions import Conclusion
from guesscost.running.events import Ended, Verdict
from guesscost.running.executors.executor import Trial
from guesscost.running.finder import IndexFinder
from guesscost.running.runner import SETUP_LOGS, Observer, Runner

_COLOURS = {"pass": "green", "fail": "red", "skip": "yellow"}
_WORDS = {"good": "pass", "yes": "pass", "y": "pass", "bad": "fail", "no": "fail", "n": "fail"}
_WORDS |= {key: word for word in (*_COLOURS, "undo", "quit") for key in (word, word[0])}


class Screen(Protocol):
    def strong(self, text: str, colour: str | None = None) -> str: ...

    def note(self, *lines: str) -> None:
        """Lines that stay."""

    def show(self, live: list[str]) -> None:
        """Lines that the next call replaces."""

    def copy(self, data: bytes) -> None:
        """What a probe printed."""

    def ask(self, question: str) -> str | None:
        """None at the end of input."""


class Transcript(Observer):
    def __init__(self, runner: Runner, screen: Screen, show_output: bool) -> None:
        self._runner, self._finder, self._setup = runner, runner.finder, runner.setup
        self._screen, self._show_output, self._name = screen, show_output, runner.setup.name
        self.summary = summary_of(self._setup.solved) if self._setup.solved else None
        self._watched: dict[int, tuple[Trial, float]] = {}
        self._has_shown_a_reading = False
        self._with_tolerance = None
        if self.summary and self._setup.settings.tolerance.amount:
            self._with_tolerance = IndexFinder(self._setup).policy.forecast()

    def began(self) -> None:
        finder, journal = self._finder, self._finder.history.journal
        assert journal
        lines = opening_lines(self._setup, self.summary, self._with_tolerance, self._screen.strong)
        lines += ["", f"Journal: {journal.path}"]
        if self._runner.program:
            lines.append(f"Output of the probes: {journal.logs}")
        if self._setup.options.setup:
            lines.append(f"Output of the setup: {journal.logs / SETUP_LOGS}")
        if probes := len(finder.observations.probes):
            lines.append(f"Resuming after {counted(probes, 'probe')}: {Wording(finder).bracket()}.")
        for index, rule in finder.unfinished.items():
            fate = "runs again (see --unfinished)" if rule == "retry" else f"counts as '{rule}'"
            lines.append(f"The probe of {self._name(index)} never ended, and {fate}.")
        self._screen.note(*lines, "")

    def started(self, trial: Trial) -> None:
        if self._runner.program:
            number = len(self._finder.observations.probes) + len(self._finder.running)
            heading = self._screen.strong(f"Probe {number}: {self._name(trial.at)}")
            self._screen.note(f"{heading}  ({self._position()})")
            self._watched[trial.slot] = (trial, time.monotonic())

    def tick(self) -> None:
        if self._show_output and self._setup.settings.jobs == 1:
            for trial, _ in self._watched.values():
                self._copy_output(trial)
            return
        ages = [(trial.at, time.monotonic() - began) for trial, began in self._watched.values()]
        self._screen.show(
            [f"  {self._name(at)} running for {duration(age)}" for at, age in ages if age >= 1]
        )

    def ended(self, trial: Trial, ended: Ended) -> None:
        if self._watched.pop(trial.slot, None) is None:
            if not ended.was_run:
                self._screen.note(f"Skipped {self._name(trial.at)} ({ended.detail})")
            return
        if self._show_output:
            self._copy_output(trial)
        if ended.outcome == "abort":
            self._screen.note(*self.output_tail(trial.at))
            return
        observations = self._finder.observations
        outcome = self._screen.strong(ended.outcome, _COLOURS.get(ended.outcome))
        detail = f" ({ended.detail})" if ended.detail else ""
        if self._setup.options.regression and ended.reading is not None:
            outcome, detail = amount(ended.reading, reading_kind(self._setup)), ","
        paid = observations.cost_model.money(observations.probes[-1][1])
        cost = "" if self._setup.timed else f", cost {show(paid)}"
        which = f"{self._name(trial.at)}: " if self._setup.settings.jobs > 1 else ""
        if ended.setup_seconds:
            cost += f", after {duration(ended.setup_seconds)} of setup"
        self._screen.note(f"  {which}{outcome}{detail} in {duration(ended.seconds)}{cost}")
        if ended.source and not self._has_shown_a_reading:
            self._has_shown_a_reading = True
            self._screen.note(f"  read from: {ended.source.text}")

    def ask(self, trial: Trial) -> Verdict:
        screen = self._screen
        screen.note(f"Try {screen.strong(self._name(trial.at))}  ({self._position()})")
        if trial.place and self._setup.options.worktree:
            screen.note(f"  It is checked out in {trial.place.folder}; changes there are not kept.")
        while (line := screen.ask("  pass, fail, skip, undo or quit?")) is not None:
            word = _WORDS.get(line.lower())
            if word == "quit":
                break
            if word is None:
                screen.note(f"  {quoted(line)} is none of these.")
            elif word == "undo" and not self._finder.observations.probes:
                screen.note("  There is nothing to undo.")
            else:
                return Verdict(word, "by hand")
        return Verdict("abort", "stopped by hand")

    def closing(self, wording: Wording) -> list[str]:
        setup, conclusion, status = self._setup, wording.conclusion, wording.ending.status
        strong, observations = self._screen.strong, self._finder.observations
        reason = wording.bracket() if status == "aborted" else wording.reason()
        lines = [strong(f"{status.replace('_', ' ').capitalize()}: {reason}.")]
        if conclusion.culprit is not None:
            subject, origin = self._runner.describe(conclusion.culprit)
            kind, name = "passing" if setup.options.fix else "bad", self._name(conclusion.culprit)
            title = "commit that did it" if setup.options.regression else f"first {kind} commit"
            lines = [strong(f"The {title} is {name}: {subject}"), origin]
            lines.append(f"Tested: {reason}.")
            if setup.likely and not setup.likely.includes(conclusion.culprit):
                lines.append("It is not among the commits for --path, so the others were searched.")
        has_more_to_say = conclusion.step or not setup.options.regression
        if status in ("conflict", "budget", "ambiguous") and has_more_to_say:
            title = "Tested" if conclusion.confidence is None else "So far"
            lines.append(f"{title}: {wording.bracket()}.")
        if setup.settings.margin and conclusion.passed is not None and status != "conflict":
            safe = setup.settings.safe(conclusion.passed)
            name = "outside the range" if safe is None else self._name(safe)
            lines.append(f"Safe by the margin: {name} (not tested).")
        lines += [*wording.remarks(), *wording.readings(), *wording.age()]
        if candidates := list(map(self._name, conclusion.candidates or ())):
            side = "shift" if setup.options.regression else "failing side"
            lines.append(f"The {side} may begin at: {listed(candidates)}.")
        if skipped := list(map(self._name, observations.never_judged())):
            lines.append(f"Skipped: {listed(skipped)}.")
        cost = "" if setup.timed else f"cost {show(observations.spent)} as declared, and "
        took = duration(sum(each.seconds for each, _ in observations.probes))
        if builds := [x.setup_seconds for x, _ in observations.probes if x.setup_seconds]:
            took += f", and {counted(len(builds), 'setup')} took {duration(sum(builds))}"
        lines.append(f"{counted(len(observations.probes), 'probe')} {cost}took {took}.")
        if self.summary:
            lines.append(prediction_line(self.summary.plan, self._with_tolerance))
        return lines + (self._chart(wording.conclusion) if setup.options.regression else [])

    def output_tail(self, index: int | None) -> list[str]:
        tails = self._runner.processes.output_tail if self._runner.processes else {}
        if index is None or not tails.get(index):
            return []
        return [f"The output for {self._name(index)} ends:", *(f"  | {x}" for x in tails[index])]

    def _chart(self, conclusion: Conclusion) -> list[str]:
        readings: dict[int, list[float]] = {at: [] for at in conclusion.rests_on}
        for each, _ in self._finder.observations.probes:
            if each.at in readings and each.reading is not None:
                readings[each.at].append(each.reading)
        step_at = max((at for at in conclusion[:2] if at is not None), default=None)
        if len(readings) < 2:
            return []
        kind = reading_kind(self._setup)
        return ["", *chart(readings, step_at, self._name, kind, self._screen.strong)]

    def _position(self) -> str:
        finder, timed = self._finder, self._setup.timed
        if timed and not finder.observations.probes:
            return position(finder)
        forecast = None if self.summary else finder.policy.forecast()
        if forecast and timed:
            forecast /= self._setup.settings.jobs
        return f"{position(finder)}, {money_words(finder.observations.spent, forecast, timed)}"

    def _copy_output(self, trial: Trial) -> None:
        for output in self._runner.processes.outputs(trial) if self._runner.processes else ():
            while data := output.unread():
                self._screen.copy(data)
