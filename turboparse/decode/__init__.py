"""Decoders over score arrays."""
