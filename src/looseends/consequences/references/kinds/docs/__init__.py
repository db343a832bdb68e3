"""References within documentation: to a heading, a label or a page."""
