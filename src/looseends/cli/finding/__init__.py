"""The `looseends finding` commands."""
