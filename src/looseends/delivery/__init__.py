"""Selects context items for a hook event or a job, and delivers them to the agent."""
