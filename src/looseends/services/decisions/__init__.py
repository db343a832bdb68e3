"""Reads and records decisions, keeps and dismissals."""
