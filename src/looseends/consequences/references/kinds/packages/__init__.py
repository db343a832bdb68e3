"""References to what a package's manifest declares."""
