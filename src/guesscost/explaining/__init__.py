"""What a plan shows: its explanation, replay and tree, as records and as text, DOT or pictures."""
