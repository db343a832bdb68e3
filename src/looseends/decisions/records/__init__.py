"""Reads decision records (ADRs and the like) from a repository's files.

`read_records` answers in one step. A caller that holds verdicts needs each record's own status before it can
say which of them still apply, so it takes two, and nothing is parsed twice:

    records = load_records(paths, read, named)
    records.stated_statuses       # by id: what each says of itself
    records.decisions(overrides)  # with the verdicts applied, and then supersession resolved

`locations` picks files by path. `outline` and `fields` parse the markup, `logs` splits a log into entries,
and `parser` makes a `Record` of each, with `statuses` and `relations`. `supersession` joins them.
Only `locations` is imported for a repository that has no records.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from looseends.decisions.records.locations import locations_among
from looseends.decisions.records.record import Record
from looseends.model.decisions import Decision, Status
from looseends.text.decoding import normalized


@dataclass(frozen=True)
class Records:
    """The records of a repository, each as it describes itself."""

    records: tuple[Record, ...] = ()
    paths: Collection[str] = ()

    @property
    def stated_statuses(self) -> dict[str, Status]:
        return {record.id: record.status for record in self.records}

    def decisions(self, overrides: Mapping[str, Status] | None = None) -> list[Decision]:
        """Return the decisions by path and line. `overrides` replaces the stated status of some, by id."""
        if not self.records:
            return []
        from looseends.decisions.records.supersession import resolve

        return resolve(self.records, self.paths, overrides or {})


def load_records(
    paths: Collection[str], read: Callable[[str], str | None], named: Sequence[str] = ()
) -> Records:
    """Parse the records among these paths: those found by convention, and those `named`."""
    locations = locations_among(paths, read, named)
    if not locations:
        return Records()
    from looseends.decisions.records.recognition import records_in

    def read_normalized(path: str) -> str | None:
        text = read(path)
        return text and normalized(text)

    records = (record for location in locations for record in records_in(location, read_normalized))
    return Records(tuple(records), paths)


def read_records(
    paths: Collection[str],
    read: Callable[[str], str | None],
    named: Sequence[str] = (),
    overrides: Mapping[str, Status] | None = None,
) -> list[Decision]:
    """Return the decisions in the records among these paths: those found by convention, and those `named`."""
    return load_records(paths, read, named).decisions(overrides)
