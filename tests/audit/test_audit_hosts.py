"""Each host's loading rules, with a case on each side."""

import json

import pytest

TEXT = "Keep handlers thin.\n"
CODE = {"src/api/users.py": "pass\n"}
NEEDS_NAME = "a subagent needs a `name` and a `description` in its front matter"


def page(**fields):
    return "".join(["---\n", *(f"{key}: {value}\n" for key, value in fields.items()), "---\n", TEXT])


DESCRIBED = page(name="review", description="Use to review a change.")
TYPED = page(description="Deploys.", **{"disable-model-invocation": "true"})


@pytest.fixture
def audited(repo, le):
    def audited(files):
        repo.write(CODE | files)
        return {artifact["path"]: artifact for artifact in le.json("audit")["artifacts"]}

    return audited


@pytest.mark.parametrize(
    ("host", "path", "text", "terminator"),
    [
        ("claude", "CLAUDE.md", TEXT, "always"),
        ("claude", ".claude/CLAUDE.md", TEXT, "always"),
        ("claude", "CLAUDE.local.md", TEXT, "always"),
        ("claude", "src/CLAUDE.md", TEXT, "path"),
        ("claude", ".claude/rules/deep/style.md", TEXT, "always"),
        ("claude", ".claude/rules/api.md", page(paths='\n  - "src/api/**/*.{py,ts}"'), "path"),
        ("claude", "src/.claude/rules/api.md", page(paths="api/*.py"), "path"),
        ("claude", ".claude/skills/review/SKILL.md", DESCRIBED, "description"),
        ("claude", ".claude/skills/review/SKILL.md", TEXT, "description"),
        ("claude", ".claude/skills/review/SKILL.md", page(paths="src/**"), "path"),
        ("claude", ".claude/skills/deploy/SKILL.md", TYPED, "command"),
        ("claude", ".claude/commands/git/ship.md", TEXT, "description"),
        ("claude", ".claude/commands/deploy.md", TYPED, "command"),
        ("claude", ".claude/agents/team/review.md", DESCRIBED, "description"),
        ("claude", ".claude/output-styles/terse.md", TEXT, "command"),
        ("claude", ".claude/loop.md", TEXT, "command"),
        ("codex", "AGENTS.md", TEXT, "always"),
        ("codex", "AGENTS.override.md", TEXT, "always"),
        ("codex", "src/AGENTS.md", TEXT, "path"),
        ("codex", ".agents/skills/team/review/SKILL.md", DESCRIBED, "description"),
        ("codex", ".codex/agents/review.toml", 'description = "Reviews."', "description"),
        ("codex", ".codex/prompts/ship.md", TEXT, "command"),
        ("gemini", "GEMINI.md", TEXT, "always"),
        ("gemini", "src/GEMINI.md", TEXT, "path"),
        ("gemini", ".gemini/skills/review/SKILL.md", DESCRIBED, "description"),
        ("gemini", ".gemini/agents/review.md", DESCRIBED, "description"),
        ("gemini", ".gemini/commands/ship.toml", 'prompt = "Ship it."', "command"),
        ("gemini", ".gemini/styleguide.md", TEXT, "build"),
        ("cursor", ".cursorrules", TEXT, "always"),
        ("cursor", ".cursor/rules/a.mdc", page(globs="gone/**", alwaysApply="true"), "always"),
        ("cursor", ".cursor/rules/a.mdc", page(globs="*.ts,*.py", alwaysApply="false"), "path"),
        ("cursor", ".cursor/rules/a.mdc", page(description="For reviews.", globs=""), "description"),
        ("cursor", ".cursor/rules/a/RULE.md", page(alwaysApply="true"), "always"),
        ("cursor", "src/.cursor/rules/a.mdc", page(alwaysApply="true"), "path"),
        ("cursor", ".cursor/skills/deploy/SKILL.md", TYPED, "command"),
        ("cursor", ".cursor/commands/ship.md", TEXT, "command"),
        ("cursor", ".cursor/BUGBOT.md", TEXT, "build"),
        ("copilot", ".github/copilot-instructions.md", TEXT, "always"),
        ("copilot", ".github/instructions/a.instructions.md", page(applyTo='"**"'), "always"),
        ("copilot", ".github/instructions/a.instructions.md", page(applyTo="'**/*.ts, **/*.py'"), "path"),
        ("copilot", ".github/instructions/a.instructions.md", DESCRIBED, "description"),
        ("copilot", ".github/prompts/ship.prompt.md", TEXT, "command"),
        ("copilot", ".github/agents/review.agent.md", DESCRIBED, "description"),
        ("copilot", ".github/agents/review.agent.md", TEXT, "command"),
        ("windsurf", ".windsurfrules", TEXT, "always"),
        ("windsurf", ".windsurf/rules/a.md", page(trigger="always_on"), "always"),
        ("windsurf", ".devin/rules/a.md", page(trigger="glob", globs="src/**"), "path"),
        ("windsurf", ".windsurf/rules/a.md", page(trigger="model_decision"), "description"),
        ("windsurf", ".windsurf/workflows/ship.md", TEXT, "command"),
        ("antigravity", ".agent/rules/a.md", page(trigger="always_on"), "always"),
        ("antigravity", ".agents/workflows/ship.md", TEXT, "command"),
        ("antigravity", ".agents/agents/review/agent.md", DESCRIBED, "description"),
        ("kiro", ".kiro/steering/a.md", TEXT, "always"),
        ("kiro", ".kiro/steering/a.md", page(inclusion="fileMatch", fileMatchPattern='["*.py"]'), "path"),
        ("kiro", ".kiro/steering/a.md", page(inclusion="auto"), "description"),
        ("cline", ".clinerules", TEXT, "always"),
        ("cline", ".clinerules/a.txt", TEXT, "always"),
        ("cline", ".clinerules/a.md", page(paths="[src/**]"), "path"),
        ("cline", ".clinerules/workflows/ship.md", TEXT, "command"),
        ("opencode", ".opencode/agents/review.md", DESCRIBED, "description"),
        ("opencode", ".opencode/command/ship.md", TEXT, "command"),
    ],
)
def test_a_host_loads(audited, host, path, text, terminator):
    artifact = audited({path: text})[path]
    assert (artifact["reached"], artifact["terminator"], artifact["chain"]) == (True, terminator, [path])
    assert host in artifact["hosts"]


@pytest.mark.parametrize(
    ("path", "text", "why"),
    [
        (".claude/notes.md", TEXT, "no host loads it"),
        (".claude/rules/api.md", page(paths="server/**"), "its globs match no file"),
        (".claude/skills/review/SKILL.md", page(paths="server/**"), "its globs match no file"),
        (".claude/skills/review.md", DESCRIBED, "must be a folder with a SKILL.md"),
        (".claude/skills/review/skill.md", DESCRIBED, "must be spelled SKILL.md"),
        (".claude/skills/team/review/SKILL.md", DESCRIBED, "only one folder deep"),
        (".claude/agents/review.md", page(name="review"), NEEDS_NAME),
        (".claude/agents/review.md", page(description="Reviews."), NEEDS_NAME),
        (".agents/skills/review/SKILL.md", page(name="review"), "needs a `description`"),
        (".codex/notes.md", TEXT, "no host loads it"),
        (".gemini/commands/ship.md", TEXT, "must be TOML"),
        (".cursor/rules/a.md", page(alwaysApply="true"), "only rules that end in .mdc"),
        (".cursor/rules/a.mdc", page(globs="server/*.rs"), "its globs match no file"),
        ("copilot-instructions.md", TEXT, "only directly inside .github"),
        (".github/instructions/a.md", page(applyTo="'**'"), "end in .instructions.md"),
        (".github/prompts/ship.md", DESCRIBED, "end in .prompt.md"),
        (".windsurf/rules/a.md", page(trigger="glob", globs="server/*.rs"), "its globs match no file"),
        (".agent/notes.md", TEXT, "no host loads it"),
        (
            ".kiro/steering/a.md",
            page(inclusion="fileMatch", fileMatchPattern="'server/*.rs'"),
            "globs match no file",
        ),
        (".clinerules/a.md", page(paths="[server/**]"), "its globs match no file"),
        (".opencode/notes.md", TEXT, "no host loads it"),
    ],
)
def test_a_host_passes_over(audited, path, text, why):
    artifact = audited({path: text})[path]
    assert (artifact["reached"], artifact["terminator"], artifact["chain"]) == (False, None, [])
    assert artifact["is_complaint"]
    assert why in artifact["why"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".cursor/rules/a.mdc", page(description="", globs="", alwaysApply="false")),
        (".github/instructions/a.instructions.md", TEXT),
        (".windsurf/rules/a.md", page(trigger="manual")),
        (".kiro/steering/a.md", page(inclusion="manual")),
    ],
)
def test_a_rule_that_waits_to_be_attached_is_unreached_but_no_fault(audited, path, text):
    artifact = audited({path: text})[path]
    assert (artifact["reached"], artifact["terminator"], artifact["is_complaint"]) == (False, "manual", False)


def test_claude_reads_agents_md_only_for_want_of_its_own(audited):
    assert audited({"AGENTS.md": TEXT, ".claude/settings.json": "{}"})["AGENTS.md"]["hosts"] == [
        "claude",
        "codex",
    ]
    assert audited({"CLAUDE.md": TEXT})["AGENTS.md"]["hosts"] == ["codex"]
    assert audited({"CLAUDE.md": "@AGENTS.md"})["AGENTS.md"]["hosts"] == ["claude", "codex"]


def test_claudes_exclusions_add_up_across_its_settings(audited):
    found = audited(
        {f"{folder}/CLAUDE.md": TEXT for folder in "abc"}
        | {
            ".claude/settings.json": '{"claudeMdExcludes": ["**/a/CLAUDE.md"]}',
            ".claude/settings.local.json": '{"claudeMdExcludes": ["**/b/**"]}',
        }
    )
    assert [path for path in found if found[path]["reached"]] == ["c/CLAUDE.md"]


def test_the_chosen_output_style_always_loads(audited):
    path = ".claude/output-styles/terse.md"
    assert (
        audited({path: TEXT, ".claude/settings.json": '{"outputStyle": "Terse"}'})[path]["terminator"]
        == "always"
    )


def test_a_subagents_memory_loads_only_if_it_asks_for_it(audited):
    agent, memory = ".claude/agents/review.md", ".claude/agent-memory/review/MEMORY.md"
    assert not audited({agent: DESCRIBED, memory: TEXT})[memory]["reached"]
    assert audited({agent: page(name="review", description="Reviews.", memory="project")})[memory]["reached"]


def test_a_plugin_is_found_by_its_manifest(audited):
    command = ".claude/plugins/kit/commands/ship.md"
    assert not audited({command: TEXT})[command]["reached"]
    assert audited({".claude/plugins/kit/.claude-plugin/plugin.json": "{}"})[command]["reached"]


def test_codex_takes_one_file_from_a_folder(audited):
    assert audited({"AGENTS.md": TEXT, "AGENTS.override.md": ""})["AGENTS.md"]["reached"]
    assert (
        audited({"AGENTS.override.md": TEXT})["AGENTS.md"]["why"] == "Codex reads AGENTS.override.md instead"
    )


def test_codex_follows_its_settings(audited):
    found = audited(
        {
            ".codex/config.toml": """
                project_doc_fallback_filenames = ["TEAM.md"]
                model_instructions_file = "base.md"
                developer_instructions = "Read .codex/tone.md first."
                hooks.SessionStart = [{ command = "cat .codex/start.md" }]
            """
        }
        | dict.fromkeys(["TEAM.md", ".codex/base.md", ".codex/tone.md", ".codex/start.md"], TEXT)
    )
    assert {path: artifact["terminator"] for path, artifact in found.items()} == {
        "TEAM.md": "always",
        ".codex/base.md": "always",
        ".codex/tone.md": "always",
        ".codex/start.md": "hook",
    }


def test_a_codex_skill_may_wait_to_be_named(audited):
    skill = ".agents/skills/review/SKILL.md"
    policy = {".agents/skills/review/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"}
    assert audited({skill: DESCRIBED} | policy)[skill]["terminator"] == "command"


def test_codex_stops_at_an_allowance_shared_with_the_folders_above(repo, le):
    line = "x" * 1023 + "\n"
    repo.write({"AGENTS.md": line * 30, "src/AGENTS.md": line * 2})
    assert le.json("audit")["truncations"] == []

    repo.write({"src/AGENTS.md": line * 2 + "[Late](../.codex/late.md)", ".codex/late.md": TEXT})
    found = le.json("audit")
    assert found["truncations"] == [{"path": "src/AGENTS.md", "line": 3, "host": "codex", "limit": 32768}]
    assert "only after the line where it is cut short" in found["artifacts"][0]["why"]
    assert "src/AGENTS.md:3  codex stops here, at 32,768 bytes" in le("audit")

    repo.write({".codex/config.toml": "project_doc_max_bytes = 65536"})
    assert le.json("audit")["complaints"] == 0


@pytest.mark.parametrize("settings", [{"context": {"fileName": ["TEAM.md"]}}, {"contextFileName": "TEAM.md"}])
def test_gemini_can_be_given_other_names(audited, settings):
    found = audited({".gemini/settings.json": json.dumps(settings), "TEAM.md": TEXT, "GEMINI.md": TEXT})
    assert (found["TEAM.md"]["reached"], found["GEMINI.md"]["reached"]) == (True, False)


def test_copilot_follows_the_editors_settings(audited):
    settings = """{
        // Shared with the team.
        "chat.instructionsFilesLocations": {"guides": true, "drafts": false},
        "github.copilot.chat.commitMessageGeneration.instructions": [{"file": ".github/prompts/commit.md"},],
    }"""
    rules = {f"{folder}/a.instructions.md": page(applyTo="'**'") for folder in ("guides", "drafts")}
    found = audited({".vscode/settings.json": settings, ".github/prompts/commit.md": TEXT} | rules)
    assert {path: artifact["terminator"] for path, artifact in found.items()} == {
        ".github/prompts/commit.md": "command",
        "guides/a.instructions.md": "always",
    }


def test_opencode_loads_what_its_settings_list(audited):
    found = audited({"opencode.json": '{"instructions": ["guides/*.md"]}', "guides/a.md": TEXT, "b.md": TEXT})
    assert {path: artifact["terminator"] for path, artifact in found.items()} == {"guides/a.md": "always"}


@pytest.mark.parametrize(
    "folder", ["vendor/lib", "tests/fixtures/app", "examples/shop", "web/node_modules/x"]
)
def test_another_projects_instructions_are_not_audited(audited, folder):
    assert audited({f"{folder}/CLAUDE.md": "[Gone](gone.md)", f"{folder}/.claude/notes.md": TEXT}) == {}
