"""Turns a file's bytes into text. No encoding is guessed: what is not Unicode is named. Hooks import this."""

import codecs
import json
import re

from looseends.errors import LooseEndsError

UNREADABLE = "\udcff"
"""Stands for bytes that could not be decoded. Unlike U+FFFD, no valid file holds it."""
_BINARY_SAMPLE = 8000  # git looks this far for a NUL

codecs.register_error("mark", lambda error: (UNREADABLE, getattr(error, "end", 0)))


class EncodingError(LooseEndsError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is not UTF-8 text; save it as UTF-8")


def decoder_for(start: bytes) -> codecs.IncrementalDecoder:
    """Return a decoder of UTF-8, or of UTF-16 or UTF-32 where a file's first bytes show that."""
    return codecs.getincrementaldecoder(json.detect_encoding(start))(errors="mark")


def decode(data: bytes) -> str | None:
    """Return the text with `\\n` line ends, or None for binary data. It may hold `UNREADABLE`."""
    text = decoder_for(data).decode(data, final=True)
    if "\0" in text[:_BINARY_SAMPLE]:
        return None
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def decode_whole(data: bytes, name: str) -> str:
    """Return the text, or raise an error that names the file if any of it cannot be read."""
    text = decode(data)
    if text is None or UNREADABLE in text:
        raise EncodingError(name)
    return text


def normalized(text: str) -> str:
    """Undo differences that nobody can see: spaces that do not break, and decomposed letters from macOS."""
    if text.isascii():
        return text
    import unicodedata

    return re.sub("[\xa0\u202f]", " ", unicodedata.normalize("NFC", text))
