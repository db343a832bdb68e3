"""What never arrives is a complaint only on evidence that it was meant to. Each rule, from both sides."""

import pytest
from commands import Commands

RULES = "# Retries\n\nNever retry a payment. It may have gone through.\n"
PROSE = "# Retries\n\nThe queue was slow in March.\n"
LONG = PROSE + "The worker was restarted.\n" * 14
SKILL = "---\nname: review\ndescription: Reviews a change.\n---\n" + PROSE
SCOPED = "---\napplyTo: src/**\n---\n" + PROSE
PERSONA = "You are a reviewer of migrations.\n"


@pytest.fixture
def evidence(repo, le):
    def evidence(path, text, others=None, *options):
        repo.write({path: text} | (others or {}))
        [artifact] = (one for one in le.json("audit", *options)["artifacts"] if one["path"] == path)
        assert not artifact["reached"]
        assert artifact["is_complaint"] is (artifact["evidence"] is not None)
        return artifact["evidence"]

    return evidence


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (".cursor/skills/review/SKILL.md", PROSE, "hosts-name"),
        ("docs/copilot-instructions.md", PROSE, "hosts-name"),
        (".claude/kit/templates/copilot-instructions.md", RULES, None),
        (".claude/context/api.md", SCOPED, "front-matter"),
        (".agents/plan-writer.md", SKILL, "front-matter"),
        (".claude/agents/review.md", "---\nname: review\n---\n" + PROSE, "front-matter"),
        (".claude/docs/api.md", "---\ndescription: The API.\n---\n" + PROSE, None),
        (".claude/docs/fr/skills/review/SKILL.md", SKILL, None),
        (".claude/agents/review.md", PERSONA, "addresses-agent"),
        (".claude/agents/review.md", f"# Samples\n\n```\n{PERSONA}```\n", None),
        (".claude/agents/roadmap.md", PROSE, None),
        (".claude/retries.md", RULES, "states-rules"),
        (".claude/notes/release-plan.md", RULES, "states-rules"),
        (".claude/notes/release.md", "Before a release, run the smoke tests.\n", "states-rules"),
        (".claude/notes/release.md", "배포 전에 반드시 테스트한다.\n", "states-rules"),
        (".claude/notes/release.md", "- [ ] Run the smoke tests.\n", None),
        (".claude/notes/retries.md", PROSE, None),
        (".claude/notes/conventions.md", LONG + RULES * 2, "states-rules"),
        (".claude/notes/conventions-report.md", LONG + RULES * 2, None),
        (".claude/notes/payments.md", LONG + RULES * 8, "states-rules"),
        (".claude/notes/payments-roadmap.md", LONG + RULES * 8, None),
        (".claude/hooks/tools-README.md", RULES, None),
        (".claude/notes/outage.md", LONG + RULES * 2, None),
        (".claude/plans/retries.md", RULES, None),
        (".claude/kit/docs/retries.md", RULES, None),
    ],
)
def test_a_files_own_evidence(evidence, path, text, expected):
    assert evidence(path, text) == expected


@pytest.mark.parametrize(
    ("reached", "text", "expected"),
    [
        (".claude/agents/review.md", SKILL, None),
        (".claude/agents/review.md", SKILL.replace("Retries", "Queues"), "front-matter"),
        (".cursor/agents/review.md", SKILL, "front-matter"),
    ],
)
def test_a_spare_copy_loses_nothing(evidence, reached, text, expected):
    assert evidence(".claude/review.md", SKILL, {reached: text}) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("references/queues.md", "skill-reference"),
        ("reference.md", "skill-reference"),
        ("references/old-queues.md", None),
        ("QUICK_START.md", None),
        ("inner/SKILL.md", None),
    ],
)
def test_a_file_that_its_skill_never_names(evidence, name, expected):
    skill = {".claude/skills/review/SKILL.md": SKILL}
    assert evidence(f".claude/skills/review/{name}", PROSE, skill) == expected


@pytest.mark.parametrize(("sibling", "expected"), [("ship.prompt.md", "addresses-agent"), ("ship.md", None)])
def test_prompts_may_be_kept_for_a_program(evidence, sibling, expected):
    assert evidence(".github/prompts/review.md", PERSONA, {f".github/prompts/{sibling}": PROSE}) == expected


@pytest.mark.parametrize(("sibling", "expected"), [("notes.txt", "states-rules"), ("LICENSE", None)])
def test_a_folder_with_its_own_licence_is_a_kit(evidence, sibling, expected):
    assert evidence(".claude/queue/retries.md", RULES, {f".claude/queue/{sibling}": ""}) == expected


def test_a_skill_that_does_not_load_draws_one_complaint(evidence):
    skill = {".agents/skills/review/SKILL.md": PROSE}
    assert evidence(".agents/skills/review/references/queues.md", PROSE, skill) is None


def test_a_skill_that_the_instructions_send_the_agent_to(evidence):
    pointer = {"AGENTS.md": "Read `.cursor/skills/*/SKILL.md`."}
    assert evidence(".cursor/skills/review/SKILL.md", PROSE, pointer) is None


@pytest.mark.parametrize(
    ("name", "linked", "expected"),
    [("queues", 4, "siblings"), ("queues", 3, None), ("roadmap", 4, None), ("QUEUES", 4, None)],
)
def test_the_odd_one_out(evidence, name, linked, expected):
    siblings = {f".claude/docs/{number}.md": PROSE for number in range(linked)}
    assert (
        evidence(f".claude/docs/{name}.md", PROSE, siblings | {"CLAUDE.md": " ".join(siblings)}) == expected
    )


@pytest.mark.parametrize(("options", "expected"), [(["--notes", ".claude/plans"], "named"), ([], None)])
def test_the_user_asks_about_notes(evidence, options, expected):
    assert evidence(".claude/plans/a.md", PROSE, None, *options) == expected


@pytest.mark.parametrize(("options", "expected"), [(["--records", "docs/adr"], "named"), ([], None)])
def test_the_user_asks_about_records(evidence, options, expected):
    record = "# 1. Use queues\n\n## Status\n\nAccepted\n\n## Decision\n\nWe must use queues.\n"
    assert evidence("docs/adr/0001-use-queues.md", record, None, *options) == expected


@pytest.mark.parametrize(
    ("path", "others"),
    [
        (".claude/rules/a.md", {".claude/settings.json": '{"claudeMdExcludes": ["**/a.md"]}'}),
        ("AGENTS.md", {"AGENTS.override.md": PROSE}),
    ],
)
def test_what_the_project_switched_off(evidence, path, others):
    assert evidence(path, RULES, others) is None


@pytest.mark.parametrize(("folder", "broken"), [("notes", 1), ("kit/docs", 0)])
def test_links_count_unless_their_page_is_out_of_the_way(repo, le, folder, broken):
    repo.write({f".claude/{folder}/a.md": "[a](gone.md)"})
    assert len(le.json("audit")["broken_links"]) == broken
    repo.write({"CLAUDE.md": f"[a](.claude/{folder}/a.md)"})
    assert len(le.json("audit")["broken_links"]) == 1


def test_the_rest_are_listed_as_facts(repo, le):
    repo.write({f".claude/kit/fr/{number}.md": PROSE for number in range(20)} | {".claude/outage.md": PROSE})
    assert le("audit", "--max-open", 0).startswith(
        "Unreached, with no complaint\n  .claude/kit/  (20 files)\n  .claude/outage.md\n"
    )
    assert ".claude/kit/fr/19.md" in le("audit", "--all")


class TestGlobs:
    RULE = ".claude/rules/a.md"
    FILES = dict.fromkeys(
        ["src/shop/cli/main.py", "src/shop/web_hooks/pay.py", "docs/a.md", "tests/a.py"], ""
    )

    @pytest.fixture
    def dead(self, repo, le):
        def dead(globs):
            repo.write(self.FILES | {self.RULE: f"---\npaths: {globs}\n---\n{RULES}"})
            found = le.json("audit")
            [rule], [glob] = found["artifacts"], found["dead_globs"] + found["idle_globs"]
            assert bool(found["dead_globs"]) is bool(glob["evidence"])
            assert rule["evidence"] == ("stale-glob" if glob["evidence"] and not rule["reached"] else None)
            return glob["evidence"], glob["suggestion"]

        return dead

    @pytest.mark.parametrize(
        ("globs", "evidence", "suggestion"),
        [
            ("docs/**, src/cli/**/*.py", "near-miss", "src/shop/cli/**/*.py"),
            ("docs/**, src/shop/webhook/*", "near-miss", "src/shop/web_hooks/*"),
            ("docs/**, src/cli/main.py", "near-miss", "src/shop/cli/main.py"),
            ("docs/**, src/cli/**/*.rs", None, None),
            ("src/shop/**, src/cli/**", None, None),
            ("docs/**, cli/**", None, None),
            ("docs/**, tests/cli/**", None, None),
            ("server/**", "no-such-folder", None),
            ("**/server/**", "no-such-folder", None),
            ("{lib,server}/**", "no-such-folder", None),
            ("docs/**, server/**", None, None),
            ("**/cli/*.rs", None, None),
            ("*.rs", None, None),
        ],
    )
    def test_in_todays_tree(self, dead, globs, evidence, suggestion):
        assert dead(globs) == (evidence, suggestion)

    @pytest.mark.parametrize(
        ("globs", "moved_to", "evidence"),
        [
            ("*.rs", None, "files-gone"),
            ("docs/**, core/**", None, "files-gone"),
            ("docs/**, core/**", "engine", "files-gone"),
            ("engine/**, core/**", "engine", None),
        ],
    )
    def test_its_files_were_once_there(self, repo, dead, globs, moved_to, evidence):
        repo.commit({"core/lib.rs": "fn a() {}"})
        repo.commit({"core/lib.rs": None} | ({f"{moved_to}/lib.rs": "fn a() {}"} if moved_to else {}))
        if (repo.root / "core").exists():
            (repo.root / "core").rmdir()
        assert dead(globs) == (evidence, None)

    def test_a_bare_clone_has_the_history_too(self, repo):
        repo.commit({"lib.rs": "", self.RULE: "---\npaths: '*.rs'\n---\n"})
        repo.commit({"lib.rs": None})
        [glob] = Commands(repo.clone("bare.git", "--bare").root).json("audit")["dead_globs"]
        assert glob["evidence"] == "files-gone"
