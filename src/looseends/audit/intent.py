"""The evidence that an unreached file was meant to reach an agent. Without any, there is no complaint.

Hosts' folders also hold guides, plans, translations and whole kits, which nobody expects to load.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property

from looseends.audit import voice
from looseends.audit.model import Evidence, LoadTrigger
from looseends.audit.survey import Survey
from looseends.audit.tree import stem_of

_TRIGGERS = {"applyTo", "globs", "paths", "alwaysApply", "inclusion", "allowed-tools", "argument-hint"}
_HOSTS_NAMES = ("skill.md", "copilot-instructions.md")
_PACKAGING = ("SKILL.md", "LICENSE", "LICENSE.md", "LICENSE.txt")
_SKILLS_REFERENCE = re.compile(r"(?:references?|resources|rules)(?:/[^/]+)?\.md")
_RECORDS = re.compile(r"(?i)(?:^|/)(?:plans?|specs?|tasks|logs?|reports?|sessions?|examples?|templates?)/")
_FEWEST_SIBLINGS = 4  # reached, for each that is not


class Intent:
    def __init__(self, survey: Survey, named: Collection[str], stale: Collection[str]) -> None:
        """`named` are files given by the user. `stale` are those with a glob that was meant to match."""
        self._survey, self._tree = survey, survey.tree
        self._named, self._stale = named, stale

    def evidence_for(self, path: str) -> Evidence | None:
        if path in self._named:
            return Evidence.NAMED
        if path in self._survey.scoped:
            return Evidence.STALE_GLOB if path in self._stale else None
        if _RECORDS.search(self._inside_hosts_folder(path)) or path in self._survey.switched_off:
            return None
        rules = {
            Evidence.HOSTS_NAME: self._has_a_hosts_name,
            Evidence.FRONT_MATTER: self._has_front_matter,
            Evidence.SKILL_REFERENCE: self._is_a_skills_reference,
            Evidence.ADDRESSES_AGENT: self._addresses_an_agent,
            Evidence.STATES_RULES: self._states_rules,
            Evidence.SIBLINGS: self._has_reached_siblings,
        }
        return next((evidence for evidence, holds in rules.items() if holds(path)), None)

    def is_near_the_top(self, path: str) -> bool:
        """Whether it is near the top of a host's folder. Installed kits and translations lie deeper."""
        if path in self._survey.skipped:
            return True
        folder, inside = posixpath.dirname(path), self._inside_hosts_folder(path)
        is_packaged = "/" in inside and any(f"{folder}/{name}" in self._tree.files for name in _PACKAGING)
        return bool(inside) and inside.count("/") <= 1 and not is_packaged

    def _has_a_hosts_name(self, path: str) -> bool:
        """Whether a skipped file has a name that only hosts use, and is not part of another skill."""
        is_part_of_a_skill = self._survey.graph.skill_of(posixpath.dirname(path))
        is_skipped = path in self._survey.skipped
        return is_skipped and posixpath.basename(path).lower() in _HOSTS_NAMES and not is_part_of_a_skill

    def _has_front_matter(self, path: str) -> bool:
        """Whether it has keys that only hosts read. A skipped file needs only `name` or `description`."""
        keys = self._tree.page(path).fields.keys()
        wanted = 1 if path in self._survey.skipped else 2
        is_for_a_host = bool(keys & _TRIGGERS) or len(keys & {"name", "description"}) >= wanted
        return is_for_a_host and self._is_unique(path)

    def _is_a_skills_reference(self, path: str) -> bool:
        """Whether it is in a reached skill's `references/`, which is meant for the agent to read."""
        skill = self._survey.graph.skill_of(path)
        if not skill or not self._survey.routes_to(self._tree.files[f"{skill}/SKILL.md"]):
            return False
        return _SKILLS_REFERENCE.fullmatch(path.removeprefix(f"{skill}/")) is not None and _is_topical(path)

    def _addresses_an_agent(self, path: str) -> bool:
        return self._is_standalone(path) and voice.addresses_an_agent(self._tree.page(path).body)

    def _states_rules(self, path: str) -> bool:
        name = self._inside_hosts_folder(path)
        return self._is_standalone(path) and voice.states_rules(name, self._tree.page(path).body)

    def _has_reached_siblings(self, path: str) -> bool:
        """Whether nearly all other files in its folder are reached, which suggests an oversight."""
        siblings = self._reached_by_folder[posixpath.dirname(path)]
        is_rare = siblings[True] >= _FEWEST_SIBLINGS * siblings[False]
        return is_rare and _is_topical(path) and self._is_unique(path)

    def _is_standalone(self, path: str) -> bool:
        """Whether it is unique, and not in a `prompts` folder that only programs or people use."""
        folder = posixpath.dirname(path)
        is_by_hand = folder.endswith("/prompts") and not self._reached_by_folder[folder][True]
        return self._is_unique(path) and not is_by_hand

    def _is_unique(self, path: str) -> bool:
        """Whether it is near the top of a host's folder, and not a copy of a reached file."""
        namesakes = self._reached_by_stem.get(stem_of(path), ())
        return self.is_near_the_top(path) and not any(self._is_alike(path, other) for other in namesakes)

    def _is_alike(self, path: str, other: str) -> bool:
        """Whether two files of one name have the same first line, under the same host's folder."""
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
            counts[posixpath.dirname(path)][bool(starts - {LoadTrigger.MANUAL})] += 1
        return counts

    @cached_property
    def _reached_by_stem(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in filter(self._survey.routes_to, self._survey.artifacts):
            paths[stem_of(path)].append(path)
        return paths


def _is_topical(path: str) -> bool:
    """Whether it is named for a topic. Names in capitals are for people; reports and plans go stale."""
    stem = stem_of(path)
    return not stem.isupper() and not voice.is_a_record(stem)
