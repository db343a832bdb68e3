"""Editing JSON as text gives the right value, and can be undone to the letter."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looseends.installer.json_text import JsonText, comments_in

words = st.text(' ,:"\\/*{}[]a한\n', max_size=5)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)
gaps = st.sampled_from(["", " ", "\n", "\r\n\t", "\n    ", ' // a, "b" ]\n', "/* , } */", "\n// c\n  "])


@st.composite
def arrays(draw):
    """An array's items, and its text with spaces and comments wherever they may stand."""
    items = draw(st.lists(values, min_size=1, max_size=4))
    inside = ",".join(draw(gaps) + json.dumps(item, ensure_ascii=False) + draw(gaps) for item in items)
    return items, JsonText(f'{draw(gaps)}{{"list":{draw(gaps)}[{inside}]}}{draw(gaps)}')


@given(arrays(), values)
def test_removing_undoes_appending(array, value):
    items, before = array
    after = before.append(("list",), value).append((), value, "key")
    assert after.value == {"list": [*items, value], "key": value}
    assert after.remove(("list", len(items))).remove(("key",)) == before


@given(arrays(), st.data())
def test_any_member_can_be_removed_or_replaced_and_every_comment_stays(array, data):
    items, before = array
    place = data.draw(st.integers(0, len(items) - 1))
    for after, middle in (
        (before.remove(("list", place)), []),
        (before.replace(("list", place), [1]), [[1]]),
    ):
        assert after.value == {"list": items[:place] + middle + items[place + 1 :]}
        assert comments_in(after.text) == comments_in(before.text)


@pytest.mark.parametrize("indent", [2, 4, "\t"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_addition_is_laid_out_like_the_rest(indent, newline):
    def spelled(value):
        return json.dumps(value, indent=indent).replace("\n", newline)

    text = JsonText(spelled({"a": [], "b": [1]})).append(("a",), {"c": [2]}).append(("b",), {"d": 3})
    assert text.text == spelled({"a": [{"c": [2]}], "b": [1, {"d": 3}]})


def test_a_comment_stays_on_its_line():
    assert JsonText('{\n "a": 1 // why\n}').append((), 2, "b").text == '{\n "a": 1, // why\n "b": 2\n}'


def test_the_last_of_two_equal_keys_is_edited():
    assert JsonText('{"a": [1], "a": [2]}').append(("a",), 3).text == '{"a": [1], "a": [2, 3]}'
