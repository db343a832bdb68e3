import pytest
from repos import MANIFEST

GUIDE = "# Guide\n\n## Running behind a proxy\n\nText.\n\n## Logging\n"
RENAMED = GUIDE.replace("Running behind a proxy", "Reverse proxies")
SUBJECT = "docs/guide.md#running-behind-a-proxy"


def rename_heading(repo, files):
    repo.change(MANIFEST | {"docs/guide.md": GUIDE} | files, {"docs/guide.md": RENAMED})


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("README.md", "[a](docs/guide.md#running-behind-a-proxy)"),
        ("README.md", '<a href="./docs/guide.md#running-behind-a-proxy">a</a>'),
        ("README.md", "[a]: /docs/guide.md#running-behind-a-proxy"),
        ("README.md", "No longer the default: [a](docs/guide.md#Running-Behind-A-Proxy)"),
        ("docs/index.md", "[a](guide#running-behind-a-proxy)"),
        ("docs/other.md", "[a](../guide/#running-behind-a-proxy)"),
        ("acme/cli.py", "# See https://acme.readthedocs.io/en/latest/guide/#running-behind-a-proxy"),
    ],
)
def test_a_link_to_a_renamed_heading_is_listed(repo, path, link):
    rename_heading(repo, {path: link})
    assert repo.listed() == repo.listed(base="HEAD~1") == {SUBJECT: [f"{path}:1"]}
    assert repo.scan().loops[0].replacement == "#reverse-proxies"


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("README.md", "[a](docs/guide.md#logging)"),
        ("README.md", "[a](docs/guide.md#never-there)"),
        ("README.md", "[a](https://other.example/guide.md#running-behind-a-proxy)"),
        ("README.md", "Write `[a](docs/guide.md#running-behind-a-proxy)`."),
        ("CHANGELOG.md", "[a](docs/guide.md#running-behind-a-proxy)"),
    ],
)
def test_other_links_are_not(repo, path, link):
    rename_heading(repo, {path: link})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    "heading",
    ["## Proxies {#running-behind-a-proxy}", '<a id="running-behind-a-proxy"></a>\n## Proxies'],
)
def test_an_explicit_id_keeps_the_anchor(repo, heading):
    link = {"README.md": "[a](docs/guide.md#running-behind-a-proxy)"}
    repo.change({"docs/guide.md": GUIDE} | link, {"docs/guide.md": f"# Guide\n\n{heading}\n"})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    ("title", "slug"),
    [("`run()` & friends", "run--friends"), ("`run()` & friends", "run-friends"), ("설치 방법", "설치-방법")],
)
def test_slugs_of_github_and_mkdocs(repo, title, slug):
    repo.change({"a.md": f"# {title}\n\n[up](#{slug})"}, {"a.md": f"# Other\n\n[up](#{slug})"})
    assert list(repo.listed().values()) == [["a.md:3"]]


def test_the_cause_is_found_behind_many_later_edits(repo):
    rename_heading(repo, {"README.md": "[a](docs/guide.md#running-behind-a-proxy)"})
    cause = repo.git("rev-parse", "HEAD")
    pages = [f"docs/{number}.md" for number in range(25)]
    for text in "abc":
        repo.commit(dict.fromkeys(pages, text) | {"docs/guide.md": RENAMED + text})
    assert repo.listed() == {SUBJECT: ["README.md:1"]}
    assert repo.scan().loops[0].expected.source == cause


def test_a_sphinx_label_belongs_to_the_whole_project(repo):
    files = {"docs/a.rst": ".. _setup:\n.. _moved:\n\nA\n=", "docs/b.rst": ":ref:`go <setup>`\n:ref:`moved`"}
    repo.change(files, {"docs/a.rst": "A\n=", "docs/c.rst": ".. _moved:\n\nC\n="})
    assert repo.listed() == {"setup": ["docs/b.rst:1"]}


def test_a_rescan_follows_commits_and_edits_that_are_undone(repo):
    repo.commit({"docs/guide.md": GUIDE, "README.md": "[a](docs/guide.md#running-behind-a-proxy)"})
    repo.commit({"docs/guide.md": GUIDE + "More."})
    assert repo.scan().loops == ()
    repo.commit({"docs/guide.md": RENAMED})
    assert len(repo.scan().loops) == len(repo.scan().loops) == 1
    for mended in ({"docs/guide.md": GUIDE}, {"README.md": "Nothing."}):
        repo.write(mended)
        assert repo.scan().loops == ()
        repo.git("checkout", ".")
        assert len(repo.scan().loops) == 1
