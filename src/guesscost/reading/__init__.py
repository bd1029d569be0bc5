"""Text and files as people write them: numbers, formulas and cost tables."""
