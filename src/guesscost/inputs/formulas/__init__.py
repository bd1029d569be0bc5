"""Cost formulas: parsing them, and working out their results."""
