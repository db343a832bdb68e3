"""Services and tools that a project gives up by deleting their config file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.cues import cues
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Removal, doubted_unless
from looseends.consequences.rules import Doubt, distinct
from looseends.consequences.subjects import audience, shell
from looseends.model.reasons import Reason
from looseends.model.scan import Evidence, Subject, SubjectKind, Suppression

_ONLY_NAMED = Doubt(
    "tool_only_named", Reason.NAMESAKE, "nothing here says that the project itself uses the tool"
)
_STILL_RUN = Doubt("tool_still_configured", Reason.RETURNED, "CI or config still names the tool")


class Tool(NamedTuple):
    name: str
    config: str
    """A pattern for its files, from the root."""
    spellings: str
    is_service: bool = False


TOOLS = (
    Tool("Travis CI", r"\.travis\.yml", "Travis travis TravisCI", is_service=True),
    Tool("AppVeyor", r"\.?appveyor\.yml", "AppVeyor Appveyor appveyor", is_service=True),
    Tool("CircleCI", r"\.circleci/config\.yml|circle\.yml", "CircleCI circleci", is_service=True),
    Tool("Azure Pipelines", r"\.?azure-pipelines\.yml", "Azure+Pipelines", is_service=True),
    Tool("Jenkins", r"Jenkinsfile", "Jenkins", is_service=True),
    Tool("GitLab CI", r"\.gitlab-ci\.yml", "GitLab+CI", is_service=True),
    Tool("tox", r"tox\.(?:ini|toml)", "tox"),
    Tool("nox", r"noxfile\.py", "nox"),
    Tool("Poetry", r"poetry\.lock", "poetry Poetry"),
    Tool("Pipenv", r"Pipfile", "pipenv Pipenv"),
    Tool("PDM", r"pdm\.lock", "pdm"),
    Tool("Yarn", r"yarn\.lock", "yarn"),
    Tool("pnpm", r"pnpm-lock\.yaml", "pnpm"),
    Tool("Grunt", r"Gruntfile\.\w+", "grunt"),
    Tool("gulp", r"gulpfile\.\w+", "gulp"),
    Tool("pre-commit", r"\.pre-commit-config\.yaml", "pre-commit"),
    Tool("Vagrant", r"Vagrantfile", "vagrant"),
    Tool("MkDocs", r"mkdocs\.yml", "mkdocs"),
    Tool("dep", r"Gopkg\.toml", "dep"),
)


def find(project: Project) -> Iterator[Removal]:
    gone = [path for path in project.history.departures if path.count("/") <= 1]
    for tool in TOOLS:
        config = next((path for path in gone if re.fullmatch(tool.config, path)), None)
        if config is None:
            continue
        spellings = (word.replace("+", " ") for word in tool.spellings.split())
        occurrences = [found for spelling in spellings for found in project.occurrences(spelling)]
        yield Removal(
            subject=Subject(tool.name, SubjectKind.TOOL),
            cause=project.history.departures[config],
            statement=f"dropped {tool.name} by deleting `{config}`",
            mentions=[doubted_unless(_relies(project, tool, one), one, _ONLY_NAMED) for one in occurrences],
            declaration=Evidence("", config),
            suppressions=distinct([_still_declared(project, tool, occurrences)]),
        )


def _still_declared(project: Project, tool: Tool, occurrences: list[Occurrence]) -> Suppression | None:
    """Return evidence that the tool's config has moved, or is now part of another file."""
    pattern = re.compile(rf"(?:^|/)(?:{tool.config})$")
    if moved := min(filter(pattern.search, project.tree.files), default=None):
        return Suppression(Reason.RETURNED, Evidence(f"configures {tool.name}", moved))
    for occurrence in occurrences if not tool.is_service else ():
        is_config = occurrence.role in (Role.CI, Role.CONFIG) and "ignore" not in occurrence.document.name
        if is_config and not occurrence.is_written:
            return _STILL_RUN.at(occurrence.evidence)
    return None


def _relies(project: Project, tool: Tool, occurrence: Occurrence) -> bool:
    if not occurrence.document.is_prose or (occurrence.before.endswith(("/", "-")) and not tool.is_service):
        return False
    if audience.is_a_guide_to(occurrence):
        return False
    if not tool.is_service:
        runs_it = shell.starts_command(occurrence) and not occurrence.after.startswith((".", "-"))
        installs_us = project.identity.is_named_among(occurrence.after.split())
        return runs_it and not installs_us and audience.is_for_contributors(occurrence)
    is_a_person = occurrence.precedes(r" [A-Z][a-z]+\b") and not _is_about_builds(occurrence)
    if is_a_person or occurrence.region is Region.SAMPLE:
        return False
    if occurrence.follows(r"https?://\S*$"):
        return any(slug in occurrence.line.lower() for slug in project.identity.slugs)
    if occurrence.before.endswith("|") and occurrence.document.suffix == "rst":  # a badge
        return True
    return audience.is_for_contributors(occurrence) and not cues.found("example", occurrence.before[-25:])


def _is_about_builds(occurrence: Occurrence) -> bool:
    return re.search(r"(?i)\b(?:ci|builds?|tests?)\b", occurrence.line) is not None
