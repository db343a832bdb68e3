"""A `forget` reaches the server and every client, and nobody can undo it."""

import pytest
from commands import Commands
from repos import Repo
from sync.hosts import moved

from looseends.sync.exchange import _Exchange

SCOPES = pytest.mark.parametrize("scope", [["--share"], []], ids=["shared", "private"])


def spread(db, *hosts):
    for host in hosts:
        host("sync", db.url, "--include-private")


@SCOPES
def test_the_text_goes_from_the_server_and_every_file(db, ann, bob, files_with, tmp_path, scope):
    item = ann.id("add", "call zanzibar", *scope)
    ann("add", "keep me", *scope)
    spread(db, ann, bob)
    Repo(bob.folder).git("worktree", "add", str(tmp_path / "side"))
    Commands(tmp_path / "side")("done", item, "--reason", "zanzibar answered")
    spread(db, bob)
    ann("forget", item)
    assert moved(ann, db.url) == (1, 0)
    assert "zanzibar" not in db.text()
    assert files_with("zanzibar") != []
    assert bob.json("sync", db.url)["erased"] == [item]
    assert (files_with("zanzibar"), bob.states()) == ([], {"keep me": "open"})
    assert bob.json("sync", db.url)["erased"] == []


@SCOPES
def test_a_client_that_was_offline_cannot_bring_it_back(db, ann, bob, files_with, scope):
    item = ann.id("add", "call zanzibar", *scope)
    spread(db, ann, bob)
    ann("forget", item)
    ann("sync", db.url)
    bob("done", item, "--reason", "zanzibar answered")
    spread(db, bob, ann)
    assert ("zanzibar" in db.text(), files_with("zanzibar")) == (False, [])


@SCOPES
def test_the_server_refuses_text_from_a_client_that_has_not_heard(db, ann, bob, monkeypatch, scope):
    item = ann.id("add", "call zanzibar", *scope)
    spread(db, ann, bob)
    bob("done", item, "--reason", "zanzibar answered")
    ann("forget", item)
    compare = _Exchange.compare

    def after_ann(exchange):
        monkeypatch.setattr(_Exchange, "compare", compare)
        ann("sync", db.url)
        compare(exchange)

    monkeypatch.setattr(_Exchange, "compare", after_ann)
    assert moved(bob, db.url, "--include-private") == (0, 1)
    assert "zanzibar" not in db.text()


def test_a_restored_server_is_told_again(db, ann, bob, files_with):
    item = ann.id("decide", "Use zanzibar")
    ann("sync", db.url)
    backup = db.back_up()
    ann("forget", item)
    spread(db, ann, bob)
    db.restore(backup)
    assert "zanzibar" in db.text()
    bob("sync", db.url)
    assert ("zanzibar" in db.text(), files_with("zanzibar")) == (False, [])


def test_a_tombstone_that_came_by_git_erases_the_journal_and_the_server(db, repo, ann, bob, files_with):
    item = ann.id("decide", "Use zanzibar")
    spread(db, ann, bob)
    ann("forget", item)
    repo.commit({})
    Repo(bob.folder).git("pull")
    assert bob.json("sync", db.url)["erased"] == [item]
    assert ("zanzibar" in db.text(), files_with("zanzibar")) == (False, [])


def test_committed_text_goes_from_the_tree_once(db, repo, ann):
    item = ann.id("decide", "Use zanzibar")
    repo.commit({})
    clone = Commands(repo.clone("clone").root)
    ann("forget", item)
    ann("sync", db.url)
    assert [clone.json("sync", db.url)["erased"] for _ in range(2)] == [[item], []]
    assert (clone.shared_text(), clone.statuses()) == ("", {})


def test_it_reaches_what_its_owner_shared_from_another_host(db, ann, bob, cat, files_with):
    item = ann.id("add", "call zanzibar")
    spread(db, ann, bob)
    bob("share", item)
    bob("sync", db.url)
    role, url = db.new_role("cat")
    db.sql(f"GRANT USAGE ON SCHEMA looseends TO {role}")
    assert moved(cat, url) == (0, 1)
    ann("forget", item)
    spread(db, ann, bob)
    cat("sync", url)
    assert ("zanzibar" in db.text(), files_with("zanzibar")) == (False, [])


def test_forgetting_a_private_item_spares_another_roles_copy(db, ann, bob, tmp_path):
    (note := tmp_path / "2025-01-05.md").write_text("We decided to use zanzibar.\n")
    ann("ingest", note)
    bob("ingest", note)
    ann("sync", db.url, "--include-private")
    role, url = db.new_role("bob")
    db.sql(f"GRANT USAGE ON SCHEMA looseends TO {role}")
    bob("forget", bob.json("search", "zanzibar")["items"][0]["id"])
    assert [moved(bob, url, "--include-private"), moved(ann, db.url, "--include-private")] == [(1, 0), (0, 0)]
    assert "zanzibar" in db.text()


def test_forgetting_a_shared_item_reaches_another_roles_private_events(db, ann, bob):
    item = ann.id("add", "call zanzibar")
    ann("share", item)
    ann("sync", db.url, "--include-private")
    role, url = db.new_role("bob")
    db.sql(f"GRANT USAGE ON SCHEMA looseends TO {role}")
    bob("sync", url)
    bob("forget", item)
    bob("sync", url)
    assert "zanzibar" not in db.text()
