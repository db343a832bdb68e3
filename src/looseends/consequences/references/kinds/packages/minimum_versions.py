"""Versions of a runtime that the project allowed, and that are below its minimum now."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from looseends.consequences.cues import cues as scan_cues
from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.files.tree import folders_of
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.consequences.references.kinds.packages.folders import home_of
from looseends.consequences.references.kinds.packages.package_kind import cues
from looseends.consequences.references.kinds.packages.runtimes import RUNTIMES, Runtime, is_below, versions_in
from looseends.consequences.subjects import audience
from looseends.model.scan import Subject, SubjectKind
from looseends.text.identifiers import words
from looseends.text.sentences import last_sentence

# The version of an action, an orb or a package, a marker, and a path in someone's traceback.
_OF_SOMETHING_ELSE = (
    r"""(?:setup-\w+|/(?:node|go|python|ruby|php))@v?$|[\w@][-/]node["']: ?["'][\^~>=]*$|using:\W*$"""
    r"|;.*python_version\W*$|[Ll]ib(?:64)?/(?:\w+/)?$"
)


class MinimumVersions(Kind):
    """A definition's name is the runtime, and its detail is the version. So are a reference's."""

    subject_kind, noun = SubjectKind.VALUE, "minimum version"

    def defines(self, path: str) -> bool:
        return manifests.is_own(path) and any(_is_manifest(runtime, path) for runtime in RUNTIMES)

    def definitions(self, document: Document) -> Iterator[Definition]:
        for runtime in RUNTIMES:
            if found := _minimum(runtime, document):
                yield Definition(runtime.name, document.index_at(found.start(1)), found[1])

    def references(self, document: Document) -> Iterator[Reference]:
        is_text = document.is_prose or document.is_setup or document.suffix in ("", "tf", "hcl")
        for runtime, minimums in self._minimums.items() if is_text else ():
            bounds = _bounds(document, minimums)
            for occurrence, version in versions_in(document, runtime):
                above = {folder for folder in bounds if is_below(runtime.name, version, bounds[folder])}
                if above and not occurrence.follows(_OF_SOMETHING_ELSE):
                    split = "another package here still allows it" if len(above) < len(bounds) else None
                    scope = self._scope(document, above, minimums)
                    yield Reference(
                        runtime.name, occurrence, scope, version, split or self._doubt(occurrence)
                    )

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        minimums = definitions.by_name.get(reference.name, ())
        return next((one for one in minimums if not is_below(one.name, reference.detail, one.detail)), None)

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [""]

    def subject(self, lost: Definition) -> Subject:
        return Subject(f"{lost.name} {lost.detail}", self.subject_kind, lost.name)

    def statement(self, lost: Definition, replacement: str | None) -> str:
        raised = f"raised the minimum {lost.name} version from {lost.detail}"
        return f"{raised} to {replacement.split()[-1]}" if replacement else raised

    def replacement(self, lost: Definition, successor: Definition) -> str:
        """The minimum may have been raised again since."""
        minimums = next((found for one, found in self._minimums.items() if one.name == lost.name), {})
        return f"{lost.name} {minimums.get(successor.path.rpartition('/')[0], successor.detail)}"

    def _scope(self, document: Document, folders: set[str], minimums: dict[str, str]) -> tuple[str, ...]:
        """A package that now inherits its minimum from the workspace may once have had its own."""
        home = home_of(document.path)
        inheriting = {path.rpartition("/")[0] for path in self._paths} - minimums.keys()
        folders = folders | {one for one in inheriting if not home or f"{home}/".startswith(f"{one}/")}
        return tuple(path for path in self._paths if path.rpartition("/")[0] in folders)

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(filter(self.defines, {*self.project.tree.documents, *self.project.history.departures}))

    @cached_property
    def _minimums(self) -> dict[Runtime, dict[str, str]]:
        """Today's, by folder."""
        minimums: dict[Runtime, dict[str, str]] = {}
        for path in self.project.identity.manifests:
            document = self.project.tree.documents[path]
            for runtime in RUNTIMES:
                if found := _minimum(runtime, document):
                    minimums.setdefault(runtime, {})[document.folder] = found[1]
        return minimums

    def _doubt(self, occurrence: Occurrence) -> str | None:
        document = occurrence.document
        if document.name == "runtime.txt":  # Heroku's, and no prose
            return None
        if document.path.startswith(".github/") and "_template" in document.path.lower():
            return "people report problems with old versions too"
        if not document.is_prose:
            if occurrence.is_written:
                return "a comment may only tell of that version"
            return (
                "the line may rule that version out" if occurrence.follows(r"(?i)skip|exclude|!=") else None
            )
        is_requirement = any(scan_cues.found("dependency_heading", title) for title in occurrence.headings)
        is_front = cues.found("front_page", document.name) or document.role is Role.AGENT
        is_about_us = is_front or is_requirement or audience.is_for_contributors(occurrence)
        if occurrence.region is Region.SAMPLE:
            is_chosen = occurrence.follows(r"^\W*(?:FROM|conda|mamba|pyenv|nvm|rustup)\b")
            is_chosen = is_chosen or occurrence.precedes(r" -m (?:venv|pip)\b")
            return None if is_about_us and is_chosen else "an example may use any version"
        sentence = last_sentence(occurrence.before)
        if scan_cues.found("readers_own", sentence) or cues.found("condition", sentence):
            return "it may be about one case, and not the project's minimum"
        is_subject = self.project.identity.is_named_among(re.findall(r"[\w-]+", sentence)[:2])
        is_listed = is_requirement and len(words(sentence)) < 4
        is_required = self.project.checks_a_change and scan_cues.found("minimum", occurrence.after[:30])
        if (is_about_us or is_subject or is_required) and (is_listed or _states_support(occurrence)):
            return None
        return "it does not plainly state what the project requires"


KINDS = (MinimumVersions,)


def _bounds(document: Document, minimums: dict[str, str]) -> dict[str, str]:
    """A file belongs to the nearest package that has a minimum. One outside them all is for them all."""
    for folder in (*folders_of(document.path), ""):
        if folder in minimums:
            return {folder: minimums[folder]}
    return {one: minimums[one] for one in minimums if role_of(f"{one}/main.py") is Role.SOURCE}


def _is_manifest(runtime: Runtime, path: str) -> bool:
    return re.fullmatch(runtime.manifests, path.rpartition("/")[2]) is not None


def _minimum(runtime: Runtime, document: Document) -> re.Match[str] | None:
    is_manifest = _is_manifest(runtime, document.path)
    return re.search(runtime.minimum, document.code, re.MULTILINE) if is_manifest else None


def _states_support(occurrence: Occurrence) -> bool:
    is_open_ended = occurrence.precedes(r"(?:\.x)?[`*]*(?:\+|%2B)") or occurrence.follows(
        r"(?:>=|≥)\W{0,3}v?$"
    )
    around = last_sentence(occurrence.before)[-60:] + occurrence.text + occurrence.after[:24]
    is_said = scan_cues.found("minimum", around) or cues.found("support", around)
    return is_open_ended or is_said or occurrence.follows(r"/badge/\S*$")
