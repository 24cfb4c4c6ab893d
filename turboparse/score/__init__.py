"""The template engine and tables of weights."""
