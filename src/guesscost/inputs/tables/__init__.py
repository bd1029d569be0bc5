"""Cost tables and lists of values, as people save them."""
