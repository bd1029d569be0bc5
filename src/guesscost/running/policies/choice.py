"""Which policy takes which search."""

from guesscost.running.policies.deterministic import Deterministic
from guesscost.running.policies.policy import Policy
from guesscost.running.setup import Setup


def policy_for(setup: Setup) -> Policy:
    if setup.settings.confidence:
        from guesscost.running.policies.bayesian import Bayesian  # NumPy is slow to import.

        return Bayesian(setup)
    return Deterministic(setup)
