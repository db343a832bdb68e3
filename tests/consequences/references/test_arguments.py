import pytest
from repos import MANIFEST

CODE = "def open_store(path, mode='r'): ...\ndef other(mode): ...\n"
USERS = {
    "docs/a.md": "```python\nopen_store('a',\n    mode='w')\nother(mode=1)\nopen('a', mode='w')\n```",
    "tests/test_a.py": "acme.open_store('a', mode='w')\n",
}


def test_an_argument_is_listed_though_other_functions_still_take_it(repo):
    repo.change(
        MANIFEST | USERS | {"acme/io.py": CODE}, {"acme/io.py": CODE.replace("mode='r'", "access='r'")}
    )
    assert repo.listed(base="HEAD~1") == {"mode": ["tests/test_a.py:1", "docs/a.md:3"]}
    assert repo.listed() == {"mode": ["docs/a.md:3"]}
    assert repo.scan().loops[0].replacement == "access"


@pytest.mark.parametrize("now", ["def open_store(path, **options): ...", "def open_store(mode, path): ..."])
def test_one_that_is_still_taken_is_not(repo, now):
    repo.change(MANIFEST | USERS | {"acme/io.py": CODE}, {"acme/io.py": f"{now}\ndef other(mode): ...\n"})
    assert repo.listed(base="HEAD~1") == {}


def test_a_label_in_swift(repo):
    code = "struct Scheme {\n  init(name: String, path: String) {}\n}\nfunc load(path: String) {}\n"
    before = {
        "Sources/A/Scheme.swift": code,
        "Tests/ATests/ATests.swift": 'let a = Scheme(name: "", path: "")',
    }
    repo.change(before, {"Sources/A/Scheme.swift": code.replace(", path: String", "")})
    assert repo.listed(base="HEAD~1") == {"path": ["Tests/ATests/ATests.swift:1"]}
