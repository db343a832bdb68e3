"""What only a stranger's branch holds reaches no agent, and no agent can change that."""

import pytest
from commands import Commands
from repos import Repo

from looseends.mcp.tools import Tools
from looseends.services.shared_view import shared_part
from looseends.services.workspace import open_workspace
from looseends.store.event_log import AGENT


@pytest.fixture
def check_out_a_branch(repo, tmp_path):
    """Commit, run a command in another clone, and check out its outcome here as the branch `theirs`."""

    def check_out(*command):
        repo.commit({"a.md": "a"})
        repo.git("clone", "-q", ".", str(tmp_path / "theirs"))
        Commands(tmp_path / "theirs")(*command)
        Repo(tmp_path / "theirs").commit({})
        repo.git("fetch", "-q", str(tmp_path / "theirs"), "HEAD:theirs")
        repo.git("checkout", "-q", "theirs")

    return check_out


def leave_the_branch(repo):
    repo.git("clean", "-fdq")
    repo.git("checkout", "-q", "main")


@pytest.mark.parametrize("through", ["mcp", "shell"])
def test_a_proposal_does_not_vouch_for_a_strangers_verdict(repo, le, check_out_a_branch, through):
    id_ = le.id("decide", "Use Postgres")
    check_out_a_branch("reject", id_)
    if through == "mcp":
        Tools(repo.root).propose_decision("Use SQLite", supersedes=(id_,))
    else:
        assert "never in force" in le.refuses("propose", "Use SQLite", "--supersedes", id_)
    leave_the_branch(repo)
    assert le.in_force() == ["Use Postgres"]


def test_superseding_does_not_vouch_for_a_strangers_decision(repo, le, check_out_a_branch):
    check_out_a_branch("decide", "Use Postgres")
    le("propose", "Use SQLite", "--supersedes", le.json("decisions")["decisions"][0]["id"])
    assert (le.in_force(), le("brief")) == (["Use Postgres"], "")


def test_an_agent_that_closes_a_loop_vouches_for_nothing(repo, le, check_out_a_branch):
    id_ = le.id("add", "Write the notes", "--share")
    check_out_a_branch("drop", id_)
    Tools(repo.root).close_loop(id_, "written")
    leave_the_branch(repo)
    assert le.states() == {"Write the notes": "done"}


def test_a_persons_verdict_vouches_for_its_claim(repo, le, check_out_a_branch):
    check_out_a_branch("propose", "Use Postgres")
    le("accept", "--matching", "Postgres")
    leave_the_branch(repo)
    assert "Use Postgres" in le("brief")


def test_a_strangers_tombstone_hides_nothing_from_agents_until_it_is_merged(repo, le, check_out_a_branch):
    check_out_a_branch("forget", le.id("decide", "Use Postgres"))
    assert ("Use Postgres" in le("brief"), le.statuses()) == (True, {})
    before = repo.git("rev-parse", "main").strip()
    repo.git("branch", "-f", "main", "theirs")
    assert (le("brief"), le.statuses()) == ("", {})
    repo.git("branch", "-f", "main", before)
    assert ("Use Postgres" in le("brief"), le.statuses()) == (True, {})
    leave_the_branch(repo)
    assert le.in_force() == ["Use Postgres"]


def test_forgetting_after_a_stranger_lasts(repo, le, check_out_a_branch):
    id_ = le.id("decide", "Use Postgres")
    check_out_a_branch("forget", id_)
    le("forget", id_)
    leave_the_branch(repo)
    assert (le("brief"), le.statuses()) == ("", {})


def test_the_shared_part_of_a_log_has_the_same_access(repo, check_out_a_branch):
    check_out_a_branch("decide", "Use Postgres")
    with open_workspace(repo.root, access=AGENT) as agent, open_workspace(repo.root) as person:
        assert [len(shared_part(home).log.with_types("claim")) for home in (agent, person)] == [0, 1]


RECORD = {
    "docs/adr/0001-db.md": "# 1. Use Postgres\n\n## Status\n\nAccepted\n\n## Decision\n\nUse Postgres.\n"
}


def notes_of_doctor(le):
    return [note["check"] for note in le.json("doctor")["notes"]]


def test_the_only_branch_is_the_default_one(repo, le):
    repo.commit(RECORD)
    repo.git("branch", "-m", "develop")
    assert ("Use Postgres" in le("brief"), "no_default_branch" in notes_of_doctor(le)) == (True, False)
    repo.git("checkout", "-qb", "feature")
    assert (le("brief"), "no_default_branch" in notes_of_doctor(le)) == ("", True)
    assert "not_on_default_branch" in le("brief", "--explain")


def test_a_clone_of_one_branch_does_not_trust_it(repo):
    repo.commit({"a.md": "a"})
    repo.git("checkout", "-qb", "theirs")
    repo.commit(RECORD)
    repo.git("checkout", "-q", "main")
    clone = Commands(repo.clone("job", "--single-branch", "--branch", "theirs").root)
    assert (clone.in_force(), clone("brief")) == (["Use Postgres"], "")


@pytest.mark.parametrize(
    "command",
    [
        ("decide", "Use Postgres"),
        ("add", "Write the notes", "--share"),
        ("keep", "memcached", "--reason", "for old clients"),
        ("lesson", "add", "Run the tests", "--always"),
    ],
)
def test_a_brief_explains_what_only_this_branch_holds(le, check_out_a_branch, command):
    le("done", le.id("add", "Call home"))
    check_out_a_branch(*command)
    assert le("brief", "--explain").count("not_on_default_branch") == 1
