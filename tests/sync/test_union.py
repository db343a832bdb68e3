"""What travels, and where it lands."""

import os
import random
import shutil

import pytest
from commands import Commands
from repos import Repo
from sync.hosts import commit_events, logged, moved, strangers

from looseends.sync import exchange
from looseends.sync.address import parse_address
from looseends.sync.connection import Connection
from looseends.sync.remote import Remote


def test_two_clones_agree_and_a_repeat_moves_nothing(db, ann, bob):
    ann("decide", "Use Postgres")
    bob("add", "Write the notes", "--share")
    assert [moved(host, db.url) for host in (ann, bob, ann, bob, ann)] == [
        (2, 0),
        (1, 2),
        (0, 1),
        (0, 0),
        (0, 0),
    ]
    assert ann.json("decisions") == bob.json("decisions")
    assert (bob.in_force(), ann.open()) == (["Use Postgres"], ["Write the notes"])


def test_what_it_prints(db, repo, ann):
    ann("add", "one", "--share")
    first = repo.git("rev-parse", "HEAD")
    assert ann("sync", db.url) == f"project {first}: sent 1 event, received 0\n"
    assert ann.json("sync", db.url, "--include-private") == {
        "server": f"dbname={db.name} host=127.0.0.1 port={db.server.port} user=admin",
        "project": first,
        "role": "admin",
        "private": True,
        "sent": 0,
        "received": 0,
        "erased": [],
        "skipped": 0,
    }


def test_a_later_sync_looks_only_at_what_is_new(db, ann, bob, monkeypatch):
    for number in range(5):
        ann("add", f"old {number}", "--share")
    for host in (ann, bob, ann, bob):
        host("sync", db.url)
    listed, list_ = set(), Remote._list

    def spy(*arguments, **values):
        listing = list_(*arguments, **values)
        listed.update(listing)
        return listing

    monkeypatch.setattr(Remote, "_list", spy)
    ann("add", "new", "--share")
    assert [moved(ann, db.url), moved(bob, db.url), listed] == [(1, 0), (0, 1), {6}]


@pytest.mark.parametrize(("projects", "each"), [(1, 20), (100, 1)])
def test_a_push_reads_few_rows_whatever_the_servers_statistics_say(db, projects, each):
    events = [strangers(type, f"{type}{number}") for number in range(250) for type in ("loop", "forget")]
    with Connection(parse_address(db.url), timeout=30) as connection:
        for number in range(projects):
            Remote(connection, f"old {number}", with_private=False).push(events[number:][:each])
    db.sql("VACUUM ANALYZE looseends.events")
    with Connection(parse_address(db.url), timeout=30) as connection:
        remote = Remote(connection, "new", with_private=False)
        connection.ask("BEGIN")
        assert remote.push(events) == len(events)
        [(read,)] = connection.ask(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'events'"
        )
    assert read < 10 * len(events)


def test_many_pages(db, ann, bob, monkeypatch):
    monkeypatch.setattr(exchange, "PAGE", 2)
    for number in range(5):
        ann("decide", f"Use tool {number}")
    assert [moved(ann, db.url), moved(bob, db.url)] == [(10, 0), (0, 10)]
    assert logged(ann) == logged(bob)


def test_the_working_tree_gets_nothing(db, ann, bob):
    ann("decide", "Use Postgres")
    ann("sync", db.url)
    bob("sync", db.url)
    assert (bob.in_force(), Repo(bob.folder).git("status", "--porcelain", "--ignored")) == (
        ["Use Postgres"],
        "",
    )


def test_verdicts_that_did_not_see_each_other_conflict_on_both_hosts(db, ann, bob):
    claim = ann.id("propose", "Use Redis")
    for host in (ann, bob):
        host("sync", db.url)
    ann("accept", claim)
    bob("reject", claim, "--reason", "too much to run")
    for host in (ann, bob, ann):
        host("sync", db.url)
    assert ann.json("decisions", "--all") == bob.json("decisions", "--all")
    assert ann.statuses() == {"Use Redis": "unknown"}


def test_what_git_brought_is_sent_but_not_written_again(db, repo, ann):
    ann("decide", "Use Postgres")
    repo.commit({})
    clone = Commands(repo.clone("clone").root)
    assert [moved(clone, db.url), moved(ann, db.url), logged(clone)] == [(2, 0), (0, 0), []]


def test_a_strangers_branch_is_sent_only_once_it_is_merged(db, repo, ann):
    repo.git("switch", "--create", "theirs")
    commit_events(repo, strangers("claim", "abc", text="Use Oracle"))
    assert (ann.statuses(), moved(ann, db.url)) == ({"Use Oracle": "proposed"}, (0, 0))
    repo.git("branch", "--force", "main")
    assert moved(ann, db.url) == (1, 0)


def test_a_strangers_tombstone_erases_nothing(db, repo, ann):
    item = ann.id("decide", "Use Postgres")
    ann("sync", db.url)
    before = logged(ann)
    repo.git("switch", "--create", "theirs")
    commit_events(repo, strangers("forget", item))
    assert (moved(ann, db.url), logged(ann)) == ((0, 0), before)
    repo.git("switch", "main")
    assert "Use Postgres" in db.text()
    assert ann.in_force() == ["Use Postgres"]


def test_odd_text_and_unknown_types_arrive_as_they_were(db, repo, ann, bob):
    item = ann.id("add", os.fsdecode(b"\xff ") + "배포 '); DROP TABLE x; -- %s \\ \x1b \u2028", "--share")
    commit_events(
        repo, strangers("applause", item, note="\0"), strangers("x", random.Random(0).randbytes(9000).hex())
    )
    assert [moved(ann, db.url), moved(bob, db.url)] == [(3, 0), (0, 3)]
    assert bob.json("why", item) == ann.json("why", item)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("body = replace(body, 'Oracle', 'Sybase')", "is damaged, or was edited"),
        ("body = left(body, 40)", "is damaged"),
        ("body = (SELECT body FROM looseends.events WHERE number = 2)", "is damaged, or was edited"),
        ("body = body || repeat(' ', 2000000)", "too large"),
        ("body = '{\"format\": 2}'", "has format 2, which is newer"),
    ],
)
def test_a_bad_event_is_named_and_skipped_until_it_is_mended(db, ann, bob, change, problem):
    for text in ("Use Oracle", "Use Postgres"):
        ann("propose", text)
        ann("sync", db.url)
    [(id_, body)] = db.sql("SELECT id, body FROM looseends.events WHERE number = 1")
    db.sql(f"UPDATE looseends.events SET {change} WHERE number = 1")
    for _ in range(2):
        done = bob.run("sync", db.url)
        assert (done.status, done.err.count("\n")) == (0, 1)
        assert id_ in done.err and problem in done.err
    bob("add", "writing still works")
    assert list(bob.statuses()) == ["Use Postgres"]
    db.sql("UPDATE looseends.events SET body = %s WHERE number = 1", body)
    assert bob.run("sync", db.url).err == ""
    assert len(bob.statuses()) == 2


def test_private_events_travel_only_when_asked_in_each_direction(db, ann, bob):
    ann("add", "call zanzibar")
    assert (moved(ann, db.url), db.text()) == ((0, 0), "")
    assert moved(ann, db.url, "--include-private") == (1, 0)
    assert (moved(bob, db.url), bob.open()) == ((0, 0), [])
    assert (moved(bob, db.url, "--include-private"), bob.open()) == ((0, 1), ["call zanzibar"])
    assert [file.parent.name for file in bob.stored()] == ["events"]
    ann("add", "asking once is not asking for ever")
    assert moved(ann, db.url) == (0, 0)


def test_private_events_belong_to_a_role(db, ann, bob):
    ann("add", "call zanzibar")
    ann("decide", "Use Postgres")
    ann("sync", db.url, "--include-private")
    role, url = db.new_role("bob")
    assert "USAGE on the schema" in bob.refuses("sync", url)
    db.sql(f"GRANT USAGE ON SCHEMA looseends TO {role}")
    bob("add", "call timbuktu")
    assert [moved(bob, url, "--include-private"), moved(ann, db.url, "--include-private")] == [(1, 2), (0, 0)]
    assert (ann.open(), bob.open()) == (["call zanzibar"], ["call timbuktu"])
    assert db.sql("SELECT DISTINCT owner FROM looseends.events ORDER BY 1", role=role) == [("",), (role,)]


def test_unrelated_repositories_are_different_projects(db, ann, tmp_path):
    other = Repo.create(tmp_path / "other")
    other.commit({"b.md": "b"})
    ann("decide", "Use Postgres")
    ann("sync", db.url)
    assert moved(Commands(other.root), db.url) == (0, 0)


def test_an_orphan_branch_and_a_merged_history_keep_the_project(db, repo, ann):
    project = repo.git("rev-parse", "HEAD")
    repo.git("switch", "--orphan", "pages")
    repo.commit({"index.html": "x"})
    repo.git("switch", "main")
    repo.git("merge", "--allow-unrelated-histories", "--no-edit", "pages")
    repo.git("switch", "pages")
    assert ann.json("sync", db.url)["project"] == project


def test_a_shallow_clone_must_be_told_the_project_once(db, repo, ann):
    repo.commit({"b.md": "b"})
    shallow = Commands(repo.clone("shallow", "--depth=1").root)
    ann("decide", "Use Postgres")
    project = ann.json("sync", db.url)["project"]
    assert "shallow" in shallow.refuses("sync", db.url)
    assert [moved(shallow, db.url, "--project", project), moved(shallow, db.url)] == [(0, 2), (0, 0)]


def test_a_bare_clone_receives(db, repo, ann):
    bare = Commands(repo.clone("bare", "--bare").root)
    ann("decide", "Use Postgres")
    assert [moved(ann, db.url), moved(bare, db.url)] == [(2, 0), (0, 2)]


def test_outside_git_a_project_needs_a_name(db, ann, tmp_path, monkeypatch):
    (tmp_path / "plain").mkdir()
    plain = Commands(tmp_path / "plain")
    plain("decide", "Use Postgres")
    shutil.rmtree(plain.folder / ".looseends/private")  # with no branches, the tree is trusted
    assert "--project" in plain.refuses("sync", db.url)
    monkeypatch.setenv("LOOSEENDS_SYNC_PROJECT", "회사/acme")
    assert [moved(plain, db.url), moved(ann, db.url)] == [(2, 0), (0, 2)]


@pytest.mark.parametrize("name", ["", " ", "a\nb", "x" * 201, "postgresql://a:b@127.0.0.1/c", "password=b"])
def test_a_bad_project_name(db, ann, name):
    assert "cannot name a project" in ann.refuses("sync", db.url, "--project", name)


def test_a_mistyped_project_name_shows(db, ann, bob):
    ann("decide", "Use Postgres")
    assert ann.run("sync", db.url, "--project", "acme").err == ""
    assert "no events of project amce" in bob.run("sync", db.url, "--project", "amce").err


def test_a_repository_without_commits(db, le):
    assert "no commits yet" in le.refuses("sync", db.url)
