"""The child process that calls a Python solution: harness.py JOB N. It imports nothing of ours.

JOB is a JSON file with the solution's path and text. The last line of standard output is a JSON
object with its `answer`, or a `refusal` if it is unclear what to call.
"""

import builtins
import json
import numbers
import os
import sys
import traceback
import types
from collections.abc import Callable
from importlib import import_module
from typing import Any

NAMES = ("getMoneyAmount", "get_money_amount")
# Solutions from LeetCode use these modules, and the names in them, without importing them.
PRELOADED = ("math", "bisect", "collections", "functools", "heapq", "itertools", "typing")


class UnclearError(Exception):
    pass


def load(path: str, text: str) -> types.ModuleType:
    module = sys.modules["solution"] = types.ModuleType("solution")
    names = vars(module)
    for library in map(import_module, PRELOADED):
        public = getattr(library, "__all__", dir(library))
        names |= {
            n: getattr(library, n) for n in public if n[0] != "_" and not hasattr(builtins, n)
        }
    names |= {name: import_module(name) for name in (*PRELOADED, "sys")}
    names["__file__"], sys.argv, sys.path[0] = path, [path], os.path.dirname(os.path.abspath(path))
    exec(compile(text, path, "exec"), names)
    return module


def entry(module: types.ModuleType) -> Callable[[int], Any]:
    """By its name, or else the only function that takes one number."""
    owners: list[Any] = [module.Solution()] if hasattr(module, "Solution") else []
    owners.append(module)
    for owner in owners:
        for name in NAMES:
            if callable(named := getattr(owner, name, None)):
                return named  # type: ignore[no-any-return]
    members = {name: getattr(owner, name) for owner in owners for name in dir(owner)}
    own = {name: each for name, each in members.items() if name[0] != "_" and takes_one(each)}
    if len(own) == 1:
        return own.popitem()[1]  # type: ignore[no-any-return]
    if own:
        raise UnclearError(f"it has {' and '.join(own)}; name the one to test getMoneyAmount")
    raise UnclearError(
        "it has no function of n; define getMoneyAmount(n), or test a program with -- COMMAND {}"
    )


def takes_one(member: object) -> bool:
    import inspect

    if not callable(member) or isinstance(member, type):
        return False
    try:
        inspect.signature(member).bind(1)
    except (TypeError, ValueError):
        return False
    return getattr(member, "__module__", None) == "solution"


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        job, n = json.load(file), int(sys.argv[2])
    ours = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What the solution prints is no answer.
    try:
        answer = entry(load(job["path"], job["text"]))(n)
        is_number = isinstance(answer, numbers.Number) and not isinstance(answer, bool)
        reply = {"answer": str(answer) if is_number else repr(answer)}
    except UnclearError as error:
        reply = {"refusal": str(error)}
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == job["path"]]
        line, cause = lines[-1] if lines else None, str(error)
        if isinstance(error, SyntaxError) and not lines:
            line, cause = error.lineno, error.msg
        sys.stdout.flush()
        sys.exit(f"\n{f'line {line}: ' if line else ''}{type(error).__name__}: {cause}")
    print(json.dumps(reply), file=ours, flush=True)


if __name__ == "__main__":
    main()
