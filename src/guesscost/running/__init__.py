"""Threshold searches carried out for real: a runner asks a searcher, and keeps a journal."""
