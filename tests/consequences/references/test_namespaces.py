import pytest


@pytest.mark.parametrize(
    ("file", "code", "line"),
    [
        (
            "src/main/java/com/acme/{}/Store.java",
            "package com.acme.{};\nclass Store {{}}",
            "com.acme.old.Store",
        ),
        ("src/{}/Store.php", "<?php\nnamespace Acme\\{};\nclass Store {{}}", "Acme\\old\\Store"),
        ("src/Store.cs", "namespace Acme.{};\nclass Store {{}}", "Acme.old.Store"),
    ],
)
def test_a_type_that_moved_to_another_namespace(repo, file, code, line):
    users = {"app.yaml": f"a: {line}\nb: {line.replace('old', 'never')}\n"}
    old, new = ({file.format(name): code.format(name)} for name in ("old", "new"))
    repo.change(old | users, dict.fromkeys(old) | new)
    assert repo.listed(base="HEAD~1") == {"Store": ["app.yaml:1"]}
