"""Whether today's answer holds all that a release answered. It may hold more."""

# These stand for wording, and for what differs from one run to the next.
ANY_TEXT, ANY_NUMBER = "<text>", "<number>"


def losses(released, current, where=""):
    """Yield a line for each key, row or value that is gone or has changed."""
    if isinstance(released, dict) and isinstance(current, dict):
        for key, value in released.items():
            if key in current:
                yield from losses(value, current[key], f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(released, list) and isinstance(current, list):
        for row in released:
            yield from _losses_of_a_row(row, current, where)
    elif not _fits(released, current):
        yield f"{where} was {released!r}, and is {current!r:.200}"


def _losses_of_a_row(row, rows, where):
    """A row may stand anywhere in its list. If none matches, say how the nearest differs."""
    if any(next(losses(row, other), None) is None for other in rows):
        return []
    if not rows or not isinstance(row, dict):
        return [f"{where} lacks {row!r:.200}"]
    return min((list(losses(row, other, f"{where}[{row.get('id', '')}]")) for other in rows), key=len)


def _fits(released, current):
    if released == ANY_TEXT:
        return isinstance(current, str)
    if released == ANY_NUMBER:
        return type(current) in (int, float)
    return released == current and isinstance(released, bool) == isinstance(current, bool)
