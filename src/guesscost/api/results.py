"""How a probe went, and how a search ended."""

import math
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

from guesscost.core.amounts import Amount, Exact, counted, show
from guesscost.search.conclusions import Seen, Status
from guesscost.search.index_finder import IndexFinder
from guesscost.search.text.result_text import ResultText
from guesscost.verdicts.events import Ended

Value = TypeVar("Value")


class _MoreFields:
    """Callers may unpack these tuples, so a new fact is an attribute, named in `MORE`.

    The methods of a named tuple take those along, as keywords.
    """

    MORE: ClassVar[tuple[str, ...]] = ()

    def __new__(cls, *args: Any, **fields: Any) -> Self:
        more = {name: fields.pop(name) for name in cls.MORE if name in fields}
        self = super().__new__(cls, *args, **fields)
        vars(self).update(more)
        return self

    def _asdict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*cast(Any, self)._fields, *self.MORE)}

    def _replace(self, **changes: Any) -> Self:
        fields = self._asdict()
        if unknown := changes.keys() - fields.keys():
            raise ValueError(f"Got unexpected field names: {sorted(unknown)}")
        return type(self)(**fields | changes)

    __replace__ = _replace


class _Probe(NamedTuple, Generic[Value]):
    value: Value
    outcome: str
    cost: Amount  # As declared, or in seconds if prices are learned.
    seconds: float


class Probe(_MoreFields, _Probe[Value]):
    MORE = ("reading", "readings")
    reading: float | None = None
    readings: dict[str, float] | None = None  # By the words of each requirement, if finite.

    def __repr__(self) -> str:
        reading = "" if self.reading is None else f", reading {self.reading}"
        return f"<Probe of {self.value}: {self.outcome} in {self.seconds:.3g} s{reading}>"


class Shift(NamedTuple):
    """The readings on the two sides of a step, lower value first."""

    before: float
    after: float
    ratio: float | None  # None if `before` is zero.
    share: float | None  # Of the change between the ends. None if those read the same.
    metric: str | None = None  # Its name. None for a lone number, or for what we measured.


class ReadFrom(NamedTuple):
    """A metric that was judged, and one line that it was read from."""

    metric: str | None  # None for a lone number.
    line: str


class _Result(NamedTuple, Generic[Value]):
    status: Status
    passed: Value | None
    failed: Value | None
    spent: Amount
    probes: list[Probe[Value]]
    skipped: list[Value]  # Tried, but never with a verdict.
    candidates: list[Value] | None  # If ambiguous, what may be the failing value at the boundary.
    reason: str


class Result(_MoreFields, _Result[Value]):
    """How a search ended. `passed` and `failed` are the tested values nearest the boundary."""

    MORE: ClassVar[tuple[str, ...]] = (
        "passed_text",
        "failed_text",
        "safe",
        "confidence",
        "passing_side",
        "failing_side",
        "interval",
        "shift",
        "read_from",
    )
    passed_text: str | None = None
    failed_text: str | None = None
    safe: Value | None = None  # Not tested.
    confidence: float | None = None
    interval: tuple[Value, Value] | None = None  # Where failing may begin.
    passing_side: Seen | None = None
    failing_side: Seen | None = None
    shift: Shift | None = None
    read_from: list[ReadFrom] | None = None  # One for each limit on what a probe printed.

    def __repr__(self) -> str:
        probes = counted(len(self.probes), "probe")
        names = [repr(each.metric) for each in self.read_from or () if each.metric]
        by = f", by {' and '.join(names)}" if names else ""
        return f"<Result {self.status}: {self.reason}{by}; {probes} cost {show(self.spent)}>"

    def _repr_html_(self) -> str:
        from guesscost.explaining.notebook import search_html

        rows = [(*each, each.reading) for each in self.probes]
        culprit = getattr(self, "culprit", None)
        lines = [f"The first commit with the change is {culprit}."] if culprit else []
        lines += [f"{x.metric or 'It'} was read from: {x.line}" for x in self.read_from or ()]
        return search_html(self.status, self.reason, lines, rows)


class CommitResult(Result[str]):
    """The values are full hashes. `culprit` is the first bad commit, if one is proven."""

    MORE = (*Result.MORE, "culprit")
    culprit: str | None = None


def probe_of(finder: IndexFinder, ended: Ended, cost: Exact) -> Probe[Any]:
    value, money = finder.spec.statement.values[ended.at], finder.observations.cost_model.money
    probe: Probe[Any] = Probe(value, ended.outcome, money(cost), ended.seconds)
    probe.reading = ended.reading
    probe.readings = {
        x.words: x.reading for x in ended.required if math.isfinite(x.reading)
    } or None
    return probe


def result_of(words: ResultText) -> Result[Any]:
    finder, found, status = words.finder, words.conclusion, words.ending.status
    spec, observations = finder.spec, finder.observations
    values, value_at = spec.statement.values, spec.statement.value_at
    result: Result[Any] = (CommitResult if spec.graph else Result)(
        status,
        value_at(found.passed),
        value_at(found.failed),
        observations.spent,
        [probe_of(finder, *each) for each in observations.probes],
        list(map(value_at, observations.never_judged())),
        None if found.candidates is None else list(map(value_at, found.candidates)),
        words.reason(),
    )
    result.passed_text = None if found.passed is None else values.text(found.passed)
    result.failed_text = None if found.failed is None else values.text(found.failed)
    result.confidence = found.confidence
    result.interval = found.interval and (values[found.interval[0]], values[found.interval[1]])
    result.passing_side, result.failing_side = found.sides or (None, None)
    shown = words.shown_probe
    sources = [metric for _, metric in spec.settings.judge.sources(shown)] if shown else []
    result.read_from = [ReadFrom(each.name or None, each.line) for each in sources] or None
    if step := found.step:
        ratio = step.after / step.before if step.before else None
        metric = result.read_from[0].metric if result.read_from else None
        result.shift = Shift(step.before, step.after, ratio, step.share, metric)
    if found.passed is not None and status != "conflict":
        result.safe = value_at(spec.settings.safe(found.passed))
    if isinstance(result, CommitResult):
        result.culprit = value_at(found.culprit)
    return result
