"""The exact worst case for costs a*x + b at any size, without a table.

`exact` is the method, and `left_filled` its closed form. The rest only makes it fast or applies it.
"""
