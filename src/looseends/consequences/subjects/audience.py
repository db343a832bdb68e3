"""Whom a passage is written for. To a contributor, `setup.py` or `tox` is ours; to a user, it is theirs."""

from looseends.consequences.cues import cues
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.roles import Role
from looseends.text import identifiers


def is_for_contributors(occurrence: Occurrence) -> bool:
    document = occurrence.document
    if document.role is Role.AGENT:
        return document.name.lower() != "skill.md"  # a skill is often shipped for use elsewhere
    if document.is_prose:
        if cues.found("contributor", document.path.replace("_", " ")) or document.path.startswith(".github/"):
            return True
        titles = occurrence.headings[-2:] if document.name.lower().startswith("readme") else []
        names = ("contributor", "contributor_in_readme")
        return any(cues.found(cue, title) for title in titles for cue in names)
    return document.role is Role.CI or (document.is_setup and document.role is Role.SOURCE)


def is_a_guide_to(tool: Occurrence) -> bool:
    """Whether the page is named after the tool, and so teaches it to whoever uses it."""
    return tool.document.is_prose and identifiers.folded(tool.text) in identifiers.folded(tool.document.stem)
