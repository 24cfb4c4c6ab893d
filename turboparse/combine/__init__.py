"""What needs no model of its own: blending parses, selecting sentences, and clustering words."""
