"""Threshold searches carried out for real: a runner asks a policy, and keeps a journal."""
