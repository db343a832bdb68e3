import pytest

from looseends.text.sentences import last_sentence, sentences_in, sentences_of_blocks


@pytest.mark.parametrize(
    "sentences",
    [
        ["It went.", "Use the new one!", "Why not?"],
        ["Use a queue, e.g. Redis.", "Then stop."],
        ["Call `a. b` and config.Load here.", "Then stop."],
        ["It stays until Mar. 5, 2027.", "**Not longer.**", "Really."],
    ],
)
def test_a_paragraph_is_split_at_its_sentences(sentences):
    assert sentences_in(" ".join(sentences)) == sentences


def test_items_and_blank_lines_start_sentences():
    assert sentences_of_blocks("We chose:\n- one\n- two\n\nThat is\nall") == [
        "We chose:",
        "one",
        "two",
        "That is\nall",
    ]


@pytest.mark.parametrize(("text", "last"), [("It went. We use ", "We use "), ("It went. ", ""), ("", "")])
def test_the_sentence_under_way(text, last):
    assert last_sentence(text) == last
