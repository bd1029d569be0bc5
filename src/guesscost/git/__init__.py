"""A search through a git history. It calls the `git` program."""
