"""Parses decisions from notes and records, and computes their status."""
