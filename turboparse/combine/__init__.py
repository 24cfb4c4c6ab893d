"""Making more of parsers' output: blending, reranking and selecting parses; and clustering words."""
