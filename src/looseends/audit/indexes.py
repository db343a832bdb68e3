"""Indexes that list most of a folder and omit the rest."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from looseends.audit.model import IncompleteIndex, ReferenceKind
from looseends.audit.survey import Survey, is_archived
from looseends.audit.tree import stem_of

_INDEX = re.compile(r"(?i)(?:[\d_-]*(?:index|toc|contents|summary|memory)|(readme))\.md")
_UNLISTED = re.compile(r"(?i)template|^_|^(?:agents|claude|gemini|skill|licen[cs]e|changelog)\.")


def incomplete_indexes_in(survey: Survey) -> Iterator[IncompleteIndex]:
    folders: dict[str, list[str]] = defaultdict(list)
    for path in sorted(survey.artifacts):
        folder, name = posixpath.split(path)
        if folder and not (_INDEX.fullmatch(name) or _UNLISTED.search(name) or is_archived(path)):
            folders[folder].append(path)
    for index, real in survey.tree.files.items():
        folder, name = posixpath.split(index)
        if index == real and folder in folders and (kind := _INDEX.fullmatch(name)):
            files = folders[folder]
            edges = survey.graph.edges(index)
            linked = {edge.target for edge in edges if edge.footing is not ReferenceKind.MENTION}
            named = survey.graph.targets(index)
            text = survey.tree.text(index).lower()
            omitted = tuple(path for path in files if path not in named and stem_of(path).lower() not in text)
            listed = len(files) - len(omitted)
            # A README may cite a file or two without meaning to list them all.
            # Beside a SKILL.md, it introduces the skill.
            cites_many = len(linked.intersection(files)) >= 2 or listed >= 4
            is_index = not kind[1] or (cites_many and survey.graph.skill_of(index) != folder)
            if omitted and is_index and listed >= len(omitted):
                yield IncompleteIndex(index, listed, omitted)
