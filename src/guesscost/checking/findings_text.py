"""The verdict on someone's solution, in words and as a document."""

from typing import Any

from guesscost.checking.findings import Check, Proof
from guesscost.core.amounts import in_full
from guesscost.display.columns import Emphasis
from guesscost.explaining.explanation import MOST_IN_TABLE

_NOTHING = ("None", "null", "undefined")


def check_lines(check: Check, seconds: float, strong: Emphasis) -> list[str]:
    if check.status == "right":
        first, rest = f"Right for every n from 1 to {check.attempt.n}.", []
    else:
        first, *rest = _failure_lines(check, seconds) if check.attempt.failure else _wrong(check)
    if check.attempt.printed:
        slow = check.attempt.failure == "timeout"
        rest.append("It also prints, which takes time." if slow else "What it printed was ignored.")
        if check.attempt.got in _NOTHING:
            rest[-1] = "It prints, but returns nothing: return the answer."
    return [strong(first), *rest]


def _failure_lines(check: Check, seconds: float) -> list[str]:
    n, _, failure, output_tail, _ = check.attempt
    assert failure
    headline, advice = {
        "compile": ("It does not compile.", ""),
        "crash": (f"It crashed at n = {n}.", ""),
        "index": (
            f"It used an index out of range at n = {n}.",
            "A guess at either end of lo..hi looks at the empty range lo..lo-1 or hi+1..hi. "
            "Give the table n + 2 rows and columns.",
        ),
        "no_answer": (
            f"It gave no answer for n = {n}.",
            "A function must return a number, and a program must print one.",
        ),
        "recursion": (
            f"It hit the recursion limit at n = {n}.",
            "Check that the ranges shrink, and that empty ones and single numbers end it.",
        ),
        "memory": (
            f"It ran out of memory at n = {n}.",
            "A table of n by n numbers is enough. Does a loop keep adding to something?",
        ),
        "timeout": (
            f"It took over {seconds:g} s for n = {n}.",
            "So small a size should take no time: look for a loop that never ends."
            if n < 10
            else "Does it remember each range's cost? If it is only slow, raise --timeout.",
        ),
    }[failure]
    before = f"It is right for every n up to {n - 1}." if n > 1 else ""
    return list(filter(None, [headline, *(f"  {x}" for x in output_tail), before, advice]))


def _wrong(check: Check) -> list[str]:
    n, got = check.attempt[:2]
    shown = got if isinstance(got, str) else in_full(got or 0)
    lines = [f"Wrong for n = {n}: it gives {shown}, and the answer is {check.expected}."]
    for place, mistake in enumerate(() if got in _NOTHING else check.mistakes):
        how = "Or" if place else f"Up to n = {check.compared}, it answers"
        lines += [f"{how} like a solution that {mistake.what}.", mistake.remedy]
    lines += ["", *_proof_lines(n, check.expected, check.proof)]
    more = f"guesscost explain {n}" + (" --table" if 1 < n <= MOST_IN_TABLE else "")
    return [*lines, f"To see more: {more}"]


def _proof_lines(n: int, expected: int, proof: Proof | None) -> list[str]:
    if not proof:
        return ["With one number, the first guess is right, and a right guess is free."]
    x, sides = proof.guess, []
    for word, lo, hi, cost in ("lower", 1, x - 1, proof.below), ("higher", x + 1, n, proof.above):
        if lo < hi:
            sides.append(f"  If it is {word}, {lo}..{hi} costs {cost} more at worst.")
        elif lo == hi:
            sides.append(f"  If it is {word}, it is {lo}, and a right guess is free.")
    total = f"{x} + max({proof.below}, {proof.above}) = {expected}"
    others = ", ".join(f"{guess} needs {cost}" for guess, cost in proof.others.items())
    which = "" if len(proof.others) == n - 1 else " Nearby,"
    return [
        f"{expected} is enough: guess {x} first, and pay at most {total}.",
        *sides,
        f"No other first guess needs less{'.' if which else ':'}{which} {others}.",
    ]


def check_document(check: Check) -> dict[str, Any]:
    return {
        "status": check.status,
        "n": check.attempt.n,
        "got": check.attempt.got,
        "expected": check.expected,
        "cause": check.mistakes[0].name if len(check.mistakes) == 1 else check.attempt.failure,
    }
