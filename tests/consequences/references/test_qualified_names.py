import pytest
from repos import MANIFEST

POOL = "class Pool:\n    def close(self): ...\n    def open(self): ...\n"
OTHER = {"acme/files.py": "class File:\n    def close(self): ...\n"}


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("README.md", "Call `Pool.close()` at the end."),
        ("docs/api.rst", ":meth:`acme.pool.Pool.close`"),
        ("tests/test_pool.py", 'patch("acme.pool.Pool.close")'),
    ],
)
def test_a_member_is_listed_though_its_bare_name_lives_on(repo, path, line):
    before = MANIFEST | OTHER | {"acme/pool.py": POOL, path: line}
    repo.change(before, {"acme/pool.py": POOL.replace("close", "release")})
    assert repo.listed() == repo.listed(base="HEAD~1") == {"close": [f"{path}:1"]}


def test_a_member_that_a_parent_now_has_is_not(repo):
    before = MANIFEST | OTHER | {"acme/pool.py": POOL, "README.md": "Call `Pool.close()` or `File.close()`."}
    repo.change(before, {"acme/pool.py": "class Pool(File):\n    def open(self): ...\n"})
    assert repo.listed() == {}


def test_a_name_in_a_module_that_moved(repo):
    users = {"docs/logs.md": "Subclass `acme.pool.Pool`.", "logging.yaml": "class: acme.pool.Pool"}
    repo.change(MANIFEST | {"acme/pool.py": POOL} | users, {"acme/pool.py": None, "acme/db/pools.py": POOL})
    assert sorted(repo.listed()["acme/pool.py"]) == ["docs/logs.md:1", "logging.yaml:1"]


@pytest.mark.parametrize(("left", "listed"), [("", ["app.ini:1"]), ("from acme.db import Pool\n", [])])
def test_a_name_that_moved_to_another_module(repo, left, listed):
    before = MANIFEST | {"acme/pool.py": POOL + "size = 1\n", "app.ini": "factory = acme.pool:Pool"}
    repo.change(before, {"acme/pool.py": left + "size = 1\n", "acme/db.py": POOL})
    assert repo.listed().get("Pool", []) == listed


@pytest.mark.parametrize(("keyword", "listed"), [("export ", {"close": ["README.md:1"]}), ("", {})])
def test_a_member_of_a_library_is_what_it_exported(repo, keyword, listed):
    files = {
        "package.json": '{"name": "acme"}',
        "README.md": "`acme.close()`",
        "pool.js": "function close() {}",
    }
    repo.change(files | {"index.js": f"{keyword}function close() {{}}\n"}, {"index.js": "\n"})
    assert repo.listed() == listed
