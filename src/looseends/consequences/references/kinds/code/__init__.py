"""References to what source code declares."""
