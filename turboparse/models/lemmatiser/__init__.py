"""Lemmas from a lexicon, and for other words from edit scripts that a classifier chooses."""
