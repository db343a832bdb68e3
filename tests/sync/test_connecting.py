"""Addresses, passwords, and servers that are down, slow or of the wrong kind."""

import json
import socket
import subprocess
import sys

import psycopg
import pytest
from commands import Commands
from sync.hosts import moved
from sync.postgres import PASSWORD, free_port

from looseends.services.workspace import open_workspace
from looseends.store.event_log import AGENT
from looseends.sync import client, exchange


def before_a_job(host, url=None):
    with open_workspace(host.folder, access=AGENT) as home:
        return client.sync_before_a_job(home, url)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://admin:{password}@127.0.0.1:{port}/{db}",
        "postgres://admin@127.0.0.1:{port}/{db}?password={password}&sslpassword={password}",
        "postgresql://admin@127.0.0.1:{port}/{db}?%70assword={password}",
        "host=127.0.0.1 port={port} dbname={db} user=admin password = '{password}'",
    ],
)
def test_the_address_is_remembered_and_its_password_is_not(db, ann, files_with, monkeypatch, form):
    done = ann.run("sync", form.format(password=PASSWORD, port=db.server.port, db=db.name), "--json")
    assert (done.status, PASSWORD in done.out + done.err, files_with(PASSWORD)) == (0, False, [])
    assert "PGPASSWORD" in ann.refuses("sync")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    ann("decide", "Use Postgres")
    assert moved(ann) == (2, 0)


@pytest.mark.parametrize(
    "words",
    [
        "postgresql://admin:hush@{at}/postgres",
        "postgresql://admin:hush@127.0.0.1:{closed}/x",
        "postgresql://admin:a@hush@{at}/x",
        "postgresql://admin:a/hush@{at}/x",
        "postgresql://admin:hush/a@{at}/x",
        "postgresql://admin:hush?a@{at}/x",
        "postgresql://admin:hush%zz@{at}/x",
        "postgresql://admin:hush%ff@{at}/x",
        "postgresql://admin:hush\udcff@{at}/x",
        "postgresql://admin:hush@[::1/x",
        "postgresql://127.0.0.1:hush/x",
        "postgresql://{at}?password=a@hush",
        "postgresql://{at}/x?password=a&hush",
        "postgresql://{at}/x&password=hush",
        "postgresql://{at}/x?sslmode=disable?password=hush",
        "postgresql+psycopg://admin:hush@{at}/x",
        "admin:hush@{at}/x",
        "host=127.0.0.1 port={closed} password=a hush",
        "host=127.0.0.1 port={closed} password='hush",
        "host=127.0.0.1 port={closed} user= password=hush",
        "host=127.0.0.1 port={closed} dbname=postgresql://admin:hush@{at}/x",
        "host=127.0.0.1 port={closed}|user=admin|password=hush",
        "",
    ],
)
def test_no_error_shows_the_password(server, ann, files_with, words):
    words = words.format(at=f"127.0.0.1:{server.port}", closed=free_port())
    assert "hush" not in ann.refuses("sync", *words.split("|"))
    assert files_with("hush") == []


def test_with_no_server(ann):
    assert "LOOSEENDS_SYNC_URL" in ann.refuses("sync")
    assert before_a_job(ann) == []


def test_no_address_is_taken_from_the_tree(db, repo, ann, tmp_path):
    planted = json.dumps({"server": db.url, "project": "theirs"})
    repo.commit(
        {".looseends/private/sync.json": planted, ".looseends/sync.json": planted, "sync.json": planted}
    )
    repo.git("checkout-index", "--all", f"--prefix={tmp_path}/archive/")
    assert before_a_job(ann) == before_a_job(Commands(tmp_path / "archive")) == []
    assert db.sql("SELECT to_regnamespace('looseends')") == [(None,)]


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"server": 1}', b"\xff"])
def test_a_damaged_note_of_the_last_sync_counts_as_none(db, ann, damage):
    ann("sync", db.url)
    (ann.folder / ".git/looseends/sync.json").write_bytes(damage)
    assert "no server yet" in ann.refuses("sync")


def test_a_job_takes_its_url_then_the_variable_then_the_last_server(server, ann, monkeypatch):
    given, variable, last = databases = [server.new_database() for _ in range(3)]
    for database in databases:
        ann("sync", database.url, "--include-private")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    ann("add", "private")
    ann("add", "first", "--share")
    assert before_a_job(ann) == []
    monkeypatch.setenv("LOOSEENDS_SYNC_URL", variable.url)
    ann("add", "second", "--share")
    assert before_a_job(ann) == []
    ann("add", "third", "--share")
    assert before_a_job(ann, given.url) == []
    assert [len(database.text().splitlines()) for database in (last, variable, given)] == [1, 2, 3]


def test_a_job_goes_on_when_the_server_is_down(ann):
    [warning] = before_a_job(ann, f"postgresql://ann:hush@127.0.0.1:{free_port()}/x")
    assert "refused" in warning and "hush" not in warning


def test_a_job_goes_on_when_the_server_says_nothing(ann, monkeypatch):
    monkeypatch.setattr(client, "JOB", client.Timeouts(0.2, 30))
    with socket.create_server(("127.0.0.1", 0)) as mute:
        [warning] = before_a_job(ann, f"postgresql://127.0.0.1:{mute.getsockname()[1]}/x")
    assert "no answer in 0.2 seconds" in warning


def test_a_job_goes_on_when_the_server_stalls_midway(db, ann, monkeypatch):
    ann("sync", db.url)
    monkeypatch.setattr(client, "JOB", client.Timeouts(1, 30))
    db.sql(  # it outlasts the server's own timeout, as a frozen server would
        """CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60);
            EXCEPTION WHEN query_canceled THEN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
        CREATE TRIGGER stall BEFORE INSERT ON looseends.events EXECUTE FUNCTION stall()"""
    )
    ann("decide", "Use Postgres")
    with psycopg.connect(db.url) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1)")
        [warning] = before_a_job(ann, db.url)
    assert "no answer in 1 seconds" in warning


def test_jobs_that_run_out_of_time_still_get_there(db, ann, bob, monkeypatch):
    for number in range(6):
        ann("decide", f"Use tool {number}")
    ann("sync", db.url)
    ticks = iter(range(10**6))
    monkeypatch.setattr(exchange, "PAGE", 2)
    monkeypatch.setattr(client, "JOB", client.Timeouts(30, total=12))
    monkeypatch.setattr("looseends.sync.connection.monotonic", lambda: next(ticks))  # a second a question
    warnings = [before_a_job(bob, db.url) for _ in range(8)]
    assert "took over 12 seconds" in warnings[0][0]
    assert (warnings[-1], len(bob.in_force())) == ([], 6)


def test_a_newer_schema_is_left_alone(db, ann):
    ann("sync", db.url)
    db.sql("UPDATE looseends.version SET number = 2")
    ann("decide", "Use Postgres")
    assert ("upgrade looseends" in ann.refuses("sync", db.url), db.text()) == (True, "")


def test_a_role_that_cannot_create_a_schema_can_be_given_one(db, ann):
    role, url = db.new_role("ann")
    assert "CREATE on the database" in ann.refuses("sync", url)
    db.sql(f"CREATE SCHEMA looseends AUTHORIZATION {role}")
    ann("decide", "Use Postgres")
    assert moved(ann, url) == (2, 0)


def test_a_server_that_cannot_take_the_events(server, db, ann):
    ann("add", "배포", "--share")
    assert "UTF8" in ann.refuses("sync", server.new_database("ENCODING LATIN1 TEMPLATE template0").url)
    db.sql(f"ALTER DATABASE {db.name} SET default_transaction_read_only = on")
    assert "takes writes" in ann.refuses("sync", db.url)


def test_without_the_extra(ann):
    program = "import sys; sys.modules['psycopg'] = None; from looseends.cli import main; main()"
    command = [sys.executable, "-c", program, "sync", f"postgresql://127.0.0.1:{free_port()}/x"]
    done = subprocess.run(command, cwd=ann.folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "`postgres` extra" in done.stderr
