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
    assert repo.listed(base="HEAD~1") == repo.listed() == {"mode": ["tests/test_a.py:1", "docs/a.md:3"]}
    assert repo.scan().loops[0].replacement == "access"


@pytest.mark.parametrize("now", ["def open_store(path, **options): ...", "def open_store(mode, path): ..."])
def test_one_that_is_still_taken_is_not(repo, now):
    repo.change(MANIFEST | USERS | {"acme/io.py": CODE}, {"acme/io.py": f"{now}\ndef other(mode): ...\n"})
    assert repo.listed(base="HEAD~1") == {}


@pytest.mark.parametrize(
    ("suffix", "code", "parameter", "call"),
    [
        ("swift", "struct Store {{ init(size: Int{}) {{}} }}", ", path: String", "let a = {}(path: b)"),
        ("kt", "class Store(size: Int{})", ", path: String", "val a = {}(path = b)"),
        ("cs", "class Store {{ Store(int size{}) {{}} }}", ", string path", "var a = new {}(path: b);"),
        ("php", "<?php class Store {{ function __construct($a{}) {{}} }}", ", $path", "<?php {}(path: 1);"),
    ],
)
def test_a_removed_parameter(repo, suffix, code, parameter, call):
    calls = {f"src/Ours.{suffix}": call.format("Store"), f"src/Theirs.{suffix}": call.format("File")}
    store = f"src/Store.{suffix}"
    repo.change({store: code.format(parameter) + "\n"} | calls, {store: code.format("") + "\n"})
    assert repo.listed() == {"path": [f"src/Ours.{suffix}:1"]}


def test_swift_makes_an_initialiser_from_the_properties(repo):
    before = "struct Store {\n  let path: String\n  init(path: String) {}\n}\n"
    after = "struct Store {\n  let path: String\n}\n"
    repo.change({"Store.swift": before, "App.swift": "Store(path: file)\n"}, {"Store.swift": after})
    assert repo.listed() == {}
