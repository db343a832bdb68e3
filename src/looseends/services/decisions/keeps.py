"""What people have said that bears on a scan: recording it, and gathering it."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date

from looseends.errors import LooseEndsError
from looseends.model.decisions import RecordedKeep, Status
from looseends.model.events import Event, ItemEvents, new_event
from looseends.model.scan import Finding, KeepKind
from looseends.services.arguments import checked_patterns, sentence_of
from looseends.services.ids import fresh_id
from looseends.services.workspace import Workspace
from looseends.store.event_log import Log
from looseends.text.dates import deadline_at_start, looks_like_a_date

IN_FORCE = "in force"


def keep(
    workspace: Workspace,
    subject: str,
    kind: KeepKind,
    reason: str,
    paths: Sequence[str],
    until: str | None,
    proposed: bool = False,
) -> str:
    """One that is `proposed` comes with a claim, so that it is listed and ruled on as any other is."""
    paths = checked_patterns(paths)
    stated = RecordedKeep(
        fresh_id(), sentence_of(subject), kind, sentence_of(reason), tuple(paths), _end(until)
    )
    fields = {key: value for key, value in asdict(stated).items() if key != "id"}
    event = new_event("keep", stated.id, is_private=False, proposed=proposed, **fields)
    claim = new_event("claim", stated.id, text=_as_a_claim(stated), applied=date.today())
    workspace.log.append([event, claim] if proposed else [event])
    return stated.id


def dismiss(workspace: Workspace, finding: Finding, paths: Sequence[str], reason: str | None) -> str:
    """The event holds enough of the finding to be replayed as a case."""
    for path in set(paths) - {place.path for place in finding.current}:
        raise LooseEndsError(f"loop {finding.id} has no place in {path}; see `looseends why {finding.id}`")
    places = [place for place in finding.current if not paths or place.path in paths]
    expected = {
        key: value
        for key, value in asdict(finding.expected).items()
        if key in ("source", "basis", "observed_at")
    }
    fields = {
        "loop": finding.id,
        "subject": finding.subject,
        "line": places[0].line,
        "reason": reason,
        **expected,
    }
    event = new_event(
        "dismissal",
        fresh_id(),
        is_private=False,
        paths=list(dict.fromkeys(place.path for place in places)),
        **fields,
    )
    return workspace.log.append([event])[0].item


def keeps_in(log: Log) -> list[RecordedKeep]:
    return [_keep(event) for event in _in_force(log, "keep")]


def dismissals_in(log: Log) -> list[Event]:
    return _in_force(log, "dismissal")


def is_dropped(item_events: ItemEvents) -> bool:
    """Where people disagree it stays, as silence is the safer side."""
    return {head.text("state") for head in item_events.heads("state")} == {"dropped"}


def state_of(item_events: ItemEvents) -> str:
    """Return where a keep or a dismissal stands. A proposed keep is in force only while it is accepted."""
    if is_dropped(item_events):
        return "dropped"
    if not any(event.body.get("proposed") for event in item_events.all("keep")):
        return IN_FORCE
    from looseends.decisions.status import verdict_status  # a scan without any should not pay

    status, _ = verdict_status(item_events, None)
    return IN_FORCE if status is Status.ACCEPTED else status


def is_a_settled_keep(item_events: ItemEvents) -> bool:
    """Its claim has then done its work, and is no decision."""
    return item_events.first("keep") is not None and state_of(item_events) not in (
        Status.PROPOSED,
        Status.UNKNOWN,
    )


def _in_force(log: Log, type: str) -> list[Event]:
    return [
        item_events.all(type)[0]
        for item_events in log.holding(type).values()
        if state_of(item_events) == IN_FORCE
    ]


def _as_a_claim(keep: RecordedKeep) -> str:
    """Whoever rules sees this sentence alone, so it says all that the keep would do."""
    where = f"in {', '.join(keep.paths)}" if keep.paths else "everywhere"
    until = f" until {keep.until}" if keep.until else ""
    return sentence_of(f"Keep `{keep.subject}` {where}{until} ({keep.kind}): {keep.reason}")


def _keep(event: Event) -> RecordedKeep:
    kind = next((kind for kind in KeepKind if kind == event.text("kind")), KeepKind.PRESERVED)
    subject, reason = event.text("subject") or "", event.text("reason") or ""
    return RecordedKeep(event.item, subject, kind, reason, event.texts("paths"), event.text("until"))


def _end(until: str | None) -> str | None:
    """Return a date in ISO form, or else a tag, which need not exist yet. Refuse a date that is none."""
    if until is None:
        return None
    found = deadline_at_start(until := until.strip(), date.today())
    is_whole = found is not None and found.text == until
    if found and is_whole and found.day:
        return found.day.isoformat()
    if is_whole or looks_like_a_date(until) or len(until.split()) != 1:
        raise LooseEndsError(f"{until!r} is neither a date nor a tag; write YYYY-MM-DD")
    return until
