"""The AD3 solver and the parsers' factor graphs."""
