"""Values, costs and files as people give them, turned into the terms of the core."""
