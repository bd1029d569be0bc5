"""The sentences of a search, made from a snapshot of it."""
