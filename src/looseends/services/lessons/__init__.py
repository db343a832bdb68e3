"""Stores lessons, and proposes new ones from repeated corrections."""
