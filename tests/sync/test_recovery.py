"""Races, crashes, restores and wipes. benchmarks/sync.py kills the server under eight clients."""

import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import psycopg
import pytest
from sync.hosts import logged, moved

from looseends.services.workspace import open_workspace
from looseends.sync import client, exchange
from looseends.sync.address import parse_address
from looseends.sync.connection import Connection
from looseends.sync.remote import Remote


def together(count, work):
    barrier = Barrier(count)
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: work(barrier.wait), range(count)))


def sync_in_a_thread(host, url, wait=lambda: None):
    with open_workspace(host.folder) as home:
        wait()
        return client.sync(home, url)


def test_first_syncs_may_race_to_make_the_schema(db):
    def set_up(wait):
        with Connection(parse_address(db.url), timeout=30) as connection:
            wait()
            return Remote(connection, "acme", with_private=False).push([])

    assert together(8, set_up) == [0] * 8
    assert db.sql("SELECT name FROM looseends.projects") == [("acme",)]


def test_two_syncs_in_one_clone_write_nothing_twice(db, ann, bob):
    ann("decide", "Use Postgres")
    ann("sync", db.url)
    done = together(4, lambda wait: sync_in_a_thread(bob, db.url, wait))
    assert (sum(one.received for one in done), logged(bob)) == (2, logged(ann))


def test_a_push_that_began_first_and_commits_late_is_not_missed(db, ann, bob, cat):
    """With a plain sequence, Bob's event would commit first, and Cat's cursor would pass over Ann's."""
    cat("sync", db.url)
    ann("add", "slow", "--share")
    bob("add", "quick", "--share")
    for host in (ann, bob):
        host("list")
    db.sql(
        """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
        CREATE TRIGGER stall AFTER INSERT ON looseends.events FOR EACH ROW
            WHEN (NEW.body ~ '"slow"') EXECUTE FUNCTION stall()"""
    )

    def wait_for(waiters, push):
        while not push.done() and db.sql("SELECT count(*) FROM pg_locks WHERE NOT granted")[0][0] < waiters:
            time.sleep(0.01)

    with ThreadPoolExecutor(2) as pool, psycopg.connect(db.url) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1)")
        wait_for(1, slow := pool.submit(sync_in_a_thread, ann, db.url))
        wait_for(2, quick := pool.submit(sync_in_a_thread, bob, db.url))
        cat("sync", db.url)
        assert "slow" not in cat.open()
    assert (slow.result().sent, quick.result().sent) == (1, 1)
    cat("sync", db.url)
    assert sorted(cat.open()) == ["quick", "slow"]


def test_a_restored_server_that_has_grown_past_the_cursor(db, ann, bob, cat):
    ann("sync", db.url)
    backup = db.back_up()
    ann("add", "lost in the restore", "--share")
    for host in (ann, bob, ann):
        host("sync", db.url)
    db.restore(backup)
    cat("decide", "Use Postgres")
    assert [moved(host, db.url) for host in (cat, bob, ann, cat)] == [(2, 0), (1, 2), (0, 2), (0, 1)]


def test_a_restore_that_loses_only_the_last_push(db, ann):
    ann("sync", db.url)
    backup = db.back_up()
    ann("decide", "Use Postgres")
    ann("sync", db.url)
    db.restore(backup)
    assert moved(ann, db.url) == (2, 0)


@pytest.mark.parametrize(
    "loss",
    [
        "DROP SCHEMA looseends CASCADE",
        "DELETE FROM looseends.projects",
        "DELETE FROM looseends.events; DELETE FROM looseends.marks",
    ],
)
def test_an_emptied_server_is_filled_again(db, ann, loss):
    ann("decide", "Use Postgres")
    ann("sync", db.url)
    db.sql(loss)
    assert moved(ann, db.url) == (2, 0)


@pytest.mark.parametrize(
    ("wiped", "received"),
    [
        (["bob/.git/looseends"], 2),
        (["bob/.git/looseends/journal"], 2),
        (["cache"], 0),
        (["cache", "bob/.git/looseends"], 2),
    ],
)
def test_a_wiped_clone_gets_back_what_it_lost(db, ann, bob, tmp_path, wiped, received):
    ann("decide", "Use Postgres")
    for host in (ann, bob, bob):
        host("sync", db.url)
    for folder in wiped:
        shutil.rmtree(tmp_path / folder)
    assert (moved(bob, db.url), logged(bob)) == ((0, received), logged(ann))


def test_it_works_where_no_cache_can_be_kept(db, ann, bob, tmp_path):
    (tmp_path / "cache").write_text("a file")
    ann("decide", "Use Postgres")
    assert [moved(host, db.url) for host in (ann, bob, bob)] == [(2, 0), (0, 2), (0, 0)]


def test_two_servers_do_not_disturb_each_other(db, server, ann, bob):
    other = server.new_database()
    ann("decide", "Use Postgres")
    assert [moved(ann, db.url), moved(ann, other.url), moved(bob, other.url)] == [(2, 0), (2, 0), (0, 2)]


@pytest.mark.parametrize("seed", range(4))
def test_hosts_converge_after_any_mishaps(db, ann, bob, cat, tmp_path, monkeypatch, files_with, seed):
    rng, hosts, texts, forgotten = random.Random(seed), [ann, bob, cat], {}, set()
    monkeypatch.setattr(exchange, "PAGE", 2)
    backup, ask = db.back_up(), Connection.ask

    def cut_at_random(connection, query, **values):
        if rng.random() < 0.04:
            connection._db.close()
        return ask(connection, query, **values)

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "ask", cut_at_random)
        for number in range(40):
            host = rng.choice(hosts)
            match rng.choice(["add"] * 8 + ["sync"] * 10 + ["forget"] * 2 + ["back up", "restore", "wipe"]):
                case "add":
                    text = f"task <{number}>"
                    texts[host.id("add", text, *rng.choice([["--share"], []]))] = text
                case "sync":
                    assert host.run("sync", db.url, *rng.choice([["--include-private"], []])).status in (0, 2)
                case "forget" if loops := host.json("list")["loops"]:
                    forgotten.add(texts[item := rng.choice(sorted(loops, key=lambda one: one["text"]))["id"]])
                    host("forget", item)
                case "back up":
                    backup = db.back_up()
                case "restore":
                    db.restore(backup)
                case "wipe":
                    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    for host in hosts * 2:
        host("sync", db.url, "--include-private")
    on_the_server = sorted(id_ for (id_,) in db.sql("SELECT id FROM looseends.events"))
    for host in hosts:
        assert (set(host.open()), logged(host)) == (set(texts.values()) - forgotten, on_the_server)
    assert [text for text in forgotten if text in db.text() or files_with(text)] == []
