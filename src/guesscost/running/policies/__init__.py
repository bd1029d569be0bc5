"""What to probe next, and what the verdicts show. Nothing here does I/O."""
