"""From the options of a real search to what its policy starts from."""

from collections.abc import Callable, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import NamedTuple

from guesscost.core.problem import Prices, Problem
from guesscost.core.series import MOST_LISTED, Series
from guesscost.errors import InputError, LimitError, option, quoted
from guesscost.git.graph import Graph
from guesscost.inputs.costs import Cost
from guesscost.inputs.numbers.quantities import split_unit
from guesscost.inputs.statement import Statement
from guesscost.inputs.terms import Source, Terms, threshold_answers
from guesscost.inputs.values.kinds import Tolerance
from guesscost.inputs.values.mixtures import Mixtures
from guesscost.inputs.values.ranges import grid_ends
from guesscost.journal.retractions import Retraction, are_edits_on
from guesscost.notes import held, note
from guesscost.search.costs.models import CostModel, Priced, Sampled, Timed
from guesscost.search.lookahead import Lookahead
from guesscost.search.options import CONFIDENCE, Options
from guesscost.search.priors import LOG_TAIL, OPEN_TAIL, UNIFORM_TAIL, PowerLaw, Prior
from guesscost.search.settings import Settings
from guesscost.solvers.planning import BudgetTooLowError, Solved, check_aims, plan_for

OPEN_END = 10**18  # Where an open range stops.
MOST_PRICED = 20_000  # Without a plan, pricing more values than this is not worth the wait.


class Spec(NamedTuple):
    """A search's checked options, with the values, prices and plan that follow from them.

    Without a plan, the statement may give the values only, and `new_cost_model` the prices.
    """

    options: Options
    statement: Statement
    settings: Settings
    prior: Prior
    new_cost_model: Callable[[], CostModel]
    solved: Solved | None = None
    least_budget: str | None = None  # If the budget cannot guarantee an answer, one that would.
    graph: Graph | None = None  # If the values are commits.
    likely: Graph | None = None  # The part of the graph to search first.
    timed: bool = False  # Whether the costs are the probes' own times.
    failing_end: int | None = None  # The value whose failures are sought, if they are.
    has_edits: bool = False  # Whether the checkout has uncommitted work that the probes lack.
    uses_edits: bool = False  # Whether that goes onto each commit.
    checks_out: bool = False  # Whether each probe gets the files of a commit.

    @property
    def mixtures(self) -> Mixtures | None:
        """The values, if the part at fault is sought."""
        values = self.statement.values
        return values if isinstance(values, Mixtures) else None

    @property
    def has_limits_on_numbers(self) -> bool:
        """Whether readings decide the verdicts, and so may be followed along the values."""
        has_limits = any(each.has_bounds for each in self.settings.judge.limits)
        return has_limits and self.statement.values.numeric and not self.mixtures

    @property
    def shows_costs(self) -> bool:
        """Whether there are prices that mean something to the user, besides times."""
        return not self.timed and (self.options.has_prices or self.settings.budget is not None)

    def after(self, retractions: Sequence[Retraction]) -> "Spec":
        """Return the search as it goes on once these verdicts were taken back.

        If probes may have disturbed each other, each now runs alone, on a build of its own. After a
        contradiction it is flaky or noisy too; unless `--confirm` or a price wants that to end it.
        """
        causes = {each.cause for each in retractions}
        spec = self._replace(uses_edits=self.has_edits and are_edits_on(retractions))
        if not causes & {"contradiction", "shared builds", "noisy readings"}:
            return spec
        options, settings = self.options, copy(self.settings)
        options = options.but(jobs=1, worktree=options.in_worktrees)
        if "contradiction" in causes and settings.tests_again and not settings.confidence:
            options, settings.confidence = options.but(flaky=True), CONFIDENCE
        if "noisy readings" in causes and self.has_limits_on_numbers and not settings.confidence:
            settings.seeks_a_safe_value, settings.confidence = True, CONFIDENCE
        settings.jobs, settings.isolates, settings.tests_again = 1, True, False
        return spec._replace(options=options, settings=settings)

    def are_neighbours(self, low: int, high: int) -> bool:
        """Tell whether no value that matters lies between these two."""
        if self.graph:
            return low in self.graph.parents[high]
        return self.settings.is_narrow(low + 1, high)

    def name(self, index: int) -> str:
        if self.mixtures:
            return self.mixtures.name(index)
        return self.graph.names[index] if self.graph else self.statement.values.text(index)


@held()
def spec_for(
    options: Options,
    graph: Graph | None = None,
    likely: Graph | None = None,
    runs_probes: bool = False,
) -> Spec:
    """Check a search's options, and work out what follows from them.

    Only a search that `runs_probes` itself, and so sees their output, can seek failures by name.
    """
    spec = _with_prices(options, graph, likely)
    spec = spec._replace(failing_end=_failing_end(spec) if runs_probes else None)
    if options.all and not options.regression and spec.failing_end is None:
        needs = f"{option('regression', True)}, or a command to run on commits or releases"
        raise InputError(f"{option('all', True)} needs {needs}; add one, or leave it out")
    return spec


def _failing_end(spec: Spec) -> int | None:
    """Return BAD, or what stands for it. Other values than releases have no such end to go by."""
    options, graph, settings = spec.options, spec.graph, spec.settings
    if options.regression or options.seeks_the_best:
        return None
    if graph and options.fix:
        return 0 if graph.has_good else None
    if graph:
        return graph.new_end()
    # The cost that a plan promises has no room to look behind other failures.
    if not spec.statement.values.are_versions or options.promises_a_cost or not settings.outermost:
        return None
    return settings.direction.passing_first(settings.outermost[0], settings.outermost[-1])[1]


def _with_prices(options: Options, graph: Graph | None, likely: Graph | None) -> Spec:
    """Return a spec with a priced plan if it can have one, or else one that plans as it goes."""
    answers = threshold_answers(options.passing)
    check_aims(options.objective, options.method)
    if options.seeks_the_best and options.step is None:
        _refuse_bare_ends(options.values)
    table = options.costs, options.value_column, options.cost_column
    usual = Tolerance.ADAPTIVE if options.seeks_the_best and not options.labels else Tolerance.USUAL
    tolerance = usual if options.tolerance is None else options.tolerance
    source = Source(options.values, options.step, options.labels, *table, tolerance)
    is_open = isinstance(source.values, str) and source.values.endswith("..")
    if is_open:
        source = _closed(source)
    is_grid = bool(grid_ends(source.values, source.step, may_be_real=True))
    compares = options.regression or options.seeks_the_best
    timed = _is_timed(options.prices, source, is_open or is_grid or compares)
    terms = Terms(answers, source, {"cost": 1} if timed else options.prices, options.prior)
    # A label costs 1 until it is timed, so the terms hold for versions too.
    timed |= terms.values.are_versions and not options.promises_a_cost and options.method == "auto"
    settings = Settings(options, terms.values, is_open)
    if compares and options.jobs > 1:
        remedy = f"if you measure time, leave out {option('jobs')}"
        note(f"probes that run together disturb each other's timings; {remedy}")
    is_irregular = graph or is_open or terms.values.spacing or settings.skipped.spans
    if not (is_irregular or timed or settings.jobs > 1 or settings.confidence):
        try:
            planned = _planned(terms, settings, options)
            # Past a million values, planning as it goes wastes little, and never turns into a scan.
            if terms.values.count <= MOST_LISTED or (
                planned.solved and planned.solved.solution.exact
            ):
                return planned
        except LimitError:
            if options.method != "auto":
                raise
    return _unplanned(terms, settings, options, timed)._replace(graph=graph, likely=likely)


def _refuse_bare_ends(given: object) -> None:
    """Refuse two values that are more likely meant as the ends of a range with a best inside."""
    if isinstance(given, str) and given.strip() == "0..1":
        raise InputError(
            f"0..1 has just two whole numbers; for all between them write 0.0..1.0, "
            f"or to compare the two, add {option('step', 1)}"
        )
    if isinstance(given, tuple) and len(given) == 2 and all(isinstance(x, Real) for x in given):
        low, high = given
        raise InputError(
            f"({low}, {high}) may be a range or two values; "
            f"write '{low}..{high}' or [{low}, {high}]"
        )


def _closed(source: Source) -> Source:
    low, unit = split_unit(text := str(source.values).removesuffix(".."))
    if low is None or low >= OPEN_END or source.labels:
        raise InputError(f"{quoted(source.values)} is no open range; start at a number below 1e18")
    return source._replace(values=f"{text}..{OPEN_END}{unit}")


def _is_timed(costs: dict[str, Cost | None], source: Source, by_default: bool) -> bool:
    given = [cost for cost in (*costs.values(), source.table) if cost is not None]
    if not (isinstance(cost := costs.get("cost"), str) and cost == "auto"):
        return by_default and not given
    if len(given) > 1:
        raise InputError(f"{option('cost', 'auto')} learns every price; leave out the other costs")
    return True


def _planned(terms: Terms, settings: Settings, options: Options) -> Spec:
    statement, least = terms.statement(), None
    try:
        solved = plan_for(statement, options.objective, options.budget, options.method)
    except BudgetTooLowError as error:
        solved, least = plan_for(statement, options.objective, None, options.method), error.least
    prior = Prior(statement.problem)
    return Spec(options, statement, settings, prior, partial(Priced, statement), solved, least)


def _unplanned(terms: Terms, settings: Settings, options: Options, timed: bool) -> Spec:
    """Return the spec of a search that has no plan, and looks ahead before each probe."""
    if options.method != "auto":
        raise InputError(f"this search is planned as it goes; leave out {option('method')}")
    if options.objective == "worst":
        note("this search is planned as it goes, which aims at the mean and not the worst case")
    values, named = terms.values, terms.prior if isinstance(terms.prior, str) else None
    if settings.is_open and named == "uniform":
        raise InputError("no prior is uniform over an open range; give it an end, or use log")
    new_cost_model: Callable[[], CostModel]
    if not timed and (values.count <= MOST_PRICED or not terms.follows_a_rule):
        statement = terms.statement()
        new_cost_model = partial(Priced, statement)
    else:
        weights = None if named == "log" and values.x.least > 0 else terms.weights()
        one, free = (Series.straight(values.count, 0, price) for price in (1, 0))
        problem = Problem(Prices(one, one, free), weights, threshold=True)
        statement = Statement(problem, values, Fraction(1), terms.answers)
        new_cost_model = partial(Timed, statement) if timed else partial(Sampled, statement, terms)
    prior = _prior_for(terms, statement, settings.is_open)
    if not (timed or settings.is_open):  # Most faults of a formula show here, before any probe.
        spread = Lookahead(new_cost_model(), prior).candidates(0, values.count)
        new_cost_model().quotes(sorted({0, *spread, values.count - 1}))
    return Spec(options, statement, settings, prior, new_cost_model, timed=timed)


def _prior_for(terms: Terms, statement: Statement, is_open: bool) -> Prior:
    """Return the prior that the user gave, or else the one that suits the range."""
    values = terms.values
    named = terms.prior if isinstance(terms.prior, str) else None
    if named == "log":
        return PowerLaw(values, LOG_TAIL)
    if is_open:
        return PowerLaw(values, OPEN_TAIL)
    if values.spacing == "ratio" and terms.prior is None:
        return PowerLaw(values, LOG_TAIL)
    if values.spacing and (named or terms.prior is None):
        return PowerLaw(values, UNIFORM_TAIL)
    return Prior(statement.problem)
