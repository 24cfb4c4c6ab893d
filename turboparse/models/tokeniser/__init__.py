"""From raw text to sentences of words: cut it into pieces, join those, expand tokens, end sentences."""
