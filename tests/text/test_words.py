import pytest


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Migrate the orders table", "migration"),
        ("Finish the deployment", "deploying"),
        ("Retry failed uploads", "retries upload"),
        ("보고서를 보내기", "보고서"),
    ],
)
def test_search_finds_any_form_of_a_word(le, text, query):
    le("add", text)
    le("add", "Water the plants")
    found = le("search", query)
    assert text in found and "plants" not in found
