"""Adds our entries to other programs' settings, removes them, and tests them."""
