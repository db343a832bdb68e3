"""Runs a scan: of history, of the staged changes, or of an agent's turn."""
