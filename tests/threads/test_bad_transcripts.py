import gzip
import io
import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from talk import read, turns

import looseends
from looseends import LooseEndsError, threads
from looseends.threads import source

SPOKEN = [
    ("민서", "보고서 보낼게요."),
    ("bob", "I'll fix the café sign.\nWho has the key?"),
    ("민서", "Docs can wait."),
]
ROWS = [{"speaker": speaker, "text": text} for speaker, text in SPOKEN]
JSON_LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CLEAN = [
    JSON_LINES,
    json.dumps(ROWS, ensure_ascii=False),
    json.dumps(ROWS, indent=2),
    "".join(json.dumps(row, indent=2) + "\n" for row in ROWS),
    "".join(f"[{speaker}] {text}\n" for speaker, text in SPOKEN),
    "".join(f"{speaker}: {text}\n" for speaker, text in SPOKEN),
]
SAVES = [
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: f"\n{text}".encode("utf-16-le"),
    lambda text: ("\ufeff" + text).encode("utf-16-be"),
    lambda text: text.encode("utf-32"),
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: f"Handoff, 3 March\n{text}".encode(),
    lambda text: f"Title: handoff\n\n\n{text}\n\n".encode(),
]


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("text", CLEAN)
def test_however_it_was_saved(text, save):
    assert len(read(JSON_LINES).open_loops) == 4
    assert read(save(text)).open_loops == read(JSON_LINES).open_loops


@pytest.mark.parametrize(
    ("text", "encoding"), [("I’ll fix the café sign.", "cp1252"), ("보고서 보낼게요.", "cp949")]
)
@pytest.mark.parametrize("layout", ["[ann] {}", '{{"speaker": "ann", "text": "{}"}}', "{}"])
def test_an_old_encoding_is_named_and_never_guessed(text, encoding, layout):
    with pytest.raises(LooseEndsError, match="is not UTF-8"):
        read(layout.format(text).encode(encoding))


@pytest.mark.parametrize(
    "whole", [JSON_LINES, json.dumps(ROWS)[:-1] + ",", json.dumps({"messages": ROWS}, indent=1)[:-4] + ","]
)
def test_a_last_row_cut_anywhere_is_skipped_and_counted(whole):
    last = '{"speaker": "ann", "seen": true, "text": "끝났어요 \\u00e9"}'.encode()
    for length in range(1, len(last)):
        found = read(whole.encode() + last[:length])
        assert (found.open_loops, found.skipped_rows) == (read(JSON_LINES).open_loops, 1)


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("row", ['{"speaker": "ann", "text": "cut', "42", '{"other": 1}', '{"a":' * 5000])
def test_a_bad_row_anywhere_is_skipped_and_counted(row, place):
    lines = JSON_LINES.splitlines()
    lines.insert(place, row)
    found = read("\n".join(lines))
    assert (found.open_loops, found.skipped_rows) == (read(JSON_LINES).open_loops, 1)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b" \n\n",
        b"\xef\xbb\xbf",
        b"\0" * 100,
        random.Random(0).randbytes(5000),
        gzip.compress(JSON_LINES.encode(), mtime=0),
        b"%PDF-1.4\nsome words here\n",
        b"<!DOCTYPE html>\n<p>I'll do it</p>",
        b"role,content\nuser,hello there\n",
        b"import os\nprint(os.name)\n",
        b"12345\n67890\n",
        b"[]",
        b"{}",
        b"[1, 2, 3]",
        b"null",
        b'{"name": "acme", "version": "1.0"}',
        b'{\n  "name": "acme"\n}',
        b'{"role": "user", "cont',
        b'[{"role": "user", "content": "hi"} oops {"role": "user", "content": "I will do it later"}]',
        b'{"role": "system", "content": "Be brief."}',
        b'{"role": "user", "content": ""}',
        b'{"type": "summary", "summary": "words"}',
    ],
    ids=lambda data: ascii(data[:20]),
)
def test_what_is_no_transcript_is_refused(data):
    with pytest.raises(LooseEndsError, match=r"; (give|mend)"):
        read(data)


@pytest.mark.parametrize("messages", [[], [1, None], [{"a": 1}], None, b"bytes", {"role": "user"}])
def test_a_bad_list_is_refused(messages):
    with pytest.raises(LooseEndsError):
        looseends.read_thread(messages)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(source.SIZE_LIMIT + 1)
    with pytest.raises(LooseEndsError, match="over 512 MiB"):
        looseends.read_thread(tmp_path / "huge")


def test_so_is_an_endless_pipe(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return (b'{"role": "user", "content": "' + b"a" * size)[:size]

    monkeypatch.setattr(source, "SIZE_LIMIT", 2**22)
    with pytest.raises(LooseEndsError, match="over 4 MiB"):
        threads.read_stream(Endless(), "it")


def test_rows_and_characters_may_straddle_the_pieces_that_are_read():
    rows = [{"speaker": "민서", "text": "가" * 50_000 + str(number)} for number in range(12)]
    expected = [(row["speaker"], row["text"]) for row in rows]
    assert turns(rows) == turns(json.dumps({"messages": rows}, ensure_ascii=False)) == expected


KEYS = """type role speaker content text message payload item id uuid parentUuid name input tool_use_id
    toolCalls tool_calls function arguments messages todos status attachment prompt $rewindTo
    call_id output changes""".split()
WORDS = """user assistant gemini message event_msg response_item item_completed text tool_use tool_result
    TodoWrite function_call agent_message FileChange toolResult queued_command done? I'll\xa0go
    \ud800""".split()
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)
OPENERS = [
    {"type": "user", "message": {"content": "hi"}},
    {"type": "event_msg", "payload": {"type": "user_message", "message": "hi"}},
    {"type": "user", "content": "hi"},
    {"type": "message", "message": {"role": "user", "content": "hi"}},
    {"role": "user", "content": "hi"},
]


@pytest.mark.parametrize("opener", OPENERS)
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=4), max_size=4))
def test_no_row_breaks_a_reader(opener, changes):
    rows = [opener, *(opener | change for change in changes)]
    assert turns("\n".join(map(json.dumps, rows)))[0] == ("user", "hi")
    assert read("\n".join(map(json.dumps, rows))).turns >= 1


PIECES = [
    "[ann] ",
    "bob: ",
    "_**User**_",
    "_**Agent**_",
    "<tool-use",
    "<think>",
    "⏺ ",
    "> ",
    "#### ",
    "```",
    "\n",
    "\n",
    "I'll fix it",
    "?",
    "done",
    "\x1b[2J",
    "⎿",
    "# aider chat started at ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join))
def test_any_text_is_read_or_refused_and_stays_printable(text):
    try:
        found = read(text)
    except LooseEndsError as error:
        assert "\n" not in str(error)
    else:
        assert not any("\x1b" in loop.text + loop.speaker or "\n" in loop.text for loop in found.open_loops)


LINES = [
    "I'll fix the parser.",
    "I'll write the docs.",
    "done",
    "Who has the key?",
    "yes",
    "Let's go with Go.",
    "Docs can wait.",
    "Never mind.",
]


@given(
    st.lists(
        st.tuples(st.sampled_from(["ann", "bob", "user", "assistant"]), st.sampled_from(LINES)), min_size=1
    )
)
def test_ids_are_unique_and_stay_as_the_transcript_grows(spoken):
    def loops(count):
        found = looseends.read_thread([{"role": role, "content": text} for role, text in spoken[:count]])
        return [(loop.id, loop.turn, loop.quote) for loop in (*found.open_loops, *found.closed_loops)]

    whole = loops(len(spoken))
    assert len({row[0] for row in whole}) == len(whole)
    assert set(loops(len(spoken) // 2 + 1)) <= set(whole)


def test_colour_codes_and_trailing_commas():
    assert turns(
        '{"speaker": "ann", "text": "\\u001b[1mhello\\u001b[0m"},\n{"speaker": "bob", "text": "hi"},\n'
    ) == [
        ("ann", "hello"),
        ("bob", "hi"),
    ]
