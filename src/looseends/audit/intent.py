"""The evidence that an unreached file was meant to reach an agent. Without any, there is no complaint.

Hosts' folders also hold guides, plans, translations and whole kits, which nobody expects to load.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property

from looseends.audit import voice
from looseends.audit.model import Evidence, Terminator
from looseends.audit.survey import Survey
from looseends.audit.tree import stem_of

_TRIGGERS = {"applyTo", "globs", "paths", "alwaysApply", "inclusion", "allowed-tools", "argument-hint"}
_HOSTS_NAMES = ("skill.md", "copilot-instructions.md")
_PACKAGING = ("SKILL.md", "LICENSE", "LICENSE.md", "LICENSE.txt")
_SKILLS_REFERENCE = re.compile(r"(?:references?|resources|rules)(?:/[^/]+)?\.md")
_SHELF = re.compile(r"(?i)(?:^|/)(?:plans?|specs?|tasks|logs?|reports?|sessions?|examples?|templates?)/")
_FEWEST_SIBLINGS = 4  # reached, for each that is not


class Intent:
    def __init__(self, survey: Survey, named: Collection[str], stale: Collection[str]) -> None:
        """The user asked about the `named` files. The `stale` ones have a glob that was meant to match."""
        self._survey, self._tree = survey, survey.tree
        self._named, self._stale = named, stale

    def evidence_for(self, path: str) -> Evidence | None:
        if path in self._named:
            return Evidence.NAMED
        if path in self._survey.scoped:
            return Evidence.STALE_GLOB if path in self._stale else None
        if _SHELF.search(self._inside_hosts_folder(path)) or path in self._survey.switched_off:
            return None
        rules = {
            Evidence.HOSTS_NAME: self._has_a_hosts_name,
            Evidence.FRONT_MATTER: self._has_front_matter,
            Evidence.SKILL_REFERENCE: self._is_a_skills_reference,
            Evidence.ADDRESSES_AGENT: self._addresses_an_agent,
            Evidence.STATES_RULES: self._states_rules,
            Evidence.SIBLINGS: self._is_the_odd_one_out,
        }
        return next((evidence for evidence, holds in rules.items() if holds(path)), None)

    def is_in_plain_view(self, path: str) -> bool:
        """People put their own notes near the top of a host's folder. Kits and translations lie deeper."""
        if path in self._survey.refusals:
            return True
        folder, inside = posixpath.dirname(path), self._inside_hosts_folder(path)
        is_packaged = "/" in inside and any(f"{folder}/{name}" in self._tree.files for name in _PACKAGING)
        return bool(inside) and inside.count("/") <= 1 and not is_packaged

    def _has_a_hosts_name(self, path: str) -> bool:
        """Nobody names a file SKILL.md but for a host. Inside another skill, it is that skill's material."""
        is_part_of_a_skill = self._survey.graph.skill_of(posixpath.dirname(path))
        is_refused = path in self._survey.refusals
        return is_refused and posixpath.basename(path).lower() in _HOSTS_NAMES and not is_part_of_a_skill

    def _has_front_matter(self, path: str) -> bool:
        """Only a host reads these keys. Where a host looks, half of what it needs shows the aim."""
        keys = self._tree.page(path).fields.keys()
        wanted = 1 if path in self._survey.refusals else 2
        is_for_a_host = bool(keys & _TRIGGERS) or len(keys & {"name", "description"}) >= wanted
        return is_for_a_host and self._is_an_original(path)

    def _is_a_skills_reference(self, path: str) -> bool:
        """The Agent Skills standard keeps `references/` for what the skill sends the agent to read."""
        skill = self._survey.graph.skill_of(path)
        if not skill or not self._survey.routes_to(self._tree.files[f"{skill}/SKILL.md"]):
            return False
        return _SKILLS_REFERENCE.fullmatch(path.removeprefix(f"{skill}/")) is not None and _is_topical(path)

    def _addresses_an_agent(self, path: str) -> bool:
        """No person is told who they are."""
        return self._speaks_for_itself(path) and voice.addresses_an_agent(self._tree.page(path).body)

    def _states_rules(self, path: str) -> bool:
        """Rules in a host's folder are there for the agent to follow."""
        name = self._inside_hosts_folder(path)
        return self._speaks_for_itself(path) and voice.states_rules(name, self._tree.page(path).body)

    def _is_the_odd_one_out(self, path: str) -> bool:
        """Where nearly every file of a folder was wired in, the rest were forgotten."""
        siblings = self._reached_by_folder[posixpath.dirname(path)]
        is_rare = siblings[True] >= _FEWEST_SIBLINGS * siblings[False]
        return is_rare and _is_topical(path) and self._is_an_original(path)

    def _speaks_for_itself(self, path: str) -> bool:
        """A folder of prompts that no host offers is for a program to read, or for a person to paste."""
        folder = posixpath.dirname(path)
        is_by_hand = folder.endswith("/prompts") and not self._reached_by_folder[folder][True]
        return self._is_an_original(path) and not is_by_hand

    def _is_an_original(self, path: str) -> bool:
        """Nothing is lost with a spare copy of a file that is reached."""
        namesakes = self._reached_by_stem.get(stem_of(path), ())
        return self.is_in_plain_view(path) and not any(self._is_alike(path, other) for other in namesakes)

    def _is_alike(self, path: str, other: str) -> bool:
        """The same name with the same opening line. A copy for a second host is no spare."""
        first, second = (self._tree.page(one).body.lstrip().partition("\n")[0] for one in (path, other))
        return first == second and path.partition("/")[0] == other.partition("/")[0]

    def _inside_hosts_folder(self, path: str) -> str:
        folders = (folder.partition("/")[0] for host in self._survey.hosts for folder in host.folders)
        return max((f"/{path}".partition(f"/{folder}/")[2] for folder in folders), key=len, default="")

    @cached_property
    def _reached_by_folder(self) -> dict[str, Counter[bool]]:
        counts: dict[str, Counter[bool]] = defaultdict(Counter)
        for path in self._survey.artifacts:
            starts = {route.entry.terminator for route in self._survey.routes_to(path).values()}
            counts[posixpath.dirname(path)][bool(starts - {Terminator.MANUAL})] += 1
        return counts

    @cached_property
    def _reached_by_stem(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in filter(self._survey.routes_to, self._survey.artifacts):
            paths[stem_of(path)].append(path)
        return paths


def _is_topical(path: str) -> bool:
    """By custom a name in capitals is for people, and a report or a plan is for its day."""
    stem = stem_of(path)
    return not stem.isupper() and not voice.is_a_record(stem)
