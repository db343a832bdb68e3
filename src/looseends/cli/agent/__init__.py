"""The `looseends agent` commands."""
