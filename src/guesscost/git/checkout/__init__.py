"""Check out each commit for its probe, in place or in worktrees, and lose nothing of the user's."""
