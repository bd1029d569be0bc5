"""Threshold searches carried out for real. `finder.py` owns one; start reading there."""
