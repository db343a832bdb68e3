"""The `looseends decision` commands."""
