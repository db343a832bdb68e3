"""Recording that a lesson should have applied."""

import pytest
from agents import Agent
from commands import Commands

from looseends.evaluation.effects.misses import misses_in
from looseends.services.workspace import open_workspace

SESSION = "0b5f3c1e-7a52-4c1d-9f0e-2d6b8a4c7e19"


def misses(repo):
    with open_workspace(repo.root) as home:
        return misses_in(home.log)


@pytest.mark.parametrize(
    ("trigger", "occasion", "would_fire", "reason"),
    [
        (["--on-command", r"^npm\b"], ["--command", "npm install"], True, "fires"),
        (["--on-command", r"^npm\b"], ["--command", "npx tsc"], False, "no_match"),
        (["--on-command", r"^npm\b"], ["--prompt", "npm install"], None, "occasion_not_given"),
        (["--on-path", "gen/**"], ["--path", "a.py", "--path", "gen/api.py"], True, "fires"),
        (["--on-path", "gen/**"], ["--path", "src/api.py"], False, "no_match"),
        (["--on-path", "gen/**"], ["--command", "cat gen/api.py"], True, "fires"),
        (["--on-prompt", "release notes"], ["--prompt", "Draft the notes for the release"], True, "fires"),
        (["--on-prompt", "release notes"], ["--prompt", "Draft the changelog"], False, "no_match"),
        (["--always"], [], True, "fires"),
    ],
)
def test_it_says_what_the_hook_would_have_done(repo, le, trigger, occasion, would_fire, reason):
    repo.write({"gen/api.py": "x = 1\n"})
    lesson = le.id("lesson", "add", "Mind the generator", *trigger)
    found = le.json("miss", lesson[:6], "It forgot", *occasion)
    assert (found["would_fire"], found["reason"]) == (would_fire, reason)
    agent = Agent(repo.root)
    acts = {"--command": agent.shell, "--path": agent.read, "--prompt": agent.prompt}
    heard = [acts[flag](value) for flag, value in zip(occasion[::2], occasion[1::2], strict=True)]
    assert any(heard or [agent.start()]) == bool(would_fire)


def test_it_is_private_and_runs_nothing(repo, le):
    lesson = le.id("lesson", "add", "Use pnpm", "--on-command", "npm")
    repo.write({"web/a.js": ""})
    text = Commands(repo.root / "web")(
        "miss", lesson, "It  forgot", "--path", "a.js", "--command", "touch ran"
    )
    assert "would not have fired" in text
    (miss,) = misses(repo)
    assert (miss.lesson, miss.note, miss.paths, miss.command) == (
        lesson,
        "It forgot",
        ("web/a.js",),
        "touch ran",
    )
    assert "forgot" not in le.shared_text()
    assert not list(repo.root.rglob("ran"))


@pytest.mark.parametrize("name", [SESSION, f"logs/{SESSION}.jsonl", f"rollout-2025-01-13-{SESSION}.jsonl"])
def test_a_miss_after_a_delivery_is_ignored(repo, le, name):
    lesson = le.id("lesson", "add", "Use pnpm", "--on-command", "^npm")
    assert Agent(repo.root, session=SESSION).shell("npm i")
    assert "counts as ignored" in le("miss", lesson, "It went on with npm", "--session", name)
    total = le.json("effects")["total"]
    assert (total["delivered"], total["ignored"], total["missed"]) == (1, 1, 0)


def test_a_miss_elsewhere_is_missed(repo, le):
    lesson = le.id("lesson", "add", "Use pnpm", "--on-command", "^npm")
    assert Agent(repo.root).shell("npm i")
    assert "no delivery" in le.run("miss", lesson, "It used npx", "--session", "another").err
    le("miss", lesson, "It used yarn")
    (row,) = le.json("effects")["items"]
    assert row["trigger"] == "command"
    assert [row["counts"][key] for key in ("acted_on", "ignored", "unobserved", "missed")] == [0, 0, 1, 2]


def test_a_lesson_that_is_not_delivered(le):
    lesson = le.id("lesson", "add", "Use pnpm", "--on-command", "^npm")
    le("lesson", "retire", lesson)
    assert "not being delivered" in le("miss", lesson, "It used npm", "--command", "npm i")
    assert le.json("miss", le.id("lesson", "propose", "Use uv"), "It used pip")["reason"] == "no_trigger"


def test_misses_are_forgotten_with_their_lesson(repo, le):
    lesson = le.id("lesson", "add", "Use pnpm", "--always")
    le("miss", lesson, "It used yarn")
    le("forget", lesson)
    assert misses(repo) == []
    assert b"yarn" not in b"".join(le.stored().values())


def test_bad_input(le):
    lesson, loop = le.id("lesson", "add", "Use pnpm", "--always"), le.id("add", "Ship it")
    assert "no lesson has the id" in le.refuses("miss", loop, "It forgot")
    assert "empty" in le.refuses("miss", lesson, " ")
    assert "inside" in le.refuses("miss", lesson, "It forgot", "--path", "../elsewhere.py")
