"""The template engine, weight tables and the pruner."""
