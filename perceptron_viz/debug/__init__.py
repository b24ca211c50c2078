"""A user's own perceptron: the account of its steps, and the check of its code."""
