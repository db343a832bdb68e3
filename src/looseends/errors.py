class LooseEndsError(Exception):
    """Bad usage or input. The message is one line that names the cause and the remedy."""
