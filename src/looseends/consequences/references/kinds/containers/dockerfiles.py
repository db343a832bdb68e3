"""A Dockerfile's stages and build arguments."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import CODE_SYNTAX, PROSE_SUFFIXES, suffix_of
from looseends.consequences.files.tree import folders_of
from looseends.consequences.references.kind import Definition, Definitions, Kind, Reference
from looseends.consequences.references.kinds.containers.builds import ARGUMENT, TARGET, settings_in
from looseends.model.scan import SubjectKind

_FROM = r"(?im)^[ \t]*FROM +(?:--\S+ +)*(\S+)(?: +AS +([\w.-]+))?"
_COPIED_FROM = r"(?:--|,|mount=)from=[\"']?([\w.-]++)(?![:/@])"
_ARG = r"(?im)^[ \t]*ARG +((?:\\\n|.)+)"
_PREDEFINED = r"(?i)(?:https?|ftp|no|all)_proxy|BUILDKIT_\w+|SOURCE_DATE_EPOCH"
_IMAGE = "image"


class _OfDockerfiles(Kind):
    setting: str

    def defines(self, path: str) -> bool:
        name, suffix = path.rpartition("/")[2].lower(), suffix_of(path)
        is_other = (
            suffix in CODE_SYNTAX or suffix in PROSE_SUFFIXES or suffix in ("dockerignore", "yml", "yaml")
        )
        return ("dockerfile" in name or "containerfile" in name) and not is_other

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or reference.name.lower() in document.text.lower()

    def references(self, document: Document) -> Iterator[Reference]:
        if self.defines(document.path):
            yield from self._in_dockerfile(document)
        for what, name, written in settings_in(document):
            if what == self.setting and not re.fullmatch(_PREDEFINED, name.text):
                is_shown = document.is_prose and re.search(_FROM.replace("(?im)", "(?m)"), document.text)
                doubt = "the page shows a Dockerfile of its own" if is_shown else None
                yield Reference(name.text, name, self._scope(written, document), doubt=doubt)

    def _in_dockerfile(self, document: Document) -> Iterator[Reference]:
        raise NotImplementedError

    def _scope(self, written: list[str], document: Document) -> tuple[str, ...]:
        """A build that does not plainly name its Dockerfile may mean any of them."""
        folders = (*folders_of(document.path), "")
        paths = (posixpath.normpath(posixpath.join(folder, name)) for name in written for folder in folders)
        if path := next((path for path in paths if path in self._dockerfiles), None):
            return (path,)
        is_plain = len(written) == 1 and not re.search(r"[${]", written[0])
        is_elsewhere = is_plain and posixpath.basename(written[0]) != "Dockerfile"
        return () if is_elsewhere else self._dockerfiles

    @cached_property
    def _dockerfiles(self) -> tuple[str, ...]:
        return tuple(filter(self.defines, self.project.tree.documents))


class Stages(_OfDockerfiles):
    subject_kind, noun, setting = SubjectKind.STAGE, "stage", TARGET

    def definitions(self, document: Document) -> Iterator[Definition]:
        for found in re.finditer(_FROM, document.code):
            if found[2]:
                is_named_as_its_image = found[2] == found[1].partition(":")[0]
                yield Definition(found[2], document.index_at(found.start(2)), _IMAGE * is_named_as_its_image)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        """`FROM nginx` means the image, once `FROM nginx AS nginx` has another name."""
        alike = (one for one in definitions.all if one.name.lower() == reference.name.lower())
        return next((one for one in alike if not (one.detail and reference.detail)), None)

    def _in_dockerfile(self, document: Document) -> Iterator[Reference]:
        for pattern, detail in ((_FROM, _IMAGE), (_COPIED_FROM, "")):
            for found in re.finditer(pattern, document.code):
                yield Reference(found[1], Occurrence(document, *found.span(1)), (document.path,), detail)


class BuildArguments(_OfDockerfiles):
    subject_kind, noun, setting = SubjectKind.BUILD_ARG, "build argument", ARGUMENT

    def definitions(self, document: Document) -> Iterator[Definition]:
        for instruction in re.finditer(_ARG, document.code):
            names = re.compile(r"""(\w+)(?:=(?:"[^"]*"|'[^']*'|\S*))?""")
            for found in names.finditer(document.code, *instruction.span(1)):
                yield Definition(found[1], document.index_at(found.start()))

    def _in_dockerfile(self, document: Document) -> Iterator[Reference]:
        """A variable that the file sets in some other way needs no argument."""
        code = re.sub(_ARG, lambda found: " " * len(found[0]), document.code)
        assigned = set(re.findall(r"(?<![\w${-])(\w++)=(?![\"']?\$\{?\1\b)", code))
        assigned.update(re.findall(r"(?:\bENV|\bfor|env=) ?(\w++)(?![= ][\"']?\$\{?\1\b)", code))
        for found in re.finditer(r"\$\{?(\w++)(?!:?-)|\$(\w++)", document.code):
            name = Occurrence(document, *found.span(found.lastindex or 0))
            if name.text not in assigned and not re.fullmatch(_PREDEFINED, name.text):
                doubt = None if name.follows(r"(?i)^FROM ") else self._from_elsewhere(name)
                yield Reference(name.text, name, (document.path,), doubt=doubt)

    def _from_elsewhere(self, name: Occurrence) -> str | None:
        is_at_run_time = name.follows(r"^(?:CMD|ENTRYPOINT|HEALTHCHECK)\b")
        return "it may be set when the container runs" if is_at_run_time else None


KINDS = (Stages, BuildArguments)
