"""A type that moves to another package leaves its full name behind."""

import pytest


@pytest.mark.parametrize(
    ("suffix", "code", "use", "separator"),
    [
        ("java", "package acme.{};\nclass Cache {{}}\n", "import {};", "."),
        ("kt", "package acme.{}\nclass Cache\n", "import {}", "."),
        ("php", "<?php\nnamespace acme\\{};\nclass Cache {{}}\n", "<?php use {};", "\\"),
    ],
)
def test_a_moved_type(repo, suffix, code, use, separator):
    old, new, other = (separator.join(["acme", package, "Cache"]) for package in ("store", "memo", "never"))
    users = {
        f"tests/Old.{suffix}": use.format(old),
        f"tests/New.{suffix}": use.format(new),
        f"tests/Other.{suffix}": use.format(other),
        "config/services.yml": f"class: {old}",
    }
    moved = {f"src/store/Cache.{suffix}": None, f"src/memo/Cache.{suffix}": code.format("memo")}
    repo.change({f"src/store/Cache.{suffix}": code.format("store")} | users, moved)
    assert sorted(repo.listed()["Cache"]) == ["config/services.yml:1", f"tests/Old.{suffix}:1"]


def test_a_type_that_a_dependency_may_now_supply(repo):
    before = {"src/Cache.kt": "package acme.store\nclass Cache\n", "src/App.kt": "import acme.store.Cache\n"}
    repo.change(before, {"src/Cache.kt": None, "build.gradle.kts": 'implementation("acme:store:1")\n'})
    assert repo.listed() == {}
