"""Which files hold decisions, and how many."""

import hashlib
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from looseends.decisions.records import read_records

RECORD = "# Use a queue\n\nStatus: accepted\nDate: 2025-03-04\n\n## Decision\n\nUse it.\n"


def found(files, *named):
    return read_records(files, files.get, named)


@pytest.mark.parametrize(
    "path",
    [
        *("doc/adr/0001-a.md", "ADR/ADR-1.md", "pkg/docs/decisions/api/a.md", "design/adr-007-a.md"),
        *("docs/architecture-decisions/a.md", "teps/0001-a.md", "adr/0000-adr-template.md", "DECISIONS.md"),
    ],
)
def test_records_are_found_by_convention(path):
    (decision,) = found({path: RECORD})
    assert (decision.path, decision.line) == (path, 1)
    assert decision.id == hashlib.sha256(path.encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    "path",
    [
        *("docs/0001-a.md", "madrid/0001-a.md", "adr/0001-a.png", "adr/README.md", "adr/template.md"),
        *("adr/AGENTS.md", "peps/pep-NNNN.rst", "vendor/x/adr/0001-a.md", "e2e-tests/adr/0001-a.md"),
    ],
)
def test_other_files_are_not_even_read(path):
    assert read_records([path], pytest.fail) == []


@pytest.mark.parametrize("named", ["notes", "notes/", "./notes", ".", "notes/deep/a.md"])
def test_a_folder_or_a_file_can_be_named(named):
    assert len(found({"notes/deep/a.md": RECORD, "notes2/b.md": "# Lunch"}, named)) == 1


def test_adr_tools_names_its_folder():
    assert len(found({".adr-dir": "why\n", "why/0001-a.md": RECORD})) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("adr/0000-template.md", "# Our format\n\nStatus: proposed\n"),
        ("adr/0000-new.md", "# [short title]\n\nStatus: proposed\n"),
        ("adr/0003-moved.rst", ".. include:: ../0003-moved.rst\n"),
        ("adr/review.md", "# Review\n\nStatus: complete\nDate: 2025-03-04\n"),
        ("adr/api/index.md", "# API\n\n- [One](../0001-a.md)\n"),
        ("adr/0004-binary.md", None),
        ("rfcs/0005-notes.md", "# Notes\n"),
        ("DECISIONS.md", "# Log\n\n| No | Decision |\n|-|-|\n| 1 | [A](adr/0001-a.md) |\n"),
    ],
)
def test_templates_indexes_and_reports_are_not_decisions(path, text):
    assert len(found({"adr/0001-a.md": RECORD, "adr/0002-b.md": RECORD, path: text})) == 2


LOG = """\
# Decisions

```
## N: Title
Status: accepted
```

## D-2: Use a queue
Status: accepted. Supersedes D-1.
Decision: Queue the jobs.

## D-1: Poll
Status: accepted
"""


def test_a_log_has_a_decision_for_each_entry():
    queue, poll = found({"DECISIONS.md": LOG})
    assert (queue.title, queue.line, queue.statement) == ("Use a queue", 8, "Queue the jobs.")
    assert (poll.status, poll.superseded_by) == ("superseded", (queue.id,))


def test_an_entry_keeps_its_id_when_the_log_is_edited():
    edited = LOG.replace("## D-2: Use a queue", "## D-3: Retry\n\n## D-2: Use one queue")
    assert [d.id for d in found({"DECISIONS.md": edited})[1:]] == [d.id for d in found({"DECISIONS.md": LOG})]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# Log\n## 2025-03-04: Poll\nWhy not.\n## 2025-03-05: Poll\n", 2),
        ("# Log\n## 2025-03-04\n### Poll\nDecision: yes\n### Poll\nDecision: again\n", 3),
        ("# Log\n\n- 2025-03-04: Poll\n- 2025-03-05: Queue\n", 3),
        ("| Date | Decision |\n|-|-|\n| 2025-03-04 | Poll |\n| 2025-03-05 | Queue |\n", 3),
    ],
)
def test_entries_can_be_dated_headings_bullets_or_rows(text, line):
    first, second = found({"docs/decision-log.md": text})
    assert (first.title, first.date, first.line, first.status) == ("Poll", date(2025, 3, 4), line, "unknown")
    assert first.id != second.id


def test_numbered_sections_do_not_make_a_record_a_log():
    text = "# Q\nStatus: accepted\n## 1. Context\nA.\n## 2. Decision\nB.\n## 3. Risks\n## 4. Costs\n"
    assert [decision.title for decision in found({"q.md": text}, "q.md")] == ["Q"]


def test_without_records_no_parser_is_imported():
    script = (
        "import sys; from looseends.decisions.records import read_records;"
        "read_records(['a.md'], print); sys.exit('looseends.decisions.records.cues' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


PIECES = [
    "\n",
    "\n\n",
    "# ",
    "## ",
    "---",
    "===",
    "```",
    "|",
    "- ",
    ": ",
    "Status",
    "Decision",
    "ADR-1",
    "[",
    "](",
]


@given(st.lists(st.sampled_from([*PIECES, "Superseded by ", "2025-03-04"]) | st.text(max_size=3)))
def test_no_text_breaks_the_reader(pieces):
    found(dict.fromkeys(["adr/1.md", "adr/2.rst", "adr/3.adoc", "DECISIONS.md"], "".join(pieces)))


def test_a_record_in_an_old_encoding_is_named_and_not_misread(repo, le):
    repo.commit({"docs/adr/0001-cache.md": "# 1. 캐시\n\n상태: 승인\n".encode("cp949")})
    [record] = le.json("decisions", "--all")["decisions"]
    assert record["status"] == "unknown" and "not UTF-8" in record["conflicts"][0]
