"""The ordered values of a search: ranges, grids and lists."""
