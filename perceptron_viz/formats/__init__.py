"""Encoders. They take pixels and durations and know nothing about perceptrons."""
