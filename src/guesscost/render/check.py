"""The verdict on someone's solution, in words and as a document."""

from typing import Any

from guesscost.core.amounts import in_full
from guesscost.render.text import Emphasis
from guesscost.reports.check import Check
from guesscost.reports.explanation import MOST_IN_TABLE


def check_lines(check: Check, seconds: float, strong: Emphasis) -> list[str]:
    n, got, failure, output_tail = check.attempt
    if check.status == "right":
        return [strong(f"Right for every n from 1 to {n}.")]
    if failure:
        headline, advice = {
            "crash": (f"It crashed at n = {n}.", ""),
            "no_answer": (f"It gave no answer for n = {n}.", "A program must print a number."),
            "recursion": (
                f"It hit the recursion limit at n = {n}.",
                "Check that the ranges shrink, and that empty ones and single numbers end it.",
            ),
            "timeout": (
                f"It took over {seconds:g} s for n = {n}.",
                "Does it remember each range's cost? If it is only slow, raise --timeout.",
            ),
        }[failure]
        before = f"It is right for every n up to {n - 1}." if n > 1 else ""
        return list(
            filter(None, [strong(headline), *(f"  {x}" for x in output_tail), before, advice])
        )
    shown = got if isinstance(got, str) else in_full(got or 0)
    lines = [strong(f"Wrong for n = {n}: it gives {shown}, and the answer is {check.expected}.")]
    if check.mistake:
        lines += [
            f"Up to n = {check.compared}, it answers like a solution that {check.mistake.what}.",
            check.mistake.remedy,
        ]
    lines.append(f"To see why: guesscost explain {n}")
    if 1 < n <= MOST_IN_TABLE:
        lines.append(f"To compare each range: guesscost explain {n} --table")
    return lines


def check_document(check: Check) -> dict[str, Any]:
    return {
        "status": check.status,
        "n": check.attempt.n,
        "got": check.attempt.got,
        "expected": check.expected,
        "cause": check.mistake.name if check.mistake else check.attempt.failure,
    }
