"""The dependency parser: pruners, a tree search over what survives, and a labeler."""
