"""Datasets: their checks, scalings and lifts, and the table reader."""
