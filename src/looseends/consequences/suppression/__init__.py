"""Evidence that a mention of a retired thing is right as it stands."""
