"""Adds and closes tasks, and ingests the transcripts and notes that they come from."""
