"""Ways to pick the next probe, and to tell when a search has ended."""
