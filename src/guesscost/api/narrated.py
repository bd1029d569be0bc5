"""A real search as the command line carries it out: with a journal, and told as it goes."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from guesscost.api.results import result_of
from guesscost.api.running import Command, program_of
from guesscost.errors import GuesscostError, InputError
from guesscost.journal.masking import digests_of_secrets
from guesscost.probes.output import stored_tail
from guesscost.search.conclusions import Ending
from guesscost.search.options import Options
from guesscost.search.runner import Runner
from guesscost.search.spec import spec_for
from guesscost.search.text.closing import answer_lines, evidence_lines, tail_lines
from guesscost.search.text.figures import plan_document
from guesscost.search.text.hints import hints
from guesscost.search.text.metric_text import choice_lines
from guesscost.search.text.result_text import ResultText
from guesscost.search.text.resuming import options_to_go_on
from guesscost.api.transcript import Screen, Transcript


class Report(NamedTuple):
    """All there is to say at the end."""

    status: str
    reason: str
    was_interrupted: bool
    journal: Path | None
    document: dict[str, Any]
    evidence: list[str]
    answer: list[str]
    caveats: list[str]  # Those lines of the answer that the document lacks.
    advice: list[str]
    go_on: list[str] | None  # The options for `resume`, if the search can go on.
    rest: list[tuple[str, str]]  # The stretches that hold a further shift.
    choices: list[str]  # The metrics to choose from, if that is why it stopped.
    unclear_rule: str | None  # The `--require` that such a choice replaces.


class NarratedSearch:
    """Without a command, the screen is asked for each verdict."""

    commits: tuple[list[str], list[str]] | None = None  # The ends and the skips, by their hashes.

    def __init__(self, runner: Runner, screen: Screen, show_output: bool) -> None:
        self._runner, self._transcript = runner, Transcript(runner, screen, show_output)

    @classmethod
    def of_values(
        cls, command: Command | None, options: Options, screen: Screen, show_output: bool
    ) -> Self:
        return cls(
            Runner(spec_for(options), program_of(command) if command else None), screen, show_output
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
        from guesscost.search.bisecting import CommitRunner  # `run` need not wait for git's code.

        runner = CommitRunner(program_of(command) if command else None, *ends, Path.cwd(), options)
        search = cls(runner, screen, show_output)
        search.commits = runner.by_hashes
        return search

    def carry_out(self, args: list[str]) -> Report:
        """Ctrl-C and faults on the way end the search, and are reported with what is known."""
        finder, was_interrupted = self._runner.finder, False
        try:
            self._runner.run(self._transcript, args)
        except KeyboardInterrupt:
            finder.stop(Ending("aborted", "error", facts=("interrupted",)))
            was_interrupted = True
        except InputError:
            raise
        except GuesscostError as error:
            finder.stop(Ending("aborted", "error", facts=(error,)))
        return self._report(ResultText(finder), was_interrupted, args)

    def _report(self, words: ResultText, was_interrupted: bool, args: list[str]) -> Report:
        finder, transcript, program = self._runner.finder, self._transcript, self._runner.program
        result, conclusion, name = result_of(words), words.conclusion, finder.spec.name
        journal = finder.history.journal
        first = result.probes[0].value if result.probes else None
        document = result._asdict() | {
            "interval": result.interval and list(result.interval),
            "journal": journal and str(journal.path),
            "plan": plan_document(
                transcript.summary, first, finder.observations.cost_model.rounded
            ),
        }
        has_news = journal and (result.probes or result.status != "aborted")
        answer = answer_lines(words, self._runner.describe) if has_news else []
        evidence = evidence_lines(words, transcript.prediction) if has_news else []
        go_on, shown = options_to_go_on(words), _most_telling(words)
        tail, value = [], None if shown is None else finder.spec.statement.values.text(shown)
        choices, rule = [], None
        if words.ending.cause == "question":
            _, limit, offered = words.ending.facts
            choices, rule = choice_lines(limit, offered), limit.rule
        if journal and value and shown is not None:
            tail = tail_lines(name(shown), stored_tail(journal.logs, value))
        if journal:
            stop = {"event": "stop", "status": result.status, "cause": words.ending.cause}
            said = [*(answer or [f"Aborted: {result.reason}."]), *choices]
            details = [each.detail for each, _ in finder.observations.probes]
            secrets = digests_of_secrets([*args, *said, *evidence, *tail, *details])
            lines = {"answer": said, "evidence": evidence, "secrets": secrets}
            journal.append_last(stop | lines | {"output": value, "go_on": go_on, "rule": rule})
        return Report(
            result.status,
            result.reason,
            was_interrupted,
            journal.real_path if journal else None,
            document,
            evidence + tail,
            answer,
            words.caveats(),
            hints(finder, result.status, program.args if program else ()),
            go_on,
            [(name(a), name(b)) for a, b in (conclusion.step.rest if conclusion.step else ())],
            choices,
            rule,
        )


def _most_telling(words: ResultText) -> int | None:
    """The value whose output to show: the culprit, or one at which a broken test went wrong."""
    conclusion, verdicts = words.conclusion, words.finder.observations.verdicts
    if words.ending.status == "none_pass":
        return conclusion.failed
    return verdicts[-1].at if words.ending.cause == "broken" else conclusion.culprit
