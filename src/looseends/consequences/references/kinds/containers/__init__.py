"""References to a Compose service, or to a Dockerfile's stage or argument."""
