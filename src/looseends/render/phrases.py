"""The sentences that every format shares."""

from datetime import date

from looseends.model.scan import (
    WORKING_TREE,
    Evidence,
    Expectation,
    Finding,
    Keep,
    Report,
    Setting,
    SubjectKind,
)
from looseends.text.display import counted, printable

SETTINGS = {Setting.AGENT: "agent instructions", Setting.CI: "CI"}
UNUSED_KEEP = "this keep matches nothing; delete it, or correct what it names"


def cause(expected: Expectation, today: date) -> str:
    if expected.source == WORKING_TREE:
        return f"an uncommitted change {expected.statement}"
    source = printable(expected.source)
    cause = f"decision {source}" if expected.is_decided else f"commit {source[:7]}"
    if expected.observed_at is None:
        return f"{cause} {expected.statement}"
    days = (today - expected.observed_at).days
    when = (
        f"{counted(days, 'day')} ago" if days > 0 else "today" if days == 0 else f"on {expected.observed_at}"
    )
    return f"{cause} {expected.statement}{',' * expected.statement[-1].isdigit()} {when}"


def remedy(loop: Finding, places: int) -> str:
    if loop.replacement is None:
        return "update or delete " + ("this line" if places == 1 else "these lines")
    replacement = printable(loop.replacement)
    return (
        f"point to `{replacement}`"
        if loop.subject_kind is SubjectKind.PATH
        else f"use `{replacement}` instead"
    )


def message(loop: Finding, today: date) -> str:
    """Return what to say at one of the loop's places."""
    sentence = cause(loop.expected, today)
    return f"{sentence[0].upper()}{sentence[1:]}, and this line still relies on it; {remedy(loop, 1)}."


def where(evidence: Evidence) -> str:
    place = printable(evidence.path or "") + (f":{evidence.line}" if evidence.line else "")
    return f"{place} in {evidence.commit[:7]}" if evidence.commit else place


def lapse(keep: Keep) -> str:
    which = printable(keep.id) if keep.id else f"at {where(keep.evidence)}"
    return f"the keep {which} ({keep.kind}, until {keep.until}) has ended"


def unused(keep: Keep) -> str:
    """Return the whole notice for a keep that has no line to show."""
    return f"{keep.evidence.text}: {UNUSED_KEEP}"


def summary(report: Report) -> str:
    places = sum(len(loop.current) for loop in report.loops)
    found = f"{counted(len(report.loops), 'loose end')} in {counted(places, 'place')}"
    known = f"; {len(report.baselined)} in the baseline" if report.baselined else ""
    caveat = f"; {counted(len(report.warnings), 'warning')}" if report.warnings else ""
    return f"{found if report.loops else 'No loose ends'}{known}{caveat}."
