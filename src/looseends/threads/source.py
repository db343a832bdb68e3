"""Decodes a file or a pipe into text, in chunks."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from looseends.errors import LooseEndsError
from looseends.text.decoding import UNREADABLE, decoder_for

SIZE_LIMIT = 512 * 2**20
_HEAD = 2**18
_CHUNK = 2**15  # small enough to stay in the processor's cache
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class Source:
    """Text with `\\n` line ends, which can be read once. `head` is its beginning, for telling the format."""

    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.name = name
        self.has_dropped_a_line = False
        """The last line was cut in the middle of a character, so it is only half written."""
        self._ends_mid_character = False
        self._stream = stream
        self._refuse_past_limit(_size(stream))
        first = stream.read(_HEAD)
        self._bytes_read = len(first)
        self._decoder = io.IncrementalNewlineDecoder(decoder_for(first), translate=True)
        self.head = self._decoder.decode(first)
        if not self.head.strip() and len(first) < _HEAD:
            raise LooseEndsError(f"{name} is empty; give a transcript with at least one message")
        sample = self.head[:8192].rstrip("\0" + UNREADABLE)
        if not sample or len(_CONTROLS.findall(sample)) > 1 + len(sample) / 20 or "\0" in sample[:64]:
            raise LooseEndsError(f"{name} is not text; give a transcript, unpacked if it is compressed")

    def chunks(self) -> Iterator[str]:
        yield self.head
        while data := self._stream.read(_CHUNK):
            self._bytes_read += len(data)
            self._refuse_past_limit(self._bytes_read)
            yield self._decoder.decode(data)
        self._ends_mid_character = bool(self._decoder.getstate()[0])
        yield self._decoder.decode(b"", final=True)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(self._batches_of_lines())

    def _batches_of_lines(self) -> Iterator[list[str]]:
        unfinished: list[str] = []
        for chunk in self.chunks():
            *whole, rest = chunk.split("\n")
            if whole:
                whole[0] = "".join([*unfinished, whole[0]])
                unfinished.clear()
                yield whole
            unfinished.append(rest)
        self.has_dropped_a_line = self._ends_mid_character
        if not self.has_dropped_a_line:
            yield ["".join(unfinished)]

    def _refuse_past_limit(self, size: int) -> None:
        if size > SIZE_LIMIT:
            raise LooseEndsError(f"{self.name} is over {SIZE_LIMIT >> 20} MiB; give its last part instead")


def _size(stream: BinaryIO) -> int:
    """Return how much is left to read, or 0 if only reading will tell."""
    if not stream.seekable():
        return 0
    start = stream.tell()
    end = stream.seek(0, io.SEEK_END)
    stream.seek(start)
    return end - start
