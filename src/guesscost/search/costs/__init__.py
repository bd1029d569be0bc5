"""What probes cost: as declared, or as learned from their times."""
