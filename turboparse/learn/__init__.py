"""The training loop and its update rules."""
