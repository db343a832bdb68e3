"""What the kinds that belong to a package share: its manifest, and the commands that are run in it."""
