"""Each way in which a search can end, with the facts that its sentence needs.

A field `at` always holds indexes of values. The sentence of a new one goes into the `reason` of
each text that it concerns.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from guesscost.core.amounts import Exact
from guesscost.journal.surroundings import Difference
from guesscost.search.spec import Spec
from guesscost.verdicts.events import Verdict
from guesscost.verdicts.limits import Limit
from guesscost.verdicts.metrics import Printed
from guesscost.verdicts.suggestions import Offer, choices

Status: TypeAlias = Literal[
    "found",
    "all_pass",
    "none_pass",
    "no_change",
    "ambiguous",
    "budget",
    "conflict",
    "aborted",
    "searching",
]


class Ending(Struct, frozen=True, kw_only=True):
    status: Status


class _Ambiguous(Ending, frozen=True, kw_only=True):
    status: Status = "ambiguous"


class _Aborted(Ending, frozen=True, kw_only=True):
    status: Status = "aborted"


class _Found(Ending, frozen=True, kw_only=True):
    status: Status = "found"


class _Conflict(Ending, frozen=True, kw_only=True):
    status: Status = "conflict"


class _AtALimit(Ending, frozen=True, kw_only=True):
    status: Status = "budget"


class Searching(Ending, frozen=True, kw_only=True):
    """The search has not ended."""

    status: Status = "searching"


class Found(_Found, frozen=True):
    """The two sides are neighbours, or within the tolerance. A flaky bisect says how sure it is."""

    is_within_tolerance: bool = False
    confidence: float | None = None


class Estimated(_Found, frozen=True):
    """Flaky verdicts place the boundary surely enough, or the middle of a gradual rise."""

    is_gradual: bool


class AllAlike(Ending, frozen=True):
    """All the values tested have one outcome, and the far end is among them."""

    tested: int


class OneRate(Ending, frozen=True):
    """Flaky probes fail equally often everywhere. A change under `least` may have gone unseen."""

    probes: int
    failed: int
    least: float


class OldEnd(Ending, frozen=True):
    """The oldest commit already has the outcome of the new end."""

    at: tuple[int, ...]


class ShallowEnd(Ending, frozen=True):
    """The oldest commit of a shallow clone already has the outcome of the new end."""

    at: tuple[int, ...]


class MergeBase(Ending, frozen=True):
    """GOOD is on a side branch, and where that left, the outcome is already that of the new end.

    `at` has the merge base, and then GOOD, which `is_good` if it was seen to differ.
    """

    at: tuple[int, ...]
    is_good: bool


class NewEnd(Ending, frozen=True):
    """The newest commit still has the outcome of the old end."""

    at: tuple[int, ...]


class NothingToNarrow(Ending, frozen=True):
    """The two ends of a search among mixtures do not differ, as this one shows."""

    at: tuple[int, ...]


class EndIsSkipped(_Ambiguous, frozen=True):
    """An end of a search among mixtures is skipped, or fails in another way."""

    at: tuple[int, ...]


class Contradiction(_Conflict, frozen=True):
    """The outcomes of two values cannot both be true."""

    at: tuple[int, ...]
    outcomes: tuple[str, str]


class Reversed(_Conflict, frozen=True):
    """Probes fail on the side that should pass, and pass on the other."""


class Hidden(_Ambiguous, frozen=True):
    """The boundary lies among skipped values, from the first of `at` to the last."""

    at: tuple[int, ...]


class Unproven(_Ambiguous, frozen=True):
    """Skips leave so many commits, any of which may be the culprit."""

    suspects: int


class Masked(_Ambiguous, frozen=True):
    """So many values fail in other ways than the one sought, and any may have brought it."""

    suspects: int


class TooManySkips(_Ambiguous, frozen=True):
    """`--max-skips` is reached."""

    in_a_row: int


class BrokenTest(_Ambiguous, frozen=True):
    """The first few probes, both ends among them, were all skipped."""

    tried: int


class RetestSkipped(_Ambiguous, frozen=True):
    """A probe for `--confirm` was skipped."""

    at: tuple[int, ...]


class AllSkipped(_Ambiguous, frozen=True):
    """Every value that could tell more was skipped."""


class NoShift(Ending, frozen=True):
    """Two ends read alike. It is "ambiguous" if skips kept the search from the real ends."""

    at: tuple[int, ...]


class Creep(_Ambiguous, frozen=True):
    """The readings change between two ends, but in no one step of `least` or more."""

    at: tuple[int, ...]
    before: float
    after: float
    least: float


class TooSlow(_Ambiguous, frozen=True):
    """Two values both time out, or nearly, so they cannot be compared."""

    at: tuple[int, ...]


class TooNoisy(_Ambiguous, frozen=True):
    """No shift is proven or ruled out."""

    runs: int
    noise: float


class Unsettled(_Ambiguous, frozen=True):
    """No step is proven in any of several metrics, but not all of them are quiet."""

    at: tuple[int, ...]
    runs: int


class NoneIsSafe(_Ambiguous, frozen=True):
    """Under a limit on noisy readings, no value is shown to pass in nine runs of ten."""

    runs: int


class Patchy(_Ambiguous, frozen=True):
    """Values that fail lie among those that pass, so the best may be among the untested."""


class Jagged(_Ambiguous, frozen=True):
    """Exact readings have many peaks, so the best may be among the untested."""


class MostProbes(_Ambiguous, frozen=True):
    """A flaky search has reached its own limit."""

    most: int


class LimitReached(_AtALimit, frozen=True):
    """The user's limit on this call is reached."""

    option: Literal["time_limit", "max_probes"]


class OverBudget(_AtALimit, frozen=True):
    """Another probe could pass the budget."""

    budget: Exact


class NoVerdict(_Aborted, frozen=True):
    """A probe gave no verdict. `go_on` has any flags that carry out the remedy."""

    at: tuple[int, ...]
    cause: str
    remedy: str
    go_on: tuple[str, ...]


class Question(_Aborted, frozen=True):
    """It is not certain which of a probe's metrics a limit is on."""

    at: tuple[int, ...]
    cause: str
    limit: Limit
    choices: Sequence[Offer]


class OtherSurroundings(_Aborted, frozen=True):
    """Probes run otherwise than in an earlier call. If `was_seen`, a verdict has shown that."""

    differences: Sequence[Difference]
    was_seen: bool = False


class Interrupted(_Aborted, frozen=True):
    """Ctrl-C, or a fault outside the probes, such as a full disk."""

    cause: str


class Unconfirmed(_Aborted, frozen=True):
    """Ctrl-C came while an answer was being tested again. `found` is how that would have ended."""

    found: Ending


# The ways to end while the change is still being sought.
CutShort: TypeAlias = (
    Hidden
    | TooManySkips
    | RetestSkipped
    | AllSkipped
    | TooNoisy
    | MostProbes
    | LimitReached
    | OverBudget
    | NoVerdict
    | OtherSurroundings
    | Interrupted
)


def ending_after_an_abort(
    spec: Spec, index: int, abort: Verdict, second: Printed | None = None
) -> Question | NoVerdict:
    """Return how a search ends on an abort: with a question, if a metric is to be chosen.

    `second` is what another value printed.
    """
    if abort.unclear is not None and abort.printed:
        limit, value = spec.settings.judge.limits[abort.unclear], spec.statement.values.text(index)
        if offered := choices(abort.printed, limit.words, limit.kind, value, second):
            return Question((index,), abort.detail, limit, offered)
    return NoVerdict((index,), abort.detail, abort.remedy, abort.go_on)
