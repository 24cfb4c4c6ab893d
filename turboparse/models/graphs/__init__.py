"""Semantic graphs: the direct parser, and what is predicted for each word once the edges are known."""
