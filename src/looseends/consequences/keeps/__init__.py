"""Keeps: where they are written, what they cover, and when they end."""
