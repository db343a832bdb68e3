"""Installs the hooks, checks them, and builds the demo."""
