"""Run someone's solution of the plain game for n = 1, 2, ..."""
