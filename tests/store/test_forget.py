"""`forget` erases every copy of an item, and nothing else."""

from commands import Commands
from repos import Repo

from looseends.services.scan.last_scan import last_scan_of
from looseends.services.workspace import open_workspace


def test_forget_erases_every_copy(repo, le, tmp_path):
    repo.commit({"a.md": "a"})
    repo.git("worktree", "add", str(tmp_path / "tree"))
    kept, private, shared = (
        le.id("add", "keep me"),
        le.id("add", "call zanzibar"),
        le.id("decide", "Use zanzibar"),
    )
    le("done", private, "--reason", "zanzibar answered")
    assert len(Commands(tmp_path / "tree").json("search", "zanzibar")["items"]) == 2
    assert "git history" not in le.run("forget", private).err
    assert "git history" in le.run("forget", shared).err
    for where in (le, Commands(tmp_path / "tree")):
        assert (
            where.json("search", "zanzibar")["items"],
            {row["id"] for row in where.json("list")["loops"]},
        ) == ([], {kept})
    assert [file for file in tmp_path.rglob("*") if file.is_file() and b"zanzibar" in file.read_bytes()] == []


def test_a_tombstone_hides_what_git_still_holds(repo, le):
    id_ = le.id("decide", "Use zanzibar")
    repo.commit({})
    le("forget", id_)
    assert le.statuses() == {}
    repo.git("checkout", ".")
    assert le.statuses() == {}


def test_forget_takes_only_its_own_findings_from_the_hooks(repo, le, tmp_path):
    repo.change(
        {"run.sh": "true\n", "README.md": "Run `./run.sh`.\n\nInstall `memcached` and start it.\n"},
        {"run.sh": None},
    )
    id_ = le.id("decide", "Use Zanzibar", "--retires", "memcached", "--use", "Zanzibar")
    le("scan")

    def subjects():
        with open_workspace(repo.root) as home:
            return {one.subject for one in last_scan_of(home.repository).findings}

    le("forget", le.id("add", "call home"))
    assert subjects() == {"run.sh", "memcached"}
    le("forget", id_)
    assert subjects() == {"run.sh"}
    assert [file for file in tmp_path.rglob("*") if file.is_file() and b"Zanzibar" in file.read_bytes()] == []


def test_forget_deletes_our_report_in_each_worktree_and_no_other_file(repo, le, tmp_path):
    repo.commit({"a.md": "a"})
    for name in ("tree", "other"):
        repo.git("worktree", "add", str(tmp_path / name))
    Repo(tmp_path / "other").write({".looseends/report/index.html": "mine"})
    id_ = le.id("add", "call zanzibar")
    for where in (le, Commands(tmp_path / "tree")):
        where("report", "--include-private")
    assert le.run("forget", id_).err.count("deleted") == 2
    assert [file.read_text() for file in tmp_path.glob("*/.looseends/report/index.html")] == ["mine"]
