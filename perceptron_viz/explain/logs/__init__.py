"""Someone else's training log: read it, and find the one loop that explains every entry."""
