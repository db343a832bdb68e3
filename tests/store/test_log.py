import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest
from commands import Commands
from hypothesis import given
from hypothesis import strategies as st
from repos import Repo, run

from looseends.decisions.status import with_status
from looseends.errors import LooseEndsError
from looseends.model.events import group_by_item, new_event
from looseends.services.tasks import task_list
from looseends.services.workspace import open_workspace
from looseends.store.event_log import AGENT
from looseends.store.event_sources import path_of
from looseends.store.files import locked
from looseends.store.serialization import as_bytes, finalize
from looseends.threads.tasks.status import task_in

WRITER = """
import sys
from pathlib import Path
from looseends.services.tasks import task_list
from looseends.services.scan.last_scan import last_scan_of
from looseends.services.workspace import open_workspace
for number in range(int(sys.argv[2])):
    with open_workspace(Path(sys.argv[1])) as home:
        print(task_list.add(home, f"task {number}", (), None, share=number % 2), flush=True)
"""


def writer(folder, count):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, folder, str(count)], stdout=subprocess.PIPE, text=True
    )


def listed_ids(le):
    done = le.run("list", "--json")
    assert (done.status, done.err) == (0, "")
    return {row["id"] for row in json.loads(done.out)["loops"]}


def shelve(root, event):
    file = root / path_of(event)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(as_bytes(event))
    return file


def test_eight_writers_lose_nothing(le):
    writers = [writer(le.folder, 10) for _ in range(8)]
    acknowledged = {id_ for one in writers for id_ in one.communicate()[0].split()}
    assert len(acknowledged) == 80
    assert listed_ids(le) == acknowledged


def test_kills_lose_nothing_that_was_acknowledged(le):
    rng, acknowledged = random.Random(0), set()
    for _ in range(8):
        victim = writer(le.folder, 1000)
        acknowledged.add(victim.stdout.readline().strip())
        time.sleep(rng.random() / 30)
        victim.kill()
        acknowledged.update(victim.communicate()[0].split())
    assert listed_ids(le) >= acknowledged


def test_a_torn_line_is_left_behind(le):
    first = le.id("add", "one")
    (segment,) = le.folder.glob(".git/looseends/events/*")
    segment.write_bytes(segment.read_bytes() + b'{"id": "ab')
    assert {first, le.id("add", "two")} == listed_ids(le)


@pytest.mark.parametrize("command", ["add", "decide"])
def test_a_full_disk_changes_nothing(le, command):
    for number in range(8):
        le(command, f"Use item {number} " + "x" * 300)
    before = le.stored()

    resource = pytest.importorskip("resource")

    def fill_up():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (max(map(len, before.values())) + 50,) * 2)

    done = run("-C", le.folder, command, "Use one more", preexec_fn=fill_up)
    assert (done.returncode, le.stored()) == (2, before)
    assert "cannot write to the store" in done.stderr
    le(command, "Use the last")
    assert len(le.json("search", "use")["items"]) == 9


def test_two_clones_merge_and_agree(repo, le):
    repo.commit({"a.md": "a"})
    other = repo.clone("other")
    for where, name in ((repo, "Postgres"), (other, "Redis")):
        Commands(where.root)("decide", f"Use {name}", "--on", "2025-01-01")
        where.commit({})
    other.git("pull", "--no-rebase", "--no-edit")
    repo.git("pull", "--no-rebase", str(other.root), "main")
    assert le.json("decisions") == Commands(other.root).json("decisions")
    assert sorted(le.in_force()) == ["Use Postgres", "Use Redis"]


@pytest.mark.parametrize(
    "damage",
    [shutil.rmtree, lambda cache: [file.write_bytes(b"x" * 9999) for file in cache.rglob("*.sqlite")]],
)
def test_the_cache_changes_no_answer(le, tmp_path, damage):
    le("decide", "Set the limit to 5")
    le("done", le.id("add", "one"))
    answers = [le("decisions", "--all"), le("list", "--all"), le("search", "limit")]
    damage(tmp_path / "cache")
    assert [le("decisions", "--all"), le("list", "--all"), le("search", "limit")] == answers


def test_it_works_where_no_cache_can_be_kept(le, tmp_path):
    (tmp_path / "cache").write_text("a file")
    le("add", "one")
    assert le.open() == ["one"]


def test_git_clean_and_an_abandoned_branch_lose_no_verdict(repo, le):
    repo.commit({"a.md": "a"})
    le("decide", "Use Postgres")
    repo.git("clean", "-fdx")
    assert not (repo.root / ".looseends").exists()
    assert le.in_force() == ["Use Postgres"]


def test_a_verdict_after_git_clean_brings_its_claim_back_into_the_tree(repo, le):
    repo.commit({})
    claim = le.id("propose", "Use UTC everywhere")
    repo.git("clean", "-fdx")
    le("accept", claim)
    repo.commit({})
    assert Commands(repo.clone("teammate").root).in_force() == ["Use UTC everywhere"]


def test_forget_reaches_other_worktrees(repo, le, tmp_path):
    repo.commit({})
    repo.git("worktree", "add", str(tmp_path / "side"))
    side = Commands(tmp_path / "side")
    le("forget", side.id("decide", "Use UTC everywhere"))
    assert "UTC" not in side.shared_text()


def test_worktrees_share_one_memory_and_folders_of_one_name_do_not(repo, le, tmp_path):
    repo.commit({"a.md": "a"})
    repo.git("worktree", "add", str(tmp_path / "tree"))
    Commands(tmp_path / "tree")("add", "one")
    Commands(tmp_path / "tree")("decide", "Use Postgres")
    repo.git("worktree", "remove", "--force", str(tmp_path / "tree"))
    assert (le.open(), le.in_force()) == (["one"], ["Use Postgres"])
    (tmp_path / "elsewhere").mkdir()
    assert Commands(Repo.create(tmp_path / "elsewhere" / "project").root).open() == []


def test_the_default_branch_is_in_force_on_an_older_one_but_not_under_at(repo, le):
    first = repo.commit({"a.md": "a"})
    le("decide", "Use Postgres", "--on", "2025-01-01")
    repo.commit({})
    clone = repo.clone("clone")
    clone.git("checkout", first)
    there = Commands(clone.root)
    assert there.in_force() == ["Use Postgres"]
    assert (there.statuses("--at", first), there.statuses("--at", "main")) == (
        {},
        {"Use Postgres": "accepted"},
    )


def test_a_strangers_branch_counts_only_while_it_is_checked_out(repo, le):
    repo.commit({"a.md": "a"})
    repo.git("switch", "--create", "theirs")
    shelve(repo.root, finalize(new_event("claim", "abc", text="Use Oracle"), "2025-01-01", "them"))
    repo.commit({})
    assert le.statuses() == {"Use Oracle": "proposed"}
    repo.git("switch", "main")
    assert le.statuses() == {}


def test_outside_git_the_private_part_ignores_itself_and_survives_git_init(tmp_path):
    (tmp_path / "plain" / "deep").mkdir(parents=True)
    le = Commands(tmp_path / "plain")
    le("add", "one")
    le("decide", "Use Postgres")
    assert Commands(tmp_path / "plain" / "deep").open() == ["one"]
    repo = Repo(le.folder)
    repo.git("init")
    repo.git("add", "--all")
    assert "private" not in repo.git("ls-files")
    assert (le.open(), le.in_force()) == (["one"], ["Use Postgres"])


def test_reading_writes_nothing_in_the_project(repo, le):
    before = set(repo.root.rglob("*"))
    assert le() == "Nothing is open.\n"
    le("decisions")
    assert set(repo.root.rglob("*")) == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:40],
        lambda data: data.replace(b"Oracle", b"Sybase"),
        lambda _: b"[]",
        lambda _: b"\0",
    ],
)
def test_a_damaged_file_is_named_skipped_and_left(le, damage):
    le("decide", "Use Postgres")
    file = shelve(le.folder, finalize(new_event("claim", "abc", text="Use Oracle"), "2025-01-01", "them"))
    assert len(le.statuses()) == 2
    file.write_bytes(damaged := damage(file.read_bytes()))
    for _ in range(2):
        assert file.name in le.run("decisions").err
    le("add", "one")
    assert (le.statuses(), file.read_bytes()) == ({"Use Postgres": "accepted"}, damaged)


def test_git_may_change_line_ends(le):
    file = shelve(le.folder, finalize(new_event("claim", "abc", text="Use Oracle"), "2025-01-01", "them"))
    file.write_bytes(json.dumps(json.loads(file.read_bytes()), indent=1).replace("\n", "\r\n").encode())
    assert le.statuses() == {"Use Oracle": "proposed"}


def test_a_newer_format_is_read_around_and_refused_for_writing(le):
    le("decide", "Use Postgres")
    (le.folder / ".looseends/events/ff").mkdir(exist_ok=True)
    (le.folder / ".looseends/events/ff/new.json").write_text('{"format": 2}')
    assert le.in_force() == ["Use Postgres"]
    assert "upgrade looseends" in le.refuses("add", "one")


def test_unknown_types_and_fields_are_kept(le):
    id_ = le.id("add", "one")
    shelve(le.folder, finalize(new_event("applause", id_, volume=11), "2099-01-01", "them"))
    le("done", id_)
    assert le.json("why", id_)["events"][-1]["volume"] == 11


def test_a_link_is_never_written_through(le, tmp_path):
    (tmp_path / "outside").mkdir()
    (le.folder / ".looseends").symlink_to(tmp_path / "outside")
    assert "link" in le.refuses("decide", "Use Postgres")
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("rotate {}", "ghp_" + "a1B2" * 9),
        ("rotate {} today", "AKIA" + "ABCD2345" * 2),
        ("use {}", "sk-ant-api03-" + "aB3_" * 10),
        ("use {}", "xoxb-" + "1234-" * 4 + "abc"),
        ("connect to postgres://app:{}@db/x", "s3cr@t"),
        ("export DB_PASSWORD={}", "hunter"),
        ('set "api_key": "{}"', "plain words"),
        ("the password is {}.", "hunter2x"),
        ("send Authorization: Bearer {}", "abcdef123456ghijkl"),
        ("jwt {}", "eyJhbGciOiJI.eyJzdWIiOiIx.abc"),
        ("key -----BEGIN RSA PRIVATE KEY----- {} -----END RSA PRIVATE KEY-----", "MIIEow"),
        ("비밀번호는 {} 입니다", "hunter2x"),
    ],
)
def test_secrets_are_never_written(le, tmp_path, text, secret):
    le("done", le.id("add", text.format(secret)), "--reason", text.format(secret))
    le("decide", text.format(secret))
    assert "[redacted]" in le("list", "--all")
    assert [
        file for file in tmp_path.rglob("*") if file.is_file() and secret.encode() in file.read_bytes()
    ] == []


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the token every 30 days",
        "The password is required",
        "Set the token lifetime to 15 minutes",
        "Read TOKEN=$CI_TOKEN",
        "Fix task-management-and-scheduling-system",
        "Revert 3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d3f2a9c1d",
        "Use basic authentication-middleware",
    ],
)
def test_what_is_no_secret_stays(le, text):
    le("add", text)
    assert le.open() == [text]


@pytest.mark.parametrize(
    ("query", "count"),
    [("배포", 1), ("롤백 배포", 1), ("창", 1), ("배송", 0), ("ROLLBACK windows", 1), ("back", 0)],
)
def test_search(le, query, count):
    le("add", "금요일에 배포하고 롤백 창을 늘린다")
    le("decide", "Set rollbackWindow to 5")
    assert len(le.json("search", query)["items"]) == count


def test_odd_text_is_stored_and_shown_safely(le):
    le("add", os.fsdecode(b"bad \xff byte \x1b[2J"))
    assert "bad � byte �[2J" in le("list")


@st.composite
def histories(draw):
    events = []
    for number in range(draw(st.integers(1, 14))):
        item, other = draw(st.sampled_from("abc")), draw(st.sampled_from("abc"))
        kind = draw(
            st.sampled_from(["claim", "claim", "verdict", "verdict", "supersession", "loop", "state"])
        )
        event = new_event(
            kind,
            item,
            text=f"Set the limit to {number}",
            applied=f"2025-01-0{draw(st.integers(1, 3))}",
            status=draw(st.sampled_from(["accepted", "accepted", "rejected"])),
            state=draw(st.sampled_from(["done", "open"])),
            successor=other,
            overrides=[one.id for one in events if draw(st.booleans())],
        )
        events.append(finalize(event, f"2025-02-0{draw(st.integers(1, 2))}", "ann"))
    return events


@given(histories(), st.data())
def test_order_and_repeats_do_not_matter(events, data):
    def folded(some):
        today, grouped = events[0].day("recorded"), group_by_item(some)
        return with_status(grouped, [], today), [
            task_in(item_events, today) for item_events in grouped.values()
        ]

    repeats = data.draw(st.lists(st.sampled_from(events)))
    assert folded(data.draw(st.permutations(events + repeats))) == folded(events)


def test_a_writer_waits_for_the_lock_no_longer_than_its_patience(repo, le):
    le("add", "first")
    with open_workspace(repo.root, access=AGENT) as home:
        with locked(repo.root / ".git/looseends/lock"), pytest.raises(LooseEndsError, match="is locked"):
            task_list.add(home, "second", (), None, share=False)
        task_list.add(home, "third", (), None, share=False)
    assert le.open() == ["first", "third"]


@pytest.mark.parametrize("query", ["memcached", "valkey"])
def test_a_decision_is_found_by_what_it_retires_and_what_replaces_that(le, query):
    le("decide", "Change the cache", "--retires", "memcached", "--use", "Valkey")
    assert "Change the cache" in le("history", query)
