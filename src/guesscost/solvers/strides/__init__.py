"""Plans for answers that cost very different sums: walk by cheap answers, in strides.

`chains.py` holds such a plan, `planning.py` makes one, `pricing.py` says what it costs, and
`solver.py` plays it. Places are counted from the end of the range at which the walk begins.
"""
