"""The work of the commands that need no model, and of `get`, which fetches one."""
