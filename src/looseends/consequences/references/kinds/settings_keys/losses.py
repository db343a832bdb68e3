"""The fields that the changes took out of settings tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.consequences.history import Change, Event
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.settings_keys.readers import is_readable, tables_in
from looseends.consequences.references.kinds.settings_keys.schema import Route, Schema
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, is_settings_path

_RECENT = 20  # changes; in older ones, only the files that are plainly about settings are parsed


@dataclass(eq=False)
class Loss:
    table: Table
    field: Field
    schema: Schema
    """As it was before the change."""
    event: Event
    is_whole: bool
    """The table went too."""

    @cached_property
    def routes(self) -> list[Route]:
        return self.schema.routes(self.table)

    @property
    def is_of_settings(self) -> bool:
        return self.table.is_settings or any(route.root.is_settings for route in self.routes)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (self.event.edit.old_path, self.event.edit.new_path))))


def losses_in(project: Project) -> Iterator[Loss]:
    """Yield the last loss of each field."""
    seen = set()
    for change in project.history.changes:
        for loss in _losses(project, change):
            if (identity := (loss.table.path, loss.table.name, loss.field.key)) not in seen:
                seen.add(identity)
                yield loss


def _losses(project: Project, change: Change) -> list[Loss]:
    former: dict[str, list[Table]] = {}
    schema = Schema(project.tree, former)
    found = []
    for event in (Event(change, edit) for edit in change.edits):
        if not _is_worth_parsing(project, event) or not (old := _tables(project.before(event))):
            continue
        if (new := _tables(project.after(event))) is None:
            continue
        former[old[0].path] = old
        kept, names = (
            {(one.name, field.key) for one in new for field in one.fields},
            {one.name for one in new},
        )
        found += [
            Loss(table, field, schema, event, is_whole=table.name not in names)
            for table in old
            for field in table.fields
            if field.style != Style.INHERITED and (table.name, field.key) not in kept
        ]
    # A section that went with its type is one loss, not one for each key in it.
    sections = {name for loss in found if not loss.is_whole for name in loss.field.holds}
    return [loss for loss in found if not (loss.is_whole and _is_within(loss.table.name, sections))]


def _is_within(name: str, sections: set[str]) -> bool:
    return any(f"{name}.".startswith(f"{section}.") for section in sections)


def _is_worth_parsing(project: Project, event: Event) -> bool:
    edit, path = event.edit, event.edit.old_path or ""
    if not is_readable(path) or edit.old_blob == edit.new_blob or project.tree.is_ignored(path):
        return False
    if event.change.age <= _RECENT or path.endswith(".json"):
        return True
    today = project.tree.documents.get(path)
    is_loaded = today and any(mark in today.text for mark in ("BaseSettings", "ConfigurationProperties"))
    return bool(edit.lost and (is_loaded or is_settings_path(path)))


def _tables(document: Document | None) -> list[Table] | None:
    return tables_in(document) if document else []
