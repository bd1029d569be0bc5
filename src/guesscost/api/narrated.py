"""A real search as the command line carries it out: with a journal, and told as it goes."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from guesscost.api.results import result_of
from guesscost.api.running import Command, program_of
from guesscost.errors import GuesscostError, InputError
from guesscost.inputs.run_options import Options
from guesscost.render.conclusions import Wording
from guesscost.render.hints import hints
from guesscost.render.run import plan_document
from guesscost.render.transcript import Screen, Transcript
from guesscost.running.conclusions import Ending
from guesscost.running.runner import Runner
from guesscost.running.setup import set_up


class Report(NamedTuple):
    """All there is to say at the end."""

    status: str
    reason: str
    was_interrupted: bool
    is_out_of_budget: bool
    journal: str | None
    document: dict[str, Any]
    lines: list[str]
    grounds: list[str]  # Those of the lines that the document lacks.
    advice: list[str]
    disputed: list[str]  # The values whose verdicts contradict each other.
    rest: list[tuple[str, str]]  # The stretches that hold a further shift.


class NarratedSearch:
    """Without a command, the screen is asked for each verdict."""

    def __init__(self, runner: Runner, screen: Screen, show_output: bool) -> None:
        self._runner, self._transcript = runner, Transcript(runner, screen, show_output)

    @classmethod
    def of_values(
        cls, command: Command | None, options: Options, screen: Screen, show_output: bool
    ) -> Self:
        return cls(
            Runner(set_up(options), program_of(command) if command else None), screen, show_output
        )

    @classmethod
    def of_commits(
        cls,
        command: Command | None,
        ends: tuple[str | None, str],
        options: Options,
        screen: Screen,
        show_output: bool,
    ) -> Self:
        from guesscost.running.bisecting import CommitRunner  # `run` need not wait for git's code.

        runner = CommitRunner(program_of(command) if command else None, *ends, Path.cwd(), options)
        return cls(runner, screen, show_output)

    def carry_out(self) -> Report:
        """Ctrl-C and faults on the way end the search, and are reported with what is known."""
        finder, was_interrupted = self._runner.finder, False
        try:
            self._runner.run(self._transcript, always_journal=True)
        except KeyboardInterrupt:
            finder.stop(Ending("aborted", "error", facts=("interrupted",)))
            was_interrupted = True
        except InputError:
            raise
        except GuesscostError as error:
            finder.stop(Ending("aborted", "error", facts=(error,)))
        return self._report(Wording(finder), was_interrupted)

    def _report(self, wording: Wording, was_interrupted: bool) -> Report:
        finder, transcript, program = self._runner.finder, self._transcript, self._runner.program
        result, conclusion, name = result_of(wording), wording.conclusion, finder.setup.name
        journal = str(finder.history.journal.path) if finder.history.journal else None
        first = result.probes[0].value if result.probes else None
        document = result._asdict() | {
            "interval": result.interval and list(result.interval),
            "journal": journal,
            "plan": plan_document(
                transcript.summary, first, finder.observations.cost_model.rounded
            ),
        }
        tail = transcript.output_tail(conclusion.failed) if result.status == "none_pass" else []
        has_news = journal and (result.probes or result.status != "aborted")
        return Report(
            result.status,
            result.reason,
            was_interrupted,
            wording.ending.cause == "budget",
            journal,
            document,
            transcript.closing(wording) if has_news else [],
            wording.readings() + wording.age(),
            tail + hints(finder, result.status, program.args if program else ()),
            list(map(name, conclusion.disputed)),
            [(name(a), name(b)) for a, b in (conclusion.step.rest if conclusion.step else ())],
        )
