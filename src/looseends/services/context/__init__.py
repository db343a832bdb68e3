"""Builds the retrieval index, and from it the briefs for agents and jobs."""
