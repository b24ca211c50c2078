"""Panels placed on a page, and their marks as pixels or as matplotlib artists."""
