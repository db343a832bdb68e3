"""Loops that outlive their conversation: when they fall due, where they stand, and what closes them."""
