"""A named argument whose parameter has gone, though the word lives on."""

import pytest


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
