"""The exact worst case for costs a*x + b at any size, without a table."""
