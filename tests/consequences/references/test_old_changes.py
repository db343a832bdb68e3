"""In a long history, an old edit is parsed only if the lines that it took out call for it."""

import pytest
from repos import MANIFEST

from looseends.consequences.references.kind import FEW_EDITS
from looseends.consequences.references.kinds.code.declaring_lines import may_declare
from looseends.consequences.references.old_changes import RECENT

FILLER = [f"acme/m{number}.py" for number in range(FEW_EDITS // RECENT + 1)]
APP = 'from fastapi import FastAPI\napp = FastAPI()\n\n@app.get("/healthz")\ndef health(): ...\n'
POOL = (
    "class Pool:\n    def drain(self, patience): ...\n    def fill(self): ...\n\ndef drain(patience): ...\n"
)
SETTINGS = "from pydantic_settings import BaseSettings\nclass Settings(BaseSettings):\n    pool_size: int\n"


def long_ago(repo, path, versions, files):
    repo.commit(MANIFEST | files | dict.fromkeys(FILLER, "") | {path: versions[0]})
    for version in versions[1:]:
        repo.commit({path: version})
    for number in range(RECENT):
        repo.commit(dict.fromkeys(FILLER, f"a = {number}\n"))


@pytest.mark.parametrize(
    ("path", "source", "old", "new", "mention"),
    [
        ("acme/main.py", APP, "/healthz", "/live", "Ask `GET /healthz`."),
        ("acme/pool.py", POOL, "def drain(self", "def empty(self", "Call `Pool.drain`."),
        ("acme/conf.py", SETTINGS, "pool_size", "workers", "Set `POOL_SIZE=4`."),
        ("docs/a.md", "# A\n\n## The `run` step\n", "`run`", "last", "[a](docs/a.md#the-run-step)"),
        ("docs/a.md", "Set up\n======\n", "Set up", "Install", "[a](docs/a.md#set-up)"),
        ("docs/a.md", '# A\n\n<a id="top"></a>\n', "top", "start", "[a](docs/a.md#top)"),
        ("docs/a.md", "# Use\n\n# Use\n", "# Use\n\n", "", "[a](docs/a.md#use-1)"),
        ("docs/a.md", "# Use\n\n```sh\n\n# Use\n```\n", "# Use\n\n`", "`", "[a](docs/a.md#use)"),
    ],
)
def test_what_an_old_edit_broke_is_listed(repo, path, source, old, new, mention):
    long_ago(repo, path, [source, source.replace(old, new)], {"README.md": mention})
    assert list(repo.listed(gate="staged-v1").values()) == [["README.md:1"]]


def test_an_old_edit_that_a_reference_outlived_is_not_its_cause(repo):
    head = "from django.urls import include, path, re_path\n"
    flat = head + 'urlpatterns = [re_path(r"^checks/([\\w-]+)/log/$", log)]\n'
    nested = head + 'own = [path("log/", log)]\nurlpatterns = [path("checks/<slug:code>/", include(own))]\n'
    later = [nested.replace("slug:", "uuid:")]
    long_ago(repo, "acme/urls.py", [flat, nested, *later], {"README.md": "Ask `GET /checks/not-one/log/`."})
    assert repo.listed() == {}


@pytest.mark.parametrize(
    "line", ["def drain(self):", "self.drain = 1", "def self.drain", "pub use pool::drain;", "  drain,"]
)
def test_lines_that_may_declare(line):
    assert may_declare(f"a\n{line}", "drain")


@pytest.mark.parametrize(
    "line", ["pool.drain()", "Pool::drain(a)", "a.drain == 1", "# drain it", "drained = 1"]
)
def test_lines_that_only_use(line):
    assert not may_declare(f"a\n{line}", "drain")
