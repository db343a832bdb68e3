import pytest
from repos import MANIFEST

FORM = "class Form: ...\n"
USERS = {
    "acme/views.py": "from .models import Form, Item\n",
    "tests/test_a.py": "from acme.models import (\n    Item,\n    Form as F,\n)\n",
    "README.md": "```python\nfrom acme.models import Form\nfrom other.models import Form\n```",
}


@pytest.mark.parametrize(
    ("left", "listed"),
    [
        ("", {"Form": ["acme/views.py:1", "tests/test_a.py:3", "README.md:2"]}),
        ("from acme.forms import Form\n", {}),
    ],
)
def test_a_name_that_moved_to_another_python_module(repo, left, listed):
    kept = "class Item: ...\n"
    repo.change(
        MANIFEST | USERS | {"acme/models.py": kept + FORM},
        {"acme/models.py": left + kept, "acme/forms.py": FORM},
    )
    assert repo.listed(base="HEAD~1") == listed


@pytest.mark.parametrize(
    ("left", "listed"), [("", {"parse": ["src/app.ts:1"]}), ("export * from './text'\n", {})]
)
def test_a_name_that_moved_to_another_script(repo, left, listed):
    kept, moved = "export const size = 1\n", "export function parse() {}\n"
    before = {"src/util.ts": kept + moved, "src/app.ts": "import { size, parse } from './util.js'\n"}
    repo.change(before, {"src/util.ts": left + kept, "src/text.ts": moved})
    assert repo.listed(base="HEAD~1") == listed
