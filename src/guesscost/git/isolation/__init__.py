"""See to it that a probe in a worktree tests its own commit, and not the user's checkout."""
