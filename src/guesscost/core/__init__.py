"""The problem and one search of it, in indexes and whole units."""
