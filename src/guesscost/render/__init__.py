"""Plans as text, JSON, DOT and pictures."""
