"""`looseends brief`."""

import pytest
from agents import Agent
from commands import Commands

from looseends.text.tokens import tokens_in


@pytest.fixture
def ids(repo, le):
    repo.drop_flag({"docs/cli.md": "Run `acme --legacy-import`.\n"})
    return {
        "changelog": le.id("add", "Update the changelog before tagging the release"),
        "freeze": le.id("decide", "Never publish a release on a Friday"),
        "tutorial": le.id("add", "Retake the screenshots", "--path", "docs/tutorial/**"),
        "pending": le.id("propose", "Sign each release"),
        "flag": le.json("scan")["loops"][0]["id"],
    }


def chosen(le, ids, *arguments):
    delivered = {item["id"] for item in le.json("brief", *arguments)["items"]}
    return {name for name, id_ in ids.items() if id_ in delivered}


def test_a_release_task_and_a_docs_task_get_different_items(le, ids):
    assert chosen(le, ids, "--for", "Cut the 2.0 release") == {"changelog", "freeze"}
    assert chosen(le, ids, "--for", "Tidy up the docs") == {"tutorial", "flag"}
    assert chosen(le, ids, "--path", "docs/cli.md") == {"flag"}
    assert chosen(le, ids, "--path", "docs") == {"tutorial", "flag"}
    assert chosen(le, ids) == ids.keys() - {"pending"}


def test_nothing_relevant_means_no_output(le, ids):
    assert le.run("brief", "--for", "Make the button wider") == (0, "", "")


def test_a_rejected_option_is_never_in_a_brief(le, ids):
    le("reject", le.id("propose", "Use Redis for the cache"))
    assert le("brief", "--for", "Use Redis for the cache") == ""


def test_two_values_without_a_winner_are_not_served(le):
    for minutes in (15, 30):
        le("decide", f"Set the rollback window to {minutes} minutes")
    answer = le.json("brief", "--explain")
    assert (answer["text"], [row["reason"] for row in answer["left_out"]]) == ("", ["in_conflict"] * 2)


@pytest.mark.parametrize("budget", [1, 60, 100, 150, 200])
def test_the_budget_holds_and_what_is_left_out_is_said(le, ids, budget):
    done = le.run("brief", "--budget", budget)
    left = 4 - done.out.count("\n- ")
    assert tokens_in(done.out.strip()) <= budget
    assert not left or f"{left} more did not fit" in done.out or f"{left} were left out" in done.err


def test_it_can_say_why(le, ids):
    text = le("brief", "--for", "Write the changelog", "--explain")
    assert f'in: {ids["changelog"]}, as it shares "changelo' in text
    assert f"left out, proposed: {ids['pending']}" in text and "left out, unrelated: " in text


def test_it_scans_first(repo, le):
    repo.drop_flag({"a.md": "Run `acme --legacy-import`.\n"})
    assert "a.md:1" in le("brief")
    repo.write({"a.md": "Mended.\n"})
    assert le("brief") == ""


def test_a_thread_is_named_by_its_file_or_its_session(repo, le):
    agent = Agent(repo.root, session="0b9c1f52-57e4-424e-b13b-4b02e1bb4f71")
    agent.says("I'll push the branch once you log in.")
    le("ingest", agent.transcript)
    for thread, expected in ((agent.transcript, True), (agent.session, True), ("other", False)):
        assert ("push the branch" in le("brief", "--for", "paint it blue", "--thread", thread)) is expected


def test_korean_particles_do_not_hide_a_word(le):
    le("add", "정산 배치를 고치기 전에 백업을 만들겠습니다")
    assert "정산" in le("brief", "--for", "정산이 두 번 되는 배치 문제를 봐줘")


def test_a_path_outside_the_project_is_refused(le):
    assert "outside the project" in le.refuses("brief", "--path", "../elsewhere")


def test_it_works_outside_git_and_writes_nothing_when_it_has_nothing(tmp_path):
    (folder := tmp_path / "plain").mkdir()
    le = Commands(folder)
    assert (le("brief"), list(folder.iterdir())) == ("", [])
    le("decide", "Use pnpm")
    assert "pnpm" in le("brief")


def test_a_decision_comes_with_its_scope(repo, le):
    note = "Date: 2026-01-05\n\n### Staging\n\nSet the timeout to 30 seconds.\n"
    repo.commit({"notes/a.md": note})
    le("ingest", "notes")
    le("accept", "--matching", "timeout")
    assert 'seconds." for "staging"' in le("brief").lower()


def test_a_long_line_is_cut_around_the_name(repo, le):
    repo.drop_flag({"a.md": f"{'To load what you have, ' * 7}run `acme --legacy-import` and wait.\n"})
    assert "run `acme --legacy-import` and wait" in le("brief")
