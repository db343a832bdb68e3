"""Use cases. Each joins the store, git and the readers for the CLI, the hook, MCP and the page."""
