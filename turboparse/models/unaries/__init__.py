"""Unary chains, which the arcs of an encoded tree cannot carry."""
