import pytest

CI = ".github/workflows/ci.yml"
PAGE = "# Setup\n\nInstall it.\n"


def last_lines(files):
    return {f"{path}:{text.count(chr(10)) + 1}" for path, text in files.items()}


def test_patterns_for_a_folder_that_moved(repo):
    stale = {
        CI: "on:\n  push:\n    paths: ['api/**.py']",
        ".github/workflows/b.yml": "jobs:\n a:\n  steps:\n  - uses: dorny/paths-filter@v3\n    with:\n"
        "     filters: |\n      back:\n      - 'api/**'",
        ".github/CODEOWNERS": "*.md @writers\n/api/ @backend",
        ".github/labeler.yml": "back:\n- changed-files:\n  - any-glob-to-any-file: api/*.{py,pyi}",
        ".github/dependabot.yml": "updates:\n- directory: /api",
        ".gitlab-ci.yml": "a:\n  rules:\n  - changes: [never/*, api/**/*]",
    }
    kept = {"web/api/a.js": "1"}
    repo.change({"api/a.py": "a = 1\n"} | kept | stale, {"api/a.py": None, "server/a.py": "a = 1\n"})
    assert {name: set(places) for name, places in repo.listed().items()} == {"api": last_lines(stale)}
    assert repo.scan(base="HEAD~1").loops[0].replacement == "server"


@pytest.mark.parametrize(
    ("after", "listed"),
    [
        ({"src/a.ts": "let a = 1\n"}, {"src/**/*.js": [f"{CI}:3"]}),
        ({"src/lib/a.js": "let a = 1\n"}, {}),
        ({}, {}),
    ],
)
def test_a_pattern_whose_folder_stays(repo, after, listed):
    before = {"src/a.js": "let a = 1\n", "src/b.css": "", CI: "on:\n  push:\n    paths: ['src/**/*.js']"}
    repo.change(before, {"src/a.js": None} | after)
    assert repo.listed() == listed


@pytest.mark.parametrize(
    ("page", "menus"),
    [
        (
            "docs/guide/setup.md",
            {
                "mkdocs.yml": "nav:\n- Guide:\n  - Setup: guide/setup.md",
                "sidebars.js": "export default {a: [{label: 'guide/setup',\nitems: ['guide/setup']}]}",
                "docs/.vitepress/config.mts": "export default {sidebar: [{link: '/guide/setup#top'}]}",
                "docs/docs.json": '{"navigation": {"groups": [{"pages": ["guide/setup"]}]}}',
                "docs/SUMMARY.md": "- [Setup](guide/setup.md)",
                "docs/index.md": "```{toctree}\n:hidden:\n\nguide/setup",
            },
        ),
        (
            "docs/setup.rst",
            {
                "docs/index.rst": "setup\n\n.. toctree::\n   :maxdepth: 1\n\n   never\n   Setup <setup>",
                "docs/api/a.rst": "See :doc:`setup`.\nSee :doc:`this </setup>`.",
            },
        ),
        ("src/content/docs/setup.mdx", {"astro.config.mjs": "starlight({sidebar: [{slug: 'setup'}]})"}),
    ],
)
def test_menus_of_a_page_that_moved(repo, page, menus):
    repo.change({page: PAGE} | menus, {page: None, page.replace("setup", "install"): PAGE})
    assert {name: set(places) for name, places in repo.listed().items()} == {page: last_lines(menus)}


@pytest.mark.parametrize(
    "after",
    [
        {"docs/01-setup.mdx": PAGE},
        {"docs/install.md": f"---\nid: setup\n---\n{PAGE}"},
        {".gitignore": "docs/setup.md"},
    ],
)
def test_a_page_may_keep_its_id(repo, after):
    before = {"docs/setup.md": PAGE, "sidebars.js": "export default {a: ['setup']}"}
    repo.change(before, {"docs/setup.md": None} | after)
    assert repo.listed() == {}
