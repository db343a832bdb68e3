"""References within CI: to a job, an input, an output or a path."""
