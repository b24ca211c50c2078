"""The rule, and the training, history and run files around it. Start with rule.py."""
