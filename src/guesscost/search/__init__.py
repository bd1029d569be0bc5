"""Threshold searches carried out for real. Start reading at `index_finder.py`."""
