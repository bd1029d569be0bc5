"""Ask a Python file or a program for its answer to each n."""

import json
import re
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from guesscost.core.amounts import Exact
from guesscost.core.progress import report
from guesscost.errors import InputError
from guesscost.inputs.numbers import try_number
from guesscost.inputs.text import file_name, reading
from guesscost.reports.check import Attempt
from guesscost.running.events import Verdict
from guesscost.running.executors.executor import Trial
from guesscost.running.executors.processes import Processes, require_program
from guesscost.running.executors.program import Program
from guesscost.solvers import machine

MOST_AT_ONCE, TAIL_LINES, LONGEST_ANSWER = 8, 4, 60
_HARNESS = str(Path(__file__).with_name("harnesses") / "python.py")
_ENDINGS = {"timeout": "skip", "125": "fail"}  # So that "skip" means a time-out alone.
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d+(?:\.\d+)?(?:e[-+]?\d+)?|inf|infinity|nan)\b", re.I | re.A)
# As Python, Java, JavaScript, Ruby, Go and Rust put it.
_TOO_DEEP = re.compile(r"RecursionError|stack ?overflow|call stack size|stack level too deep", re.I)

Attempts = Generator[Attempt, None, None]


def of_file(path: str, up_to: int, seconds: float) -> Attempts:
    with reading(path, None) as text:  # tokenize.open would refuse UTF-16, as PowerShell saves it.
        job = json.dumps({"path": path, "text": text})

    def answer_in(output: str) -> str | None:
        reply = json.loads(output or "{}")
        if "refusal" in reply:
            raise InputError(f"{file_name(path)}: {reply['refusal']}")
        return str(reply["answer"]) if reply else None

    with TemporaryDirectory() as folder:
        (job_file := Path(folder, "job.json")).write_text(job, encoding="utf-8")
        args = [sys.executable, "-B", _HARNESS, str(job_file), "{}"]
        yield from _attempts(args, up_to, seconds, answer_in, min(machine.cores(), MOST_AT_ONCE))


def of_command(args: Sequence[str], up_to: int, seconds: float) -> Attempts:
    """One at a time, since a command may write files. Its answer is the last number it prints."""
    return _attempts(args, up_to, seconds, lambda output: [None, *_NUMBER.findall(output)][-1], 1)


def _attempts(
    args: Sequence[str],
    up_to: int,
    seconds: float,
    answer_in: Callable[[str], str | None],
    slots: int,
) -> Attempts:
    program = Program(args, seconds, _ENDINGS, grace=0)
    require_program(program)
    with (
        TemporaryDirectory() as logs,
        closing(Processes(program, Path(logs), None, slots)) as executor,
    ):
        executor.streams_apart = True
        for first in range(1, up_to + 1, slots):
            report("Checking", (first / up_to) ** 3)
            sizes = range(first, min(first + slots, up_to + 1))
            trials = [Trial(n, slot, n, n, str(n)) for slot, n in enumerate(sizes)]
            for trial in trials:
                executor.start(trial)
            verdicts: dict[int, Verdict] = {}
            while len(executor.idle()) < slots:
                verdicts |= {each.slot: each.verdict for each in executor.wait()}
            for trial in trials:
                yield _attempt(executor, trial, verdicts[trial.slot], answer_in)


def _attempt(
    executor: Processes, trial: Trial, verdict: Verdict, answer_in: Callable[[str], str | None]
) -> Attempt:
    output, errors = executor.outputs(trial)
    output_tail = tuple(errors.last_lines()[-TAIL_LINES:])
    if verdict.outcome == "skip":
        return Attempt(trial.at, None, "timeout")
    if verdict.outcome != "pass" and _TOO_DEEP.search(errors.end(2**20)):
        return Attempt(trial.at, None, "recursion")
    if verdict.outcome != "pass":
        return Attempt(trial.at, None, "crash", output_tail or (verdict.detail,))
    text = answer_in(output.end(2**26))
    if text is None:
        return Attempt(trial.at, None, "no_answer", output_tail)
    return Attempt(trial.at, _number_or_text(text))


def _number_or_text(text: str) -> Exact | str:
    try:
        number = try_number(text)
    except InputError:  # Too long to be a number of ours.
        number = None
    return "".join(filter(str.isprintable, text[:LONGEST_ANSWER])) if number is None else number
