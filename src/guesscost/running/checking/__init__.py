"""Run someone's solution of the plain game, in a child process for each n."""
