"""The report: one file, with nothing private in it unless asked."""

from agents import Agent
from web.client import Answer

from looseends.model.events import new_event
from looseends.services.workspace import open_workspace


def test_it_holds_every_read_only_view_and_refers_to_nothing(le, repo, finding):
    le("decide", "탭을 쓴다")
    le("add", "Rotate the keys", "--share")
    file, status = repo.root / ".looseends/report/index.html", repo.git("status", "--short", "-uall")
    assert (le("report"), repo.git("status", "--short", "-uall")) == (f"wrote {file}\n", status)
    page = Answer(file.read_text("utf-8"))
    for words in (
        "탭을 쓴다",
        "Rotate the keys",
        "docs/cli.md",
        "S4 uncancelled",
        "Nothing is kept for agents",
    ):
        assert words in page.text
    assert not {tag for tag, _ in page.tags} & {"form", "script", "link", "img", "button"}
    assert {found["href"][0] for _, found in page.tags if "href" in found} == {"#"}
    assert Answer(le("report", "--output", "-")).text == page.text


def test_it_is_the_same_with_private_items_as_without_them(le, repo, finding, tmp_path):
    repo.commit({"CLAUDE.md": "Be brief.", ".gitignore": "CLAUDE.local.md\n"})
    old = le.id("decide", "Set the batch size to 200", "--on", "2025-01-01")
    shared = le.id("add", "Rotate the keys", "--share")
    before = le("report", "--output", "-")

    le("add", "Secretly take `--legacy-import` out of the docs")
    repo.write({"CLAUDE.local.md": "See [my notes](docs/secret.md)."})
    private = [
        new_event("claim", "a" * 12, is_private=True, text="Set the batch size to 777", applied="2025-02-01"),
        new_event("verdict", "a" * 12, is_private=True, status="accepted"),
        new_event("verdict", old, is_private=True, status="accepted", reason="a secret reason"),
        new_event("state", shared, is_private=True, state="done", inferred=True, transcript="secret.jsonl"),
        new_event("lesson", "b" * 12, is_private=True, candidate=True, text="A secret lesson"),
    ]
    with open_workspace(repo.root) as home:
        home.log.append(private)
    assert Agent(repo.root).start()
    assert le("report", "--output", "-") == before

    whole = Answer(le("report", "--output", "-", "--include-private")).text
    for words in (
        "includes private items",
        "Secretly",
        "777",
        "a secret reason",
        "CLAUDE.local.md",
        "By trigger",
    ):
        assert words in whole


def test_it_names_no_path_of_this_machine(le, repo, overheard, tmp_path):
    le("accept", overheard)
    with next(repo.root.glob(".git/looseends/events/*.jsonl")).open("a") as segment:
        segment.write("damaged\n")
    done = le.run("report", "--output", "-")
    assert "is damaged" in done.err
    assert ("Memcached" in done.out, "1 warning" in done.out, tmp_path.name in done.out) == (
        True,
        True,
        False,
    )


def test_it_replaces_an_earlier_report_and_no_other_file(le, repo, finding):
    le("report", "--output", "public/index.html")
    assert le.run("report", "--output", "public/index.html") == (0, "wrote public/index.html\n", "")
    assert repo.listed() == {"--legacy-import": ["docs/cli.md:1"]}
    for name in ("docs/cli.md", "docs"):
        assert "is not a report" in le.refuses("report", "--output", name)
    assert repo.git("diff") == ""


def test_it_can_be_made_in_a_worktree_a_bare_clone_and_a_plain_folder(le, repo, tmp_path):
    repo.commit({"a.md": "a"})
    repo.git("worktree", "add", "../other")
    type(repo)(tmp_path / "other").commit({"AGENTS.md": "Be brief."})
    (tmp_path / "plain").mkdir()
    folders = [tmp_path / "other", repo.clone("bare.git", "--bare").root, tmp_path / "plain"]
    reports = [Answer(le("-C", folder, "report", "--output", "-")).text for folder in folders]
    assert ["1 of 1 artifact reached" in text for text in reports] == [True, False, False]
