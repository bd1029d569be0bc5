"""A user's regular expression, which is given only so long to run."""

import math
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from guesscost.errors import InputError, option
from guesscost.verdicts.events import UnreadableError

if TYPE_CHECKING:
    from regex import Match

MOST_SECONDS = 3  # For one text. A pattern that does not backtrack takes a hundredth of that.
MOST_REPEATS = 10**5  # Compiling takes memory for each repeat that a count such as {9} demands.


class Pattern:
    """The pattern that was given for the option `name`."""

    def __init__(self, given: str, name: str) -> None:
        import regex  # Unlike `re`, it can be given a time limit.

        self.text, self._name = given, name
        try:
            if _repeats(given) > MOST_REPEATS:
                raise regex.error(f"its counts demand over {MOST_REPEATS} repeats")
            self._compiled = regex.compile(given, regex.MULTILINE)
        except (regex.error, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"{option(name)} is no regular expression: {error}; fix it") from None

    def matches(self, text: str) -> Iterator["Match[str]"]:
        r"""Yield each match. `$` also fits before \r\n, unless the pattern asks for the \r."""
        if "\r" not in self.text and r"\r" not in self.text:
            text = text.replace("\r\n", "\n")
        deadline = time.process_time() + MOST_SECONDS
        try:
            for found in self._compiled.finditer(text, timeout=MOST_SECONDS):
                yield found
                if time.process_time() > deadline:  # Each match may be just quick enough.
                    raise TimeoutError
        except TimeoutError:
            raise UnreadableError(
                f"{option(self._name)} took over {MOST_SECONDS} s on its output",
                "simplify the pattern, above all any .* at its start and any nested repeat",
            ) from None


def _repeats(pattern: str) -> int:
    """Return a bound on the repeats, as if all groups with a count were nested."""
    counts = re.findall(r"(\)?)\{([0-9]{1,18})", pattern)
    of_groups = math.prod(int(count) or 1 for is_a_group, count in counts if is_a_group)
    return of_groups * max(
        (int(count) for is_a_group, count in counts if not is_a_group), default=1
    )
