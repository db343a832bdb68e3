"""Putting our entries into other programs' settings, taking them out again, and trying them."""
