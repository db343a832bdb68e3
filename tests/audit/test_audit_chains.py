"""What leads from one file to the next, and what does not."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looseends.audit.cycles import cycles_in

NOTE = ".claude/notes/deploy.md"
SKILL = ".claude/skills/port/SKILL.md"
TEXT = "Keep handlers thin.\n"


def record(title, status="Accepted"):
    return f"# {title}\n\nDate: 2025-01-05\n\n## Status\n\n{status}\n\n## Decision\n\nWe will do so.\n"


def hook(command, **settings):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    return json.dumps({"hooks": hooks} | settings)


@pytest.fixture
def audited(repo, le):
    def audited(files, *options):
        repo.write(files)
        return {artifact["path"]: artifact for artifact in le.json("audit", *options)["artifacts"]}

    return audited


@pytest.mark.parametrize(
    ("said", "footing"),
    [
        (f"@{NOTE}", "import"),
        (f"- First read **@./{NOTE}**.", "import"),
        (f"[Deploying]({NOTE})", "link"),
        (f"[Deploying](/{NOTE}#steps 'Steps')", "link"),
        (f"[Deploying][1]\n\n[1]: {NOTE}", "link"),
        (f"| Topic |\n|---|\n| [Deploying](mdc:{NOTE}) |", "link"),
        (f'<p><a href="{NOTE}">Deploying</a></p>', "link"),
        (f"[Deploying](https://github.com/acme/shop/blob/main/{NOTE})", "mention"),
        (f"Read `@{NOTE}` first.", "mention"),
        (f"Read `{NOTE}:12` first.", "mention"),
        (r"Read .claude\notes\deploy.md.", "mention"),
        ("Read [[deploy]].", "mention"),
        ("Read `deploy.md`.", "mention"),
        (f"@/home/kim/shop/{NOTE}", "mention"),
        (f"@~/{NOTE}", "mention"),
        (f"[Deploying](file:///Users/kim/shop/{NOTE})", "mention"),
        (f"```sh\ncat $ROOT/{NOTE}\n```", "mention"),
        ("Search the notes when in doubt.", None),
        ("Look through `.claude/notes/` before you deploy.", None),
        ("Run `grep -r deploy .claude/notes/*.md`.", None),
        (f"```\n@{NOTE}\n[Deploying]({NOTE})\n```", None),
        (f"<!-- @{NOTE} [Deploying]({NOTE}) -->", None),
        ("[Deploying](notes/deploy.md)", None),
        ("[Deploying](https://example.com/deploy.md)", None),
    ],
)
def test_the_footing_of_a_step(audited, said, footing):
    note = audited({"CLAUDE.md": said, NOTE: TEXT})[NOTE]
    assert (note["reached"], note["footing"]) == (footing is not None, footing)
    assert note["chain"] == (["CLAUDE.md", NOTE] if footing else [])


def test_a_chain_is_as_weak_as_its_weakest_step(audited):
    note = audited({"CLAUDE.md": "[Guide](docs/guide.md)", "docs/guide.md": f"@../{NOTE}", NOTE: TEXT})[NOTE]
    assert (note["chain"], note["footing"]) == (["CLAUDE.md", "docs/guide.md", NOTE], "mention")


def test_a_longer_chain_of_imports_beats_a_link(audited):
    found = audited(
        {"CLAUDE.md": f"[Deploying]({NOTE})\n\n@docs/a.md", "docs/a.md": f"@../{NOTE}", NOTE: TEXT}
    )
    assert (found[NOTE]["chain"], found[NOTE]["footing"]) == (["CLAUDE.md", "docs/a.md", NOTE], "import")
    assert found["docs/a.md"]["kind"] == "instructions"


@pytest.mark.parametrize(("start", "hops"), [("CLAUDE.md", 4), ("GEMINI.md", 5), ("AGENTS.md", 0)])
def test_imports_go_only_as_deep_as_the_host_takes_them(audited, start, hops):
    notes = {f"notes/{depth}.md": f"@{depth + 1}.md" for depth in range(1, 8)}
    found = audited({start: "@notes/1.md"} | notes, "--notes", "notes")
    assert [found[path]["footing"] for path in notes] == ["import"] * hops + ["mention"] * (7 - hops)


def test_names_with_spaces_and_other_scripts(audited):
    notes = [".claude/배포 순서.md", ".claude/release plan.md", ".claude/café.md"]
    said = "[a](<.claude/배포 순서.md>)\n\n@.claude/release\\ plan.md\n\n[c](.claude/caf%C3%A9.md)"
    found = audited({"CLAUDE.md": said} | dict.fromkeys(notes, TEXT))
    assert [found[path]["footing"] for path in notes] == ["link", "import", "link"]


def test_a_bare_name_that_fits_two_files_reaches_neither(audited):
    found = audited({"CLAUDE.md": "Read deploy.md.", NOTE: TEXT, ".claude/plans/deploy.md": TEXT})
    assert [path for path in found if found[path]["reached"]] == ["CLAUDE.md"]


def test_a_folder_leads_to_its_opening_page_and_no_further(audited):
    index = ".claude/notes/README.md"
    found = audited({"CLAUDE.md": "[Notes](.claude/notes/)", index: TEXT, NOTE: TEXT})
    assert found[index]["reached"]
    assert (
        found[NOTE]["why"]
        == "CLAUDE.md names only the folder .claude/notes, so an agent would have to search"
    )


@pytest.mark.parametrize("page", ["README.md", "CHANGELOG.md"])
def test_a_page_that_no_agent_is_sent_to_reaches_nothing(audited, page):
    assert not audited({"CLAUDE.md": "Add to CHANGELOG.md.", page: f"[a]({NOTE})", NOTE: TEXT})[NOTE][
        "reached"
    ]


@pytest.mark.parametrize(("globs", "terminator"), [("src/**", "path"), ("gone/**", None), ("", "manual")])
def test_a_link_is_as_good_as_the_rule_that_holds_it(audited, globs, terminator):
    rule = f"---\nglobs: {globs}\n---\n[Deploying](mdc:{NOTE})"
    note = audited({"src/a.py": "", ".cursor/rules/a.mdc": rule, NOTE: TEXT})[NOTE]
    assert (note["reached"], note["terminator"]) == (terminator == "path", terminator)


@pytest.mark.parametrize(
    ("said", "is_reached", "is_complaint"),
    [
        ("Open `references/<language>.md`.", True, False),
        ("Open `${CLAUDE_SKILL_DIR}/references/go-idioms.md`.", True, False),
        ("Follow go-idioms.", True, False),
        ("There is more in `references/`.", False, False),
        ("Port the code.", False, True),
    ],
)
def test_a_skills_own_files(audited, said, is_reached, is_complaint):
    path = ".claude/skills/port/references/go-idioms.md"
    artifact = audited({SKILL: said, path: TEXT})[path]
    assert (artifact["reached"], artifact["is_complaint"]) == (is_reached, is_complaint)


@pytest.mark.parametrize(
    ("pattern", "is_complaint"),
    [(".claude/notes/$ARGUMENTS.md", False), (".claude/notes/*.md", False), (".claude/**/*.md", True)],
)
def test_a_narrow_pattern_excuses_a_file_without_reaching_it(audited, pattern, is_complaint):
    note = audited({".claude/commands/recall.md": f"Read `{pattern}`.", NOTE: TEXT})[NOTE]
    assert (note["reached"], note["is_complaint"]) == (False, is_complaint)


@pytest.mark.parametrize("name", ["README.md", "INSTALL.md", "_shared.md", "template.md", "archive/plan.md"])
def test_what_is_not_kept_for_agents_draws_no_complaint(audited, name):
    artifact = audited({f".claude/{name}": TEXT})[f".claude/{name}"]
    assert (artifact["reached"], artifact["is_complaint"]) == (False, False)


@pytest.mark.parametrize(("name", "is_reached"), [("routes.json", True), ("file-manifest.json", False)])
def test_a_hosts_data_leads_on_unless_it_is_an_inventory(audited, name, is_reached):
    files = {"CLAUDE.md": f"See .claude/{name}.", f".claude/{name}": '["notes/deploy.md"]', NOTE: TEXT}
    assert audited(files)[NOTE]["reached"] is is_reached


@pytest.mark.parametrize(
    "settings", [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json"]
)
def test_a_hook_reaches_what_its_script_reads(audited, settings):
    script = f"#!/bin/sh\n# Once read .claude/notes/gone.md.\ncat {NOTE}\n"
    files = {settings: hook('"$PROJECT_DIR"/tools/start.sh'), "tools/start.sh": script}
    found = audited(files | {NOTE: TEXT, ".claude/notes/gone.md": TEXT})
    assert (found[NOTE]["terminator"], found[NOTE]["chain"]) == ("hook", [settings, "tools/start.sh", NOTE])
    assert not found[".claude/notes/gone.md"]["reached"]


@pytest.mark.parametrize(
    "settings",
    [
        hook(f"cat {NOTE}", disableAllHooks=True),
        hook(f"cat {NOTE}", hooksConfig={"enabled": False}),
        json.dumps({"permissions": {"allow": [f"Read({NOTE})"]}}),
    ],
)
def test_settings_that_run_nothing_reach_nothing(audited, settings):
    assert not audited({".claude/settings.json": settings, NOTE: TEXT})[NOTE]["reached"]


def test_a_hooks_pattern_reads_every_file(audited):
    assert audited({".claude/settings.json": hook("cat .claude/notes/*.md"), NOTE: TEXT})[NOTE]["reached"]


@pytest.mark.parametrize(
    ("step", "is_reached"),
    [
        (f"run: claude -p < {NOTE}", True),
        ("run: make review", True),
        ("run: npm run review", True),
        ("run: make test", False),
        (f"name: Check {NOTE}", False),
        (f"paths:\n  - {NOTE}", False),
    ],
)
def test_a_build_step_reaches_what_it_runs(audited, step, is_reached):
    note = audited(
        {
            ".github/workflows/ci.yml": step,
            "Makefile": "test:\n\tpytest\nreview: prompt\nprompt:\n\t./tools/review.sh\n",
            "package.json": '{"scripts": {"review": "sh tools/review.sh"}}',
            "tools/review.sh": f"claude -p < {NOTE}",
            NOTE: TEXT,
        }
    )[NOTE]
    assert note["terminator"] == ("build" if is_reached else None)


def test_a_cycle_counts_only_while_nothing_enters_it(repo, le):
    repo.write({".claude/a.md": "[b](b.md)", ".claude/b.md": "@a.md [c](c.md)", ".claude/c.md": "[c](c.md)"})
    assert "Cycles that nothing enters, with no complaint\n  .claude/a.md ↔" in le("audit")

    repo.write({".claude/a.md": TEXT + "[b](b.md)"})
    found = le.json("audit")
    assert (found["cycles"], found["complaints"]) == ([[".claude/a.md", ".claude/b.md"]], 1)
    assert "Cycles that nothing enters\n  .claude/a.md ↔ .claude/b.md" in le("audit")

    repo.write({"CLAUDE.md": "@CLAUDE.md @.claude/b.md"})
    found = le.json("audit")
    assert (found["cycles"], found["complaints"]) == ([], 0)


@given(st.lists(st.sets(st.sampled_from("abcdef")), min_size=6, max_size=6))
def test_cycles_are_the_groups_that_reach_each_other(targets):
    edges = dict(zip("abcdef", targets, strict=True))
    reach = {node: {node} for node in edges}
    for _ in edges:
        reach = {node: seen.union(*map(edges.get, seen)) for node, seen in reach.items()}
    groups = {tuple(sorted(other for other in reach[node] if node in reach[other])) for node in edges}
    assert cycles_in(edges) == sorted(group for group in groups if len(group) > 1)


def test_decision_records(audited):
    records = {
        "docs/adr/0001-use-sqlite.md": record("1. Use SQLite", "Superseded"),
        "docs/adr/0002-use-postgres.md": record("2. Use Postgres"),
        "docs/adr/0003-use-queues.md": record("3. Use queues"),
    }
    found = audited({"AGENTS.md": "Storage follows ADR-002."} | records, "--records", "docs/adr")
    assert [
        (found[path]["kind"], found[path]["reached"], found[path]["is_complaint"]) for path in records
    ] == [
        ("decision", False, False),
        ("decision", True, False),
        ("decision", False, True),
    ]


def test_records_in_a_named_place(audited):
    assert audited({"why/0001-queues.md": record("1. Use queues")}, "--records", "why").keys() == {
        "why/0001-queues.md"
    }


def test_our_hooks_deliver_the_records_in_force(audited):
    path = "docs/adr/0001-use-queues.md"
    found = audited({path: record("1. Use queues"), ".claude/settings.json": hook("looseends-hook claude")})
    assert (found[path]["terminator"], found[path]["chain"]) == ("hook", [".claude/settings.json", path])


class TestLessons:
    @pytest.fixture
    def add(self, le):
        return lambda *trigger: (
            "lesson:" + le.id("lesson", "add", "Never edit a released migration.", *trigger)
        )

    @pytest.mark.parametrize(
        "trigger",
        [["--always"], ["--on-path", "src/"], ["--on-command", "alembic"], ["--on-prompt", "schema"]],
    )
    @pytest.mark.parametrize("host", ["claude", "codex", "gemini", "cursor"])
    def test_one_is_reached_once_our_hooks_are_installed(self, le, audited, add, trigger, host):
        path = add(*trigger)
        assert "run `looseends install HOST`" in audited({"src/a.py": ""})[path]["why"]
        le("install", host)
        lesson = audited({})[path]
        assert (lesson["terminator"], lesson["hosts"], lesson["chain"][1:]) == ("hook", [host], [path])

    def test_another_tools_hook_does_not_deliver_it(self, audited, add):
        path = add("--always")
        assert not audited({".claude/settings.json": hook("make lint")})[path]["reached"]

    def test_its_glob_must_match(self, repo, le, add):
        repo.write({".claude/settings.json": hook("looseends-hook claude"), "db/a.sql": ""})
        path = add("--on-path", "db/**")
        repo.write({"db/a.sql": None})
        (repo.root / "db").rmdir()
        found = le.json("audit")
        assert found["artifacts"][0]["why"] == "its glob matches no file"
        assert found["dead_globs"] == [
            {"path": path, "line": None, "glob": "db/**", "evidence": "lesson", "suggestion": None}
        ]

    def test_a_check_must_be_run_by_the_build(self, repo, audited, add):
        path = add("--on-check", "check-migrations")
        recipes = {"Makefile": "check-migrations:\n\tfalse\nlint: check-migrations\n"}
        assert not audited(recipes | {".github/workflows/ci.yml": "run: make test"})[path]["reached"]
        repo.write({".git/hooks/pre-commit": "#!/bin/sh\nmake lint\n"})
        (repo.root / ".git/hooks/pre-commit").chmod(0o755)
        assert audited({})[path]["chain"] == [".git/hooks/pre-commit", "Makefile", path]

    def test_a_retired_one_draws_no_complaint(self, le, audited, add):
        path = add("--always")
        le("lesson", "retire", path.removeprefix("lesson:"))
        assert (audited({})[path]["reached"], audited({})[path]["is_complaint"]) == (False, False)

    def test_those_always_loaded_count_towards_a_hosts_tokens(self, repo, le, add):
        repo.write({".claude/settings.json": hook("looseends-hook claude"), "AGENTS.md": ""})
        path = add("--always")
        loads = {
            load["host"]: [share["path"] for share in load["files"]] for load in le.json("audit")["loads"]
        }
        assert path in loads["claude"]
        assert path not in loads.get("codex", [])
