"""Sizes past which input is refused. Each is far above any real sentence."""

MAX_BYTES = 16 << 20  # of one line or one sentence; raw text has no such limit
MAX_WORDS = 50_000  # in one sentence
MAX_DEPTH = 20_000  # of brackets or XML elements within each other
MAX_PHRASES = 200_000  # in one tree
