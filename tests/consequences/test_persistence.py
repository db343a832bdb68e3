"""What still runs long after its removal has not really gone."""

import pytest

TEACHES = "Call `load_corpus()` first."


def let_pass(repo, commits):
    for _ in range(commits):
        repo.git("commit", "--allow-empty", "--message", "Time passes")


@pytest.mark.parametrize(("commits", "listed"), [(3, True), (31, False)])
def test_a_caller_that_has_not_failed(repo, commits, listed):
    repo.drop_function({"README.md": TEACHES, "acme/web.py": "from acme.core import load_corpus\n"})
    let_pass(repo, commits)
    assert bool(repo.listed()) is listed
