"""Conversations for tests."""

import io
import json

from looseends import threads
from looseends.threads.readers import read_source
from looseends.threads.readers.turn_buffer import TurnBuffer
from looseends.threads.source import Source


def messages(*lines):
    """Read lines of `speaker: text`. A line `ok: COMMAND` or `failed: COMMAND` is a call and its result."""
    found = []
    for number, line in enumerate(lines):
        speaker, _, text = line.partition(": ")
        if speaker in ("ok", "failed"):
            tool, _, argument = text.partition(" ") if text[0].isupper() else ("Bash", "", text)
            use = {"type": "tool_use", "id": str(number), "name": tool, "input": {"command": argument}}
            result = {"type": "tool_result", "tool_use_id": str(number), "is_error": speaker == "failed"}
            found += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [result]}]
        else:
            found.append({"role": speaker, "content": text})
    return found


def ledger(*lines, **options):
    return threads.read_thread(messages(*lines), **options)


def kinds(*lines):
    return [str(loop.kind) for loop in ledger(*lines).open_loops]


def still_open(*lines):
    return [loop.text for loop in ledger(*lines).open_loops]


def endings(*lines):
    return [(str(loop.closed_how), str(loop.closed_proof)) for loop in ledger(*lines).closed_loops]


def as_bytes(transcript):
    if isinstance(transcript, list):
        transcript = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in transcript)
    return transcript.encode() if isinstance(transcript, str) else transcript


def read(transcript, **options):
    return threads.read_stream(io.BytesIO(as_bytes(transcript)), "it", **options)


def turns(transcript):
    """Return each turn as its speaker, its text and how its calls went."""
    found = []
    buffer = TurnBuffer(found.append)
    read_source(Source(io.BytesIO(as_bytes(transcript)), "it"), buffer)
    buffer.finish()
    return [(turn.speaker, turn.text, *(call.ok for call in turn.calls)) for turn in found]
