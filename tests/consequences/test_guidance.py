"""What a scan does with stored claims, keeps and dismissals."""

from datetime import date

import pytest

import looseends
from looseends.model.decisions import Assignment, Decision, Dismissal, RecordedKeep, Rulings, Status
from looseends.model.events import new_event
from looseends.model.scan import Evidence, KeepKind
from looseends.services.scan import scanner
from looseends.services.workspace import open_workspace

FLAG = "--legacy-import"


@pytest.fixture
def guide(monkeypatch):
    def guide(**said):
        monkeypatch.setattr(scanner, "rulings_for", lambda *_: Rulings(**said))

    return guide


@pytest.fixture
def flagged(repo):
    repo.drop_flag({"a.md": f"Run `acme {FLAG}`.", "docs/b.md": f"Try `acme {FLAG}`."})
    assert repo.listed() == {FLAG: ["a.md:1", "docs/b.md:1"]}  # and so every test starts with a warm cache
    return repo


def claim(title, **fields):
    return Decision("d1", title, Status.ACCEPTED, date(2025, 1, 10), statement=title, **fields)


def test_a_stored_claim_is_cited_by_its_id_and_its_note_is_not_a_leftover(repo, guide):
    repo.commit({"monday.md": "The queue is in Redis.", "compose.yml": "image: redis:7\n"})
    guide(decisions=(claim("Simplify the queue", retires=("Redis",), use="NATS", path="monday.md"),))
    assert repo.listed() == {"Redis": ["compose.yml:1"]}
    [loop] = repo.scan().loops
    assert (loop.expected.source, loop.replacement) == ("d1", "NATS")
    guide(decisions=(claim("Drop Redis", conflicts=("Two people disagree.",)),))
    assert repo.withheld()["compose.yml:1"] == "unsettled"


def test_a_named_phrase_is_not_found_in_a_longer_name(repo, guide):
    repo.commit({"a.yml": "one: api-db\ntwo: orders-api-db\n"})
    guide(decisions=(claim("Merge the databases", retires=("API DB",)),))
    assert repo.listed() == {"API DB": ["a.yml:1"]}


def test_a_korean_setting(repo, guide):
    repo.commit({"a.md": "롤백 기간은 45분입니다.", "b.md": "롤백 기간은 30분입니다."})
    guide(decisions=(claim("롤백 기간을 30분으로 설정한다", assignment=Assignment("롤백 기간", "30", "분")),))
    assert repo.listed() == {"롤백 기간": ["a.md:1"]}


def test_a_keep_covers_its_paths_until_its_end(flagged, guide):
    guide(keeps=(RecordedKeep("k1", FLAG, KeepKind.DEFERRED, "after the rewrite", ("docs/",), "2025-03-31"),))
    assert flagged.listed(on="2025-03-31") == {FLAG: ["a.md:1"]}
    report = flagged.scan(explain=True)
    [withheld], [deferral] = report.rejected, report.deferred
    assert withheld.evidence[0].text == f"keep k1 of `{FLAG}`: after the rewrite"
    assert (deferral.subject, deferral.keep.until, deferral.current) == (FLAG, "2025-03-31", withheld.current)
    assert flagged.scan().deferred == report.deferred
    later = flagged.scan(on="2025-04-01")
    assert (len(later.loops[0].current), later.deferred) == (2, ())
    assert "the keep k1 (deferred, until 2025-03-31) has ended" in looseends.format_report(later)


def test_a_keep_ends_with_its_tag(flagged, guide):
    guide(keeps=(RecordedKeep("k1", FLAG, KeepKind.CONTRACT, "a partner", until="v2.0"),))
    assert set(flagged.withheld().values()) == {"contract"}
    flagged.git("tag", "v2.0")
    assert flagged.listed()


@pytest.mark.parametrize("output", ["text", "json", "sarif", "github", "markdown"])
def test_an_unused_keep_is_reported(flagged, guide, output):
    guide(keeps=(RecordedKeep("k1", "--legacy", KeepKind.PRESERVED, "who knows"),))
    assert len(flagged.listed()[FLAG]) == 2
    assert "keep k1 of `--legacy`: who knows" in looseends.format_report(flagged.scan(), output)


def test_a_dismissal_withholds_one_loop_in_its_files(flagged, guide):
    [loop] = flagged.scan().loops
    wrong = [("w1", (loop.id,), ("a.md",)), ("w2", ("another",), ("docs/b.md",))]
    guide(dismissals=tuple(Dismissal(*one, Evidence("marked wrong")) for one in wrong), warnings=("damaged",))
    assert flagged.listed() == {FLAG: ["docs/b.md:1"]}
    assert flagged.reasons() == {"a.md:1": "dismissed"}
    assert flagged.scan().warnings == ("damaged",)
    guide()
    assert flagged.scan().loops == (loop,)


def test_a_private_supersession_does_not_change_a_scan(repo, le):
    repo.commit({"a.js": 'const when = require("moment").utc()\n', "package.json": '{"name": "acme"}'})
    shared = le.id("decide", "Replace moment with dayjs", "--retires", "moment", "--on", "2025-01-14")
    assert repo.listed() == {"moment": ["a.js:1"]}
    with open_workspace(repo.root) as home:
        home.log.append(
            [
                new_event(
                    "claim", "a" * 12, is_private=True, text="Keep moment after all", applied="2025-01-15"
                ),
                new_event("verdict", "a" * 12, is_private=True, status="accepted"),
                new_event("supersession", shared, is_private=True, successor="a" * 12),
            ]
        )
    assert repo.listed() == {"moment": ["a.js:1"]}
