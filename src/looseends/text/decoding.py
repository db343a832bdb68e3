"""Bytes to text."""

import codecs


def decode(data: bytes) -> str | None:
    """Return the text with `\\n` line ends, or None for binary data."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif b"\0" in data[:8000]:
        return None
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = _decode_legacy(data)
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def _decode_legacy(data: bytes) -> str:
    damaged = data.decode("utf-8-sig", errors="replace")
    broken = damaged.count("\ufffd")
    sound = len(damaged) - len(damaged.encode("ascii", errors="ignore")) - broken
    return damaged if sound > broken else data.decode("cp1252", errors="replace")
