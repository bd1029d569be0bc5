"""Plain records to text, JSON, DOT and pictures."""
