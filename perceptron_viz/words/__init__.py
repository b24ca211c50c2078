"""Captions and findings as keys with values, and the one place that puts them into words."""
