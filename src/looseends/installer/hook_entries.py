"""Our entries among the hooks in an agent host's settings."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from looseends.installer import launchers
from looseends.installer.host_configs import HOST_CONFIGS, PATIENCE, HostConfig
from looseends.installer.json_text import Route
from looseends.installer.settings_file import JsonSettings


class Entry(NamedTuple):
    event: str
    command: str
    route: Route
    """To all that is ours: the group, or only the handler if a stranger's shares its group."""
    is_whole: bool


@dataclass(frozen=True)
class HookEntries:
    host: str
    triggers: Mapping[str, str | None]

    @property
    def config(self) -> HostConfig:
        return HOST_CONFIGS[self.host]

    @property
    def command(self) -> str:
        """It ends well where looseends is missing, as Gemini CLI would else swallow the prompt."""
        return f"looseends-hook {self.host} 2>/dev/null || {launchers.HOOK} {self.host} 2>/dev/null || true"

    def wanted(self, event: str) -> dict[str, object]:
        timeout = self.config.longest_waits.get(event, PATIENCE) * self.config.ticks_a_second
        handler = {"command": self.command, "timeout": timeout}
        matcher = {"matcher": self.triggers[event]} if self.triggers[event] else {}
        if self.config.groups_handlers:
            return {**matcher, "hooks": [{"type": "command", **handler}]}
        return {**handler, **matcher}

    def found_in(self, settings: JsonSettings) -> list[Entry]:
        """A command with anything more in it is somebody's own work, and is neither edited nor run."""
        call = rf" {self.host}(?: 2>/dev/null)?"
        ours = re.compile(rf"looseends-hook{call}(?: \|\| {re.escape(launchers.HOOK)}{call})?(?: \|\| true)?")
        return [entry for entry in _entries(settings) if ours.fullmatch(entry.command)]

    def handwritten_in(self, settings: JsonSettings) -> list[Entry]:
        ours = self.found_in(settings)
        return [one for one in _entries(settings) if "looseends-hook" in one.command and one not in ours]

    def outdated_in(self, settings: JsonSettings) -> list[str]:
        """Return the events whose entries are missing, surplus or not as they would be written today."""
        found: dict[str, list[object]] = {event: [] for event in self.triggers}
        for entry in self.found_in(settings):
            found.setdefault(entry.event, []).append(settings.get(entry.route))
        return [
            event for event in found if event not in self.triggers or found[event] != [self.wanted(event)]
        ]

    def add_to(self, settings: JsonSettings) -> None:
        """An entry is renewed where it stands, because Codex ties its approval of a hook to the position."""
        for event in self.outdated_in(settings):
            settings.expect(("hooks", event), list)
            kept = self._thin_out(settings, event)
            if kept:
                settings.replace(kept.route, self.wanted(event))
            elif event in self.triggers:
                settings.add(("hooks", event), self.wanted(event))

    def remove_from(self, settings: JsonSettings) -> None:
        while found := self.found_in(settings):
            settings.remove(found[-1].route)

    def _thin_out(self, settings: JsonSettings, event: str) -> Entry | None:
        """Remove the event's entries, but for one that can be renewed."""
        while found := [entry for entry in self.found_in(settings) if entry.event == event]:
            if len(found) == 1 and found[0].is_whole and event in self.triggers:
                return found[0]
            settings.remove(found[-1].route)
        return None


def _entries(settings: JsonSettings) -> Iterator[Entry]:
    for event, groups in settings.expect(("hooks",), dict).items():
        for place, group in enumerate(groups if isinstance(groups, list) else ()):
            route: Route = ("hooks", event, place)
            handlers = group.get("hooks", [group]) if isinstance(group, dict) else None
            for index, handler in enumerate(handlers) if isinstance(handlers, list) else ():
                if isinstance(handler, dict) and isinstance(command := handler.get("command"), str):
                    is_whole = handlers == [handler]
                    yield Entry(event, command, route if is_whole else (*route, "hooks", index), is_whole)
