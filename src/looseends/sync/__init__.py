"""Exchanges events with a PostgreSQL server, for hosts that have no checkout in common."""
