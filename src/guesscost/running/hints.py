"""The likely mistakes behind a result: a broken command, the wrong direction, a faulty test."""

import os
import re
from collections.abc import Callable, Sequence

from guesscost.errors import on_command_line, option
from guesscost.running.events import Ended
from guesscost.running.setup import Setup

PYTEST_FAULTS = ("exit 2", "exit 3", "exit 4", "exit 5")  # Its exit 1 alone means a failed test.


def mistakes(
    status: str, verdicts: Sequence[Ended], setup: Setup, command: Sequence[str]
) -> list[str]:
    values, low_passes = setup.statement.values, setup.settings.low_passes
    side, other = ("low", "high") if low_passes else ("high", "low")
    turn = f"If it is the {other} values that pass, give {option('passing', other)}."
    if status == "all_pass":
        return [turn if setup.settings.is_open else f"{turn} Otherwise, widen the range."]
    if status == "none_pass":
        end = values.text(0 if low_passes else values.count - 1)
        lines = [turn, f"If the {side}est value, {end}, fails for its own reasons, leave it out."]
        if command and not any(verdict.reading is not None for verdict in verdicts):
            lines.insert(0, f"The command may be broken: try it by hand with {end}.")
        return lines
    ends_disagree = status == "conflict" and setup.settings.ends and len(verdicts) == 2
    return [turn] if ends_disagree else []


def odd_endings(
    verdicts: Sequence[Ended], command: Sequence[str], name: Callable[[int], str]
) -> list[str]:
    endings = {
        verdict.detail: verdict.at
        for verdict in verdicts
        if verdict.outcome == "fail" and re.fullmatch(r"exit [0-9]+", verdict.detail)
    }
    is_pytest = "pytest" in map(os.path.basename, command)
    if len(endings) < 2 and not (is_pytest and endings.keys() & set(PYTEST_FAULTS)):
        return []
    seen = ", ".join(f"{ending} (at {name(at)})" for ending, at in endings.items())
    code = max(endings, key=lambda ending: ending != "exit 1").removeprefix("exit ")
    rule = option("on", f"{code}=skip" if on_command_line.get() else {int(code): "skip"})
    return [
        f"Failures ended with {seen}. If exit {code} is a fault of the test itself, "
        f"search afresh with {rule}."
    ]
