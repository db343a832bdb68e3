"""The `looseends store` commands."""
