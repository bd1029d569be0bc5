"""What carries out probes: programs, functions, or a person."""
