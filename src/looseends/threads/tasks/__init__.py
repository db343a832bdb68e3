"""Stored tasks: their state, and the commits that close them."""
