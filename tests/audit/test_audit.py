"""The complaints, the tokens, and the command itself."""

import os
import re
from pathlib import Path

import pytest
from commands import Commands

TEXT = "Keep handlers thin.\n"
PROJECT = {
    "CLAUDE.md": """
        @docs/style.md

        Before a release, read [the checklist](.claude/notes/release.md).
        Schema changes follow [the guide](docs/migrations.md).
    """,
    "docs/style.md": "Keep handlers thin, and name things for what they do.\n",
    "docs/db/migrations.md": "Never edit a released migration.\n",
    ".claude/notes/release.md": "Tag from main.\n",
    ".claude/notes/retries.md": "Never retry a payment. See also [timeouts](timeouts.md).\n",
    ".claude/notes/timeouts.md": "Always set a timeout. See also [retries](retries.md).\n",
    ".claude/plans/search.md": "Add an index, then measure.\n",
    ".claude/rules/api.md": '---\npaths:\n  - "server/api/**"\n---\nValidate every input.\n',
    ".claude/skills/review/SKILL.md": "---\ndescription: Use to review a change.\n---\nRead the diff.\n",
}
needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need a privilege")


@pytest.fixture
def audit(repo, le):
    def audit(files, *options):
        repo.write(files)
        return le.json("audit", *options)

    return audit


def reached(found):
    return {artifact["path"]: artifact["reached"] for artifact in found["artifacts"]}


def targets(found):
    return [link["target"] for link in found["broken_links"]]


class TestBrokenLinks:
    def test_one_has_its_line_and_a_likely_mend(self, audit):
        rule = "---\npaths: docs/**\n---\n\nFirst this,\nthen [that](guide.md#top).\n"
        assert audit({".claude/rules/a.md": rule, "docs/guide.md": TEXT})["broken_links"] == [
            {
                "path": ".claude/rules/a.md",
                "line": 6,
                "target": "guide.md#top",
                "is_import": False,
                "suggestion": "docs/guide.md",
            }
        ]

    @pytest.mark.parametrize(
        ("said", "target"),
        [
            ("[a](docs/gone.md)", "docs/gone.md"),
            ("[a](/docs/gone.md)", "/docs/gone.md"),
            ("[a](gone/)", "gone/"),
            ("[a](mdc:src/gone.ts)", "mdc:src/gone.ts"),
            ("[a](docs/Guide.md)", "docs/Guide.md"),
            ("[a][1]\n\n[1]: gone.md", "gone.md"),
            ("See @docs/gone.md.", "docs/gone.md"),
            ("```sh\nmake\n```\n\n[a](gone.md)\n\n```\nmake\n```", "gone.md"),
        ],
    )
    def test_it_is_broken(self, audit, said, target):
        assert targets(audit({"CLAUDE.md": said, "docs/guide.md": TEXT})) == [target]

    @pytest.mark.parametrize(
        "said",
        [
            "[a](docs/guide.md#nowhere) [b](docs/) [c](docs/guide.html) [d](docs/guide.md:12) [e](#top)",
            "[a](https://example.com/a.md) [b](mailto:a@example.com) [c](example.com/a.md) [d](/api/a.html)",
            "[a](../other-project/a.md) @~/mine.md @/etc/team.md",
            "[a](path/to/a.md) [b](docs/{name}.md) [c](url)",
            "[a](build/report.md) @secret.local.md",
            "Ask @kim, install @acme/chart.js and use @app.route.",
            "`[a](gone.md)` `@gone.md` gone.md <!-- [a](gone.md) -->",
            "```\n[a](gone.md)\n@gone.md\n```",
            "```markdown\n```sh\nmake\n```\n[a](gone.md)\n```",
            "Read [the plan](plan.md) if it exists.",
            "- Example: [a rule](prisma.md)",
        ],
    )
    def test_it_is_let_be(self, audit, said):
        assert (
            targets(audit({"CLAUDE.md": said, "docs/guide.md": "", ".gitignore": "build/\n*.local.md"})) == []
        )

    @pytest.mark.parametrize("name", ["templates/plan.md", "archive/plan.md", "plans/a.md", "CHANGELOG.md"])
    def test_some_pages_are_not_about_here_and_now(self, audit, name):
        found = audit({f".claude/{name}": "[a](gone.md)", ".claude/plan.md": "[a](lost.md)"})
        assert targets(found) == ["lost.md"]

    def test_an_import_starts_from_its_own_folder_while_a_link_may_start_from_the_root(self, repo, le):
        repo.write({".claude/CLAUDE.md": "[a](docs/a.md)\n@docs/b.md", "docs/a.md": "", "docs/b.md": ""})
        assert targets(le.json("audit")) == ["docs/b.md"]
        assert ".claude/CLAUDE.md:2  @docs/b.md  (an import starts from its own file's folder" in le("audit")

    def test_a_host_without_imports_has_no_broken_ones(self, audit):
        assert targets(audit({"AGENTS.md": "@gone.md"})) == []

    def test_a_submodule_may_hold_the_file(self, repo, audit):
        commit = repo.commit({"CLAUDE.md": "[a](lib/core/guide.md)"})
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commit},lib/core")
        (repo.root / "lib/core").mkdir(parents=True)
        assert targets(audit({})) == []


class TestIndexes:
    NOTES = dict.fromkeys((f"notes/{name}.md" for name in ("alpha", "bravo", "delta", "template")), TEXT)

    def test_one_omits_a_file(self, le, audit):
        found = audit(self.NOTES | {"notes/index.md": "- [a](alpha.md)\n- bravo"}, "--notes", "notes")
        assert found["incomplete_indexes"] == [
            {"path": "notes/index.md", "listed": 2, "omitted": ["notes/delta.md"]}
        ]
        assert "notes/index.md, which lists 2\n  notes/delta.md" in le("audit", "--notes", "notes")

    @pytest.mark.parametrize(
        ("name", "said", "is_incomplete"),
        [
            ("README.md", "[a](alpha.md) [b](bravo.md)", True),
            ("README.md", "Start with alpha or bravo.", False),
            ("MEMORY.md", "[a](alpha.md) [b](bravo.md) [d](delta.md)", False),
            ("index.md", "[a](alpha.md)", False),
            ("guide.md", "[a](alpha.md) [b](bravo.md)", False),
        ],
    )
    def test_only_a_page_that_sets_out_to_list_the_folder_is_one(self, audit, name, said, is_incomplete):
        found = audit(self.NOTES | {f"notes/{name}": said}, "--notes", "notes")
        assert bool(found["incomplete_indexes"]) is is_incomplete

    def test_a_skills_readme_is_none(self, audit):
        files = {"notes/README.md": "[a](alpha.md) [b](bravo.md)", "notes/SKILL.md": TEXT}
        assert audit(self.NOTES | files, "--notes", "notes")["incomplete_indexes"] == []


class TestGlobs:
    FILES = dict.fromkeys(["src/app/[id]/page.tsx", "src/main.c"], "") | {".gitignore": "dist/"}

    @pytest.mark.parametrize(
        ("globs", "dead"),
        [
            ("*.rs", ["*.rs"]),
            ("src/**, server/**", ["server/**"]),
            ('["src/**", "src/gone.c"]', ["src/gone.c"]),
            ("{lib,server}/**", ["{lib,server}/**"]),
            ("src/**/*.tsx, src/**/*.jsx", []),
            ("{lib,src}/**/*.{ts,tsx}", []),
            ("src/app/[id]/*", []),
            ("./src/*.[ch] # the core", []),
            ("src/**.tsx", []),
            ("src/**/*.@(ts|tsx)", []),
            ("src/**, !gone/**", []),
            ("dist/**", []),
            ("*a" * 30 + "b", []),
            ("{a,b}" * 40, []),
        ],
    )
    def test_which_match_nothing(self, audit, globs, dead):
        found = audit(self.FILES | {".cursor/rules/a.mdc": f"---\ndescription:\nglobs: {globs}\n---\n"})
        unmatched = found["dead_globs"] + found["idle_globs"]
        assert [(one["line"], one["glob"]) for one in unmatched] == [(3, glob) for glob in dead]


class TestTokens:
    def test_each_host_pays_for_what_it_loads_every_time(self, audit):
        found = audit(
            {
                "AGENTS.md": "a" * 400 + "\n\n@docs/deep.md ",
                "CLAUDE.md": "@AGENTS.md  \n\n[b](docs/b.md)<!-- For maintainers. -->",
                "docs/deep.md": "d" * 80,
                "docs/b.md": "b" * 4000,
                "src/CLAUDE.md": "s" * 4000,
                ".claude/rules/all.md": "r" * 40,
                ".claude/rules/src.md": "---\npaths: src/**\n---\n" + "r" * 4000,
                ".claude/skills/go/SKILL.md": f"---\ndescription: {'g' * 36}\n---\n" + "s" * 4000,
            }
        )
        loads = {
            load["host"]: {one["path"]: one["tokens"] for one in load["files"]} for load in found["loads"]
        }
        assert loads == {
            "claude": {
                "AGENTS.md": 104,
                "docs/deep.md": 20,
                ".claude/rules/all.md": 10,
                ".claude/skills/go/SKILL.md": 10,
                "CLAUDE.md": 7,
            },
            "codex": {"AGENTS.md": 104},
        }
        assert [load["tokens"] for load in found["loads"]] == [151, 104]

    def test_only_the_part_that_is_read_is_paid_for(self, audit):
        assert audit({"AGENTS.md": "a" * 50_000})["loads"][0]["tokens"] == 32768 // 4


@needs_links
class TestSymbolicLinks:
    def link(self, repo, name, target):
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / name).symlink_to(target)

    def test_two_names_of_one_file(self, repo, audit):
        self.link(repo, "CLAUDE.md", "AGENTS.md")
        found = audit({"AGENTS.md": "[a](gone.md)"})
        assert reached(found) == {"AGENTS.md": True, "CLAUDE.md": True}
        assert [(load["host"], load["tokens"]) for load in found["loads"]] == [("claude", 3), ("codex", 3)]
        assert found["complaints"] == 1

    def test_a_linked_folder(self, repo, audit):
        self.link(repo, ".claude/rules", "../guides")
        assert audit({"guides/a.md": TEXT})["artifacts"][0]["chain"] == [".claude/rules/a.md", "guides/a.md"]

    def test_one_that_dangles(self, repo, audit):
        self.link(repo, "CLAUDE.md", "AGENTS.md")
        assert targets(audit({})) == ["AGENTS.md"]

    @pytest.mark.parametrize("target", ["../outside.md", "CLAUDE.md"])
    def test_one_that_leaves_or_goes_round_is_not_read(self, repo, le, target):
        (repo.root.parent / "outside.md").write_text("[a](gone.md)")
        self.link(repo, "CLAUDE.md", target)
        self.link(repo, ".claude/rules/up", "..")
        done = le.run("audit", "--max-open", 0)
        assert done.status == 0
        assert "CLAUDE.md is a link that leaves the project or goes round" in done.err


class TestTheCommand:
    def test_the_manual_shows_real_output(self, repo, le):
        repo.commit(PROJECT)
        manual = (Path(__file__).parents[2] / "docs/audit.md").read_text("utf-8")
        brief, whole = re.findall(r"```console\n\$ looseends (.*?)\n(.*?)```", manual, re.DOTALL)
        assert le(*brief[0].split()) == brief[1]
        assert whole[1].strip("…\n") in le(*whole[0].split())

    def test_the_promised_keys(self, audit):
        found = audit(PROJECT)
        assert found["artifacts"][0].keys() >= {"path", "reached", "terminator", "chain"}
        assert found["broken_links"][0].keys() >= {"path", "line", "target"}

    def test_nothing_to_audit(self, le, audit):
        assert audit({"README.md": "[a](gone.md)"})["artifacts"] == []
        assert le("audit").startswith("No agent instructions")

    def test_a_limit_on_complaints(self, repo, le):
        repo.write(PROJECT)
        assert [le.run("audit", *limit).status for limit in ([], ["--max-open", 5], ["--max-open", 4])] == [
            0,
            0,
            1,
        ]

    def test_long_lists_are_cut_unless_asked_for(self, repo, le):
        repo.write({f".claude/{number}.md": TEXT for number in range(10, 30)})
        assert "… and 12 more" in le("audit")
        assert ".claude/29.md" in le("audit", "--all")

    def test_notes_are_named_from_where_the_command_is_given(self, repo):
        repo.write({"AGENTS.md": "[a](team/notes/a.md)", "team/notes/a.md": "", "team/notes/2025/b.txt": ""})
        found = Commands(repo.root / "team").json("audit", "--notes", "notes/")
        assert reached(found) == {"AGENTS.md": True, "team/notes/2025/b.txt": False, "team/notes/a.md": True}

    @pytest.mark.parametrize(("place", "cause"), [("gone", "names no notes"), ("..", "outside the project")])
    def test_notes_that_are_not_there(self, le, place, cause):
        assert cause in le.refuses("audit", "--notes", place)

    def test_hosts_read_what_git_ignores_and_not_what_was_deleted(self, repo, audit):
        repo.commit({"AGENTS.md": TEXT, ".gitignore": "CLAUDE.local.md\n.claude/\nnotes/\n"})
        ignored = dict.fromkeys(["CLAUDE.local.md", ".claude/a.md", "notes/a.md"], TEXT)
        assert reached(audit(ignored | {"AGENTS.md": None}, "--notes", "notes")).keys() == ignored.keys()

    def test_a_bare_clone_and_a_folder_without_git_give_the_same(self, repo, le, tmp_path):
        repo.commit(PROJECT)
        expected = le.json("audit")
        assert Commands(repo.clone("bare.git", "--bare").root).json("audit") == expected
        (repo.root / ".git").rename(tmp_path / "moved")
        assert le.json("audit") == expected

    def test_it_writes_nothing_and_runs_nothing(self, repo, le):
        repo.commit(PROJECT | {".claude/settings.json": '{"hooks": {"Stop": [{"command": "touch ran"}]}}'})
        le("audit")
        assert repo.git("status", "--porcelain", "--ignored") == ""

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
    @pytest.mark.parametrize("end", ["\r\n", "\r"])
    def test_files_as_other_editors_save_them(self, audit, encoding, end):
        files = PROJECT | {".claude/rules/café.md": "---\npaths: docs/**\n---\n[Café](café.md)\n"}
        files["CLAUDE.md"] = "@docs/style.md\n\n[a](gone.md)\n"
        expected = audit(files)
        assert (
            audit({path: text.replace("\n", end).encode(encoding) for path, text in files.items()})
            == expected
        )

    def test_an_old_encoding_is_named_and_breaks_no_link(self, audit):
        page = "[Café](café.md)\n".encode("cp1252")
        found = audit({"CLAUDE.md": page, "café.md": "Open daily.\n"})
        assert found["broken_links"] == []
        assert found["warnings"] == ["CLAUDE.md is not UTF-8 text; save it as UTF-8"]

    @pytest.mark.parametrize(
        ("path", "content", "warning"),
        [
            ("CLAUDE.md", b"\0\1\2", "CLAUDE.md was not read"),
            (".claude/settings.json", b"{oops", "is not a JSON object"),
            (".claude/settings.json", b"[" * 100_000, "is not a JSON object"),
            (".codex/config.toml", b"= oops", "is not TOML"),
        ],
        ids=["binary", "json", "deep", "toml"],
    )
    def test_a_file_that_cannot_be_read_is_reported(self, repo, le, path, content, warning):
        repo.write({path: content})
        done = le.run("audit")
        assert done.status == 0
        assert warning in done.err

    def test_a_repositorys_text_cannot_drive_the_terminal(self, repo, le):
        repo.write({".claude/rules/a.md": "---\npaths: gone/\x1b[2J\n---\n"})
        assert "gone/\ufffd[2J" in le("audit", "--all")
