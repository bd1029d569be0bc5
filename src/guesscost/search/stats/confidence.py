"""From a model's chance to the confidence that we report."""

import math

# Doubt counts this many times over, since the true noise may be of a kind that the priors think
# rare. benchmarks/flaky.py and benchmarks/regression.py check the confidence that results.
CAUTION = 2.5
MILLION = 10**6


def confidence_in(chance: float, evidence: float = math.inf) -> float:
    """Return the confidence that we claim for a posterior chance.

    The doubt is multiplied by CAUTION. For a low chance that would go below zero, so there the odds
    are divided instead. A claim that something changes is also no surer than the `evidence` for
    that, a likelihood ratio which holds whatever the priors.
    """
    doubt = max(1 - chance, 0)
    cautious = max(1 - CAUTION * doubt, chance / (chance + CAUTION**2 * doubt))
    return min(cautious, 1 - 1 / max(evidence, 1))


def chance_needed(confidence: float) -> float:
    """Return the posterior chance at which we claim this confidence."""
    return 1 - (1 - confidence) / CAUTION


def rounded_down(confidence: float) -> float:
    """Round to six places, never upwards."""
    return math.floor(confidence * MILLION) / MILLION
