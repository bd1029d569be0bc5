"""Check someone's solution of the game."""

from collections.abc import Sequence
from contextlib import closing

from guesscost.reports.check import Check, check_of
from guesscost.running.checking import attempts


def check_file(path: str, up_to: int, seconds: float) -> Check:
    with closing(attempts.of_file(path, up_to, seconds)) as tried:
        return check_of(tried)


def check_command(args: Sequence[str], up_to: int, seconds: float) -> Check:
    with closing(attempts.of_command(args, up_to, seconds)) as tried:
        return check_of(tried)
