"""Which policy takes which search."""

from collections.abc import Callable
from pkgutil import resolve_name

from guesscost.search.observations import Observations
from guesscost.search.policies.policy import Policy
from guesscost.search.spec import Setup

# The first that applies takes the search. They are imported on use, since NumPy is slow to load.
POLICIES: dict[str, Callable[[Setup], object]] = {
    "regression_dag:RegressionDag": lambda setup: setup.graph and setup.options.regression,
    "dag:Dag": lambda setup: setup.graph,
    "regression:Regression": lambda setup: setup.options.regression,
    "bayesian:Bayesian": lambda setup: setup.settings.confidence,
    "deterministic:Deterministic": lambda setup: True,
}


def policy_for(setup: Setup, observations: Observations) -> Policy:
    name = next(name for name, applies in POLICIES.items() if applies(setup))
    policy: Policy = resolve_name(f"{__package__}.{name}")(setup, observations)
    return policy
