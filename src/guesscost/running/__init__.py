"""Threshold searches carried out for real."""
