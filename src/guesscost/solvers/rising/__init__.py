"""The exact worst case for costs that never fall, or never rise, at any size and without a table.

`exact` is the method. Its third step is in `ramp` for a straight line, and in `climb` for any
other rising cost. The rest only makes it fast or applies it.
"""
