"""The code that the page shows beside its table: in order of length, and as a recursion."""

from guesscost.reports.page import Page

BY_LENGTH = """\
def table(n):
    C = defaultdict({empty})
    for size in range({least}, n + 1):
        for l in range(1, n - size + 2):
            r = l + size - 1
            C[l, r] = min(
                {guess}
                for x in range(l, r + 1)
            )
    return C"""

RECURSION = """\
from functools import cache

@cache
def C(l, r):
    if l {ended} r:
        return {nothing}
    return min(
        {guess}
        for x in range(l, r + 1)
    )"""


def listings(page: Page) -> list[str]:
    """Unless the game is the plain one, l, r and x are positions from 1."""
    if page.plain:
        guess = "x + max(C(l, x - 1), C(x + 1, r))"
    else:
        rests = {"lower": " + C(l, x - 1)", "higher": " + C(x + 1, r)", "hit": ""}
        terms = [
            f'price(x, "{page.words[side]}"){rests[side]}' for side in rests if side in page.words
        ]
        guess = "max(" + ",\n".join(terms) + ")"
    # A game's guess cannot be answered by a side without values.
    nothing = "-inf" if "hit" in page.words and not page.plain else "0"
    indexed = guess.replace("C(l, x - 1)", "C[l, x - 1]").replace("C(x + 1, r)", "C[x + 1, r]")
    return [
        BY_LENGTH.format(
            empty="int" if nothing == "0" else "lambda: -inf",
            least=2 if page.plain else 1,
            guess=indexed.replace("\n", "\n" + " " * 20),
        ),
        RECURSION.format(
            ended=">=" if page.plain else ">",
            nothing=nothing,
            guess=guess.replace("\n", "\n" + " " * 12),
        ),
    ]
