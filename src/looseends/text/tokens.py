def tokens_in(text: str) -> int:
    """Estimate without a tokenizer: a token is about four ASCII characters, or one of any other kind."""
    plain = len(text.encode("ascii", errors="ignore"))
    return (plain + 3) // 4 + len(text) - plain
