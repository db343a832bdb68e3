"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from looseends.model.scan import Report, singles_of
from looseends.render import phrases
from looseends.text.display import printable


def render(report: Report) -> str:
    today = report.standpoint.date
    lines = [
        _command(
            "warning",
            phrases.message(finding, today),
            place.path,
            place.line,
            f"Loose end: {finding.subject}",
        )
        for finding in singles_of(report.loops)
        for place in finding.current
    ]
    lines += [
        _command(
            "notice",
            phrases.possible_message(one, today),
            place.path,
            place.line,
            f"Possible loose end: {one.subject}",
        )
        for one in singles_of(report.possible or ())
        for place in one.current
    ]
    lines += [
        _command(
            "notice", phrases.UNUSED_KEEP, keep.evidence.path or "", keep.evidence.line or 1, "Unused keep"
        )
        for keep in report.unused_keeps
        if not keep.id
    ]
    lines += [f"::notice title=Unused keep::{_data(phrases.unused(k))}" for k in report.unused_keeps if k.id]
    lines += [f"::warning title=looseends::{_data(warning)}" for warning in report.warnings]
    return "\n".join(lines)


def _command(level: str, message: str, path: str, line: int, title: str) -> str:
    return f"::{level} file={_property(path)},line={line},title={_property(title)}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
