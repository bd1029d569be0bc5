"""Helpers for text that people read: columns, shell commands and JSON."""
