"""SARIF 2.1.0: one result for each place, and one rule for each kind of subject."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from looseends.model.scan import Finding, PossibleFinding, Report, SubjectKind, singles_of
from looseends.render import phrases
from looseends.render.as_json import dump
from looseends.version import VERSION

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_RULES = {f"retired-{kind}": f"A line relies on a retired {kind.replace('_', ' ')}." for kind in SubjectKind}
_RULES["unused-keep"] = "A keep matches nothing."
_RULES["possible"] = "A line may rely on something that a change took away."


def render(report: Report) -> str:
    results = [
        result
        for finding in singles_of((*report.loops, *(report.possible or ())))
        for result in _results(finding, report)
    ]
    for at in (keep.evidence for keep in report.unused_keeps if not keep.id):
        results.append(
            _result("unused-keep", "note", phrases.UNUSED_KEEP, at.path or "", at.line or 1, at.text)
        )
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _RULES.items()]
    notices = [{"level": "warning", "message": _message(warning)} for warning in report.warnings]
    notices += [
        {"level": "note", "message": _message(phrases.unused(k))} for k in report.unused_keeps if k.id
    ]
    run = {
        "tool": {"driver": {"name": "looseends", "version": VERSION, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": results,
        "properties": {"gate": report.gate, "commit": report.standpoint.commit},
    }
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _results(finding: Finding, report: Report) -> Iterator[dict[str, Any]]:
    rule, level, message = (
        f"retired-{finding.subject_kind}",
        "warning",
        phrases.message(finding, report.standpoint.date),
    )
    if isinstance(finding, PossibleFinding):
        rule, level, message = "possible", "note", phrases.possible_message(finding, report.standpoint.date)
    seen: Counter[tuple[str, str]] = Counter()
    for place in finding.current:
        # No line number goes in, so that an alert survives edits above it.
        seen[place.path, place.text] += 1
        identity = ascii((finding.id, place.path, place.text, seen[place.path, place.text]))
        yield _result(rule, level, message, place.path, place.line, place.text) | {
            "partialFingerprints": {"looseends/v1": hashlib.sha256(identity.encode()).hexdigest()[:32]},
            "properties": {"loop": finding.id},
        }


def _result(rule: str, level: str, message: str, path: str, line: int, text: str) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line, "snippet": {"text": text}},
    }
    return {
        "ruleId": rule,
        "level": level,
        "message": _message(message),
        "locations": [{"physicalLocation": location}],
    }


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return {"text": text.translate({ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})}
