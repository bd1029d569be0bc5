"""From what a probe printed, to named metrics, to a verdict."""
