"""Keeping lessons, and their way to an agent through the real hook."""

import pytest
from agents import Agent
from commands import Commands

from looseends.model.events import new_event
from looseends.services.workspace import open_workspace

RULE = "Never edit a released migration."
LONG = "Mind the house rules. " * 25


def write(root, type, item, is_private=False, **fields):
    """Write an event as another tool might, past the checks of `lesson add`."""
    with open_workspace(root) as home:
        home.log.append([new_event(type, item, is_private=is_private, **fields)])


def listed(le):
    return {row["text"]: row["state"] for row in le.json("lesson", "list", "--all")["lessons"]}


def merge(repo, other):
    repo.commit({})
    other.commit({})
    repo.git("pull", "--no-rebase", "--no-edit", str(other.root), "main")


@pytest.fixture(autouse=True)
def project(repo):
    repo.commit({"db/migrations/001.sql": "", "README.md": "# acme"})


def test_each_trigger_delivers_on_its_occasion_and_on_no_other(repo, le):
    le("lesson", "add", RULE, "--on-path", "migrations/")
    le("lesson", "add", "Use a lease.", "--on-command", r"git\s+push.*--force")
    le("lesson", "add", "Ship with make.", "--on-prompt", "deploy, cut a release")
    le("lesson", "add", "Write in English.", "--always")
    le("lesson", "add", "Sort imports.", "--on-check", "make lint")
    agent = Agent(repo.root)
    assert (opening := agent.start()).count("Lesson:") == 1 and "Write in English." in opening
    assert agent.read("README.md") + agent.shell("git push; make lint") + agent.prompt("Cut it short") == ""
    assert RULE in agent.read("db/migrations/001.sql")
    assert "Use a lease." in agent.shell("git push origin --force")
    assert "Ship with make." in agent.prompt("We are deploying today")


def test_a_lesson_is_shared_with_all_that_was_said_of_it(le):
    details = ["--occasion", "Add a column.", "--stakes", "high", "--because", "not-raised", "--must", "002"]
    id_ = le.id("lesson", "add", RULE, "--on-path", "*.sql", *details)
    shown = le.json("lesson", "show", id_[:6])
    assert [shown[key] for key in ("occasion", "stakes", "because", "must")] == details[1::2]
    assert shown["trigger"] == {"kind": "path", "pattern": "*.sql"}
    assert RULE in le.shared_text() and "on path *.sql" in le("lesson", "show", id_)


def test_a_change_replaces_what_it_names_and_keeps_the_rest(repo, le):
    id_ = le.id("lesson", "add", RULE, "--on-path", "*.sql", "--occasion", "Add a column.", "--must", "002")
    le("lesson", "change", id_, "--on-command", "alembic", "--must", "")
    shown = le.json("lesson", "show", id_)
    assert (shown["occasion"], shown["must"]) == ("Add a column.", None)
    first, second = le.json("why", id_)["events"]
    assert second["overrides"] == [first["id"]]
    agent = Agent(repo.root)
    assert agent.read("db/migrations/001.sql") == "" and RULE in agent.shell("alembic upgrade")


@pytest.mark.parametrize(("verb", "state"), [("store", "stored"), ("retire", "retired")])
def test_what_is_put_away_is_not_delivered_until_it_is_restored(repo, le, verb, state):
    id_ = le.id("lesson", "add", RULE, "--always")
    assert RULE in Agent(repo.root).start()
    le("lesson", verb, id_, "--reason", "No use.")
    le("lesson", "change", id_, "--stakes", "high")
    assert listed(le) == {RULE: state} and Agent(repo.root, session="two").start() == ""
    assert (RULE in le("lesson", "list")) == (verb == "store")
    le("lesson", "restore", id_)
    assert RULE in Agent(repo.root, session="three").start()


def test_a_candidate_is_private_and_silent_until_a_person_adopts_it(repo, le):
    evidence = [{"transcript": "anger.jsonl", "turn": 4}]
    fields = {"candidate": True, "text": RULE, "evidence": evidence, "trigger": "always"}
    write(repo.root, "lesson", "abc123", is_private=True, **fields)
    assert listed(le) == {RULE: "candidate"} and Agent(repo.root).start() == ""
    assert "anger.jsonl, turn 4" in le("lesson", "list") and "observed" in le("lesson", "judge")
    assert "lesson adopt" in le.refuses("lesson", "change", "abc", "--always")
    assert "one trigger" in le.refuses("lesson", "adopt", "abc")
    le("lesson", "retire", "abc")
    assert listed(le) == {RULE: "retired"}
    le("lesson", "restore", "abc")
    assert (listed(le), le.shared_text()) == ({RULE: "candidate"}, "")
    le("lesson", "adopt", "abc", "--always", "--text", "Add a migration.")
    write(repo.root, "lesson", "abc123", is_private=True, **fields)
    assert "Add a migration." in Agent(repo.root, session="two").start()
    assert "anger" not in le.shared_text() and RULE not in le.shared_text()


def test_anybody_may_propose_one(le):
    id_ = le.id("lesson", "propose", RULE, "--occasion", "Add a column.")
    assert (listed(le), le.shared_text()) == ({RULE: "candidate"}, "")
    le("lesson", "retire", id_)
    assert "Add a column." in le("lesson", "adopt", id_, "--on-path", "*.sql")
    assert listed(le) == {RULE: "delivered"}


@pytest.mark.parametrize(
    ("ours", "theirs", "settling"),
    [
        (["change", "--text", "One."], ["change", "--text", "Two."], ["change", "--text", RULE]),
        (["store"], ["retire"], ["restore"]),
    ],
)
def test_two_changes_at_once_are_a_conflict_until_somebody_settles_it(repo, le, ours, theirs, settling):
    id_ = le.id("lesson", "add", RULE, "--always")
    repo.commit({})
    other = repo.clone("other")
    le("lesson", *ours, id_)
    Commands(other.root)("lesson", *theirs, id_)
    merge(repo, other)
    assert list(listed(le).values()) == ["conflict"] and Agent(repo.root).start() == ""
    assert settling[0] in le.run("lesson", "list").err
    le("lesson", *settling, id_)
    assert RULE in Agent(repo.root, session="two").start()


def test_the_always_loaded_slot_cannot_be_overfilled(le):
    first, _ = (le.id("lesson", "add", f"{name} {LONG}", "--always") for name in "AB")
    assert "holds 400 tokens" in le.refuses("lesson", "add", LONG, "--always")
    assert "400" in le.refuses(
        "lesson", "change", le.id("lesson", "add", LONG, "--on-path", "db"), "--always"
    )
    le("lesson", "store", first)
    le("lesson", "add", LONG, "--always")
    assert "400" in le.refuses("lesson", "restore", first)
    assert 200 < le.json("lesson", "list")["always_loaded"]["tokens"] <= 400


def test_an_overflow_that_arrives_through_git_is_reported_and_not_delivered(repo, le):
    other = repo.clone("other")
    ids = [one.id("lesson", "add", LONG, "--always") for one in (le, le, Commands(other.root))]
    merge(repo, other)
    assert f"{ids[2]} is skipped: the always-loaded slot" in le.run("lesson", "list").err
    assert [id_ in Agent(repo.root, session=id_).start() for id_ in ids] == [True, True, False]
    le("lesson", "change", ids[0], "--text", "Short.")
    assert le.run("lesson", "list").err == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([RULE], "one trigger"),
        ([RULE, "--always", "--on-path", "db"], "one trigger"),
        ([RULE, "--on-path", "a", "--on-path", "b"], "one trigger"),
        ([" ", "--always"], "text is empty"),
        (["x" * 601, "--on-path", "db"], "600 characters"),
        ([RULE, "--on-command", "git (push"], "not a regular expression"),
        ([RULE, "--on-command", "(a+)+$"], "backtrack"),
        ([RULE, "--on-command", ""], "empty"),
        ([RULE, "--on-command", "password=hunter22"], "secret"),
        ([RULE, "--on-prompt", "?, !"], "no words"),
        ([RULE, "--on-path", "!db"], "no glob"),
        ([RULE, "--on-path", "../db"], "no glob"),
        ([RULE, "--on-path", "*a*a*a*a*a*a*b"], "no glob"),
        ([RULE, "--always", "--must-not", "(a+)+$"], "--must-not"),
    ],
)
def test_bad_input_is_refused(le, arguments, words):
    assert words in le.refuses("lesson", "add", *arguments)


@pytest.mark.parametrize("glob", ["src/**/test_*.py", "**/migrations/**/*.sql", "*.[ch]", "*", "./docs/"])
def test_ordinary_globs_are_accepted(le, glob):
    assert le.json("lesson", "show", le.id("lesson", "add", RULE, "--on-path", glob))["problem"] is None


def test_a_bad_trigger_that_arrives_through_git_is_skipped_and_the_others_work(repo, le):
    other = repo.clone("other")
    bad = [("command", "(a+)+$"), ("command", "a("), ("command", 7), ("moon-phase", "full")]
    for number, (kind, pattern) in enumerate(bad):
        write(other.root, "lesson", f"bad{number}", text="Bad.", trigger=kind, pattern=pattern)
    le("lesson", "add", RULE, "--on-command", "aaa")
    merge(repo, other)
    heard = Agent(repo.root).shell("a" * 60 + "!")
    assert RULE in heard and "Bad." not in heard
    assert le.run("lesson", "list").err.count("is skipped") == len(bad)
    assert "no trigger" in le.refuses("lesson", "change", "bad3", "--stakes", "high")
    le("lesson", "change", "bad0", "--on-command", "a+!")
    assert "Bad." in Agent(repo.root).shell("aa!")


def test_a_strangers_branch_delivers_nothing(repo, le):
    other = repo.clone("other")
    Commands(other.root)("lesson", "add", RULE, "--always")
    other.commit({})
    repo.git("fetch", str(other.root), "main:theirs")
    repo.git("switch", "theirs")
    assert RULE in le("lesson", "list") and Agent(repo.root).start() == ""


def test_a_lesson_can_be_found_traced_and_forgotten(repo, le):
    id_ = le.id("lesson", "add", RULE, "--always")
    assert le.json("search", "migration")["items"] == [
        {"id": id_, "kind": "lesson", "state": "delivered", "text": RULE}
    ]
    assert RULE in le("why", id_) and RULE in Agent(repo.root).start()
    le("forget", id_)
    assert listed(le) == {} and Agent(repo.root, session="two").start() == ""
    assert not any(b"migration" in data for data in le.stored().values())


def test_text_stays_text_in_a_terminal(le):
    id_ = le.id("lesson", "add", "Red \x1b[31m.", "--on-command", "\x1b", "--occasion", "\x1b[2J")
    assert "\x1b" not in le("lesson", "list") + le("lesson", "show", id_) + le("lesson", "judge")
