"""A good plan for up to a million values: the cubic table, cut to a band, at every scale.

Level 0 solves all short ranges. Each further level keeps about half of the guesses, the cheapest
of their neighbourhoods, and so reaches ranges twice as long. Floating point only steers the choice:
the plan is priced exactly afterwards.
"""
