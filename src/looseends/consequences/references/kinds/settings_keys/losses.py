"""The fields that the changes took out of settings tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.consequences.history import Change, Event
from looseends.consequences.project import Project
from looseends.consequences.references.kinds.settings_keys.readers import is_readable, tables_in
from looseends.consequences.references.kinds.settings_keys.schema import Route, Schema
from looseends.consequences.references.kinds.settings_keys.tables import Field, Style, Table, is_settings_path
from looseends.consequences.references.old_changes import RECENT, is_old, removed_lines

# A name before its type or value, in Go's manner too, and a key in a tag or an alias.
_FIELD = (
    r"""(?m)(?:^[ \t]++|[{,;] )(?:pub\S*+ |readonly )?["']?([\w-]++)["']?\??(?::|,?$| = (?:attr|field|ib))"""
    r"|^[ \t]++([A-Z]\w*+)(?:[ \t]++[\w*\[]|,)"
    r"""|(?:\w:|(?:alias|rename|rename_all|prefix|env) ?= ?)["']([\w-]++)"""
)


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
    for change, events in _edits_to_parse(project):
        if is_old(project, change) and not any(_may_have_lost_a_field(project, one) for one in events):
            continue
        for loss in _losses(project, events):
            if (identity := (loss.table.path, loss.table.name, loss.field.key)) not in seen:
                seen.add(identity)
                yield loss


def _losses(project: Project, events: list[Event]) -> list[Loss]:
    former: dict[str, list[Table]] = {}
    schema = Schema(project.tree, former)
    found = []
    for event in events:
        if not (old := _tables(project.before(event))):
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


def _edits_to_parse(project: Project) -> Iterator[tuple[Change, list[Event]]]:
    """In all but the recent changes, only the files that are plainly about settings are parsed."""
    paths = {
        one for one in project.history.by_old_path if is_readable(one) and not project.tree.is_ignored(one)
    }
    schemas = {path for path in paths if path.endswith(".json")}
    plain = {path for path in paths if _is_about_settings(project, path)}
    for change in project.history.changes:
        always = paths if change.age <= RECENT else schemas
        edits = (
            one for one in change.edits if one.old_path in always or (one.lost and one.old_path in plain)
        )
        if events := [Event(change, edit) for edit in edits if edit.old_blob != edit.new_blob]:
            yield change, events


def _is_about_settings(project: Project, path: str) -> bool:
    today = project.tree.documents.get(path)
    is_loaded = today and any(mark in today.text for mark in ("BaseSettings", "ConfigurationProperties"))
    return bool(is_loaded) or is_settings_path(path)


def _may_have_lost_a_field(project: Project, event: Event) -> bool:
    edit = event.edit
    if (edit.old_path or "").endswith((".json", ".java")):
        return True

    def compute() -> bool:
        names = {name for groups in re.findall(_FIELD, removed_lines(project, event)) for name in groups}
        return not names.isdisjoint(edit.lost)

    return bool(project.tree.cache.recall(f"lost a field {edit.old_blob} {edit.new_blob}", compute))


def _tables(document: Document | None) -> list[Table] | None:
    return tables_in(document) if document else []
