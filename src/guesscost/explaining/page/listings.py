"""The code that the page shows beside its table: in order of length, and as a recursion."""

from guesscost.explaining.page.contents import Page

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
    by_mean = page.summary.headline.standing.objective == "mean"
    is_short = page.plain and not by_mean
    rests = {"lower": " + C(l, x - 1)", "higher": " + C(x + 1, r)", "hit": ""}
    terms = {word: f'price(x, "{word}"){rests[side]}' for side, word in page.words.items()}
    if by_mean:
        weighted = [f'chance("{word}", x, l, r)\n* ({term})' for word, term in terms.items()]
        guess = "\n+ ".join(weighted)
    elif is_short:
        guess = "x + max(C(l, x - 1), C(x + 1, r))"
    else:
        guess = "max(" + ",\n    ".join(terms.values()) + ")"
    # A game's guess cannot be answered by a side without values.
    nothing = "-inf" if "hit" in page.words and not (is_short or by_mean) else "0"
    indexed = guess.replace("C(l, x - 1)", "C[l, x - 1]").replace("C(x + 1, r)", "C[x + 1, r]")
    return [
        BY_LENGTH.format(
            empty="int" if nothing == "0" else "lambda: -inf",
            least=2 if is_short else 1,
            guess=indexed.replace("\n", "\n" + " " * 16),
        ),
        RECURSION.format(
            ended=">=" if is_short else ">",
            nothing=nothing,
            guess=guess.replace("\n", "\n" + " " * 8),
        ),
    ]
