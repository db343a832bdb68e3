"""Gathers the decisions, keeps and dismissals that apply to a scan."""

from collections.abc import Sequence

from looseends.git.repository import Repository
from looseends.git.snapshot import Snapshot
from looseends.model.decisions import Dismissal, Rulings
from looseends.model.events import Event
from looseends.model.scan import Evidence, Standpoint
from looseends.services.decisions.keeps import dismissals_in, findings_of, keeps_in
from looseends.services.decisions.records import records_in
from looseends.services.files import Files, relative_places
from looseends.services.workspace import has_events, log_of
from looseends.store.event_log import PERSON, Access


def rulings_for(
    repository: Repository,
    files: Snapshot,
    standpoint: Standpoint,
    records: Sequence[str],
    access: Access = PERSON,
    with_claims: bool = True,
) -> Rulings:
    """Return the rulings that apply. Private events are left out, as a scan's output is often published."""
    tree = Files(files.blobs, files.read)
    records = relative_places(repository.root, repository.root, records)
    if not has_events(repository, files.blobs):
        return Rulings(tuple(records_in(tree, records, lambda _: {}).decisions))
    from looseends.services.shared_view import SharedLog

    with log_of(repository, None if standpoint.working_tree else standpoint.commit, access) as whole:
        log = SharedLog(whole)
        if with_claims:
            from looseends.services.decisions.registry import Registry

            decisions = Registry(log, tree, standpoint.date, records).everything()
        else:
            decisions = records_in(tree, records, log.about).decisions
        dismissals = tuple(map(_dismissal, dismissals_in(log)))
        return Rulings(tuple(decisions), tuple(keeps_in(log)), dismissals, tuple(whole.warnings))


def _dismissal(event: Event) -> Dismissal:
    reason = f": {event.text('reason')}" if event.text("reason") else ""
    evidence = Evidence(f"marked wrong by {event.text('by')} on {event.recorded[:10]} ({event.item}){reason}")
    return Dismissal(event.item, findings_of(event), event.texts("paths"), evidence)
