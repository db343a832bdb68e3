"""Names that are imported from one of the project's modules, in code and in samples."""

import posixpath
import re
from collections.abc import Iterator

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.references.kind import Reference
from looseends.consequences.references.kinds.code.qualified_names import QualifiedNames

_PYTHON = re.compile(r"(?m)^[ \t>]*from ([\w.]+) import (\([^()]{1,5000}\)|[\w, ]+)")
_SCRIPT = re.compile(r"""(?:import|export) (?:type |\w+, )?(\{[^{}]{1,5000}\}) from ["'](\.[^"'\n]*)""")
_NAME = re.compile(r"(?:^|[,({])\s*(?:type )?(\w+)")
_SCRIPT_ENDINGS = [
    f"{index}.{suffix}" for index in ("", "/index") for suffix in "ts tsx js jsx mjs mts".split()
]


class Imports(QualifiedNames):
    """They break when a name moves to another module, though nothing is removed."""

    marks = ("import ", "} from ")

    def references(self, document: Document) -> Iterator[Reference]:
        for found in _PYTHON.finditer(document.text) if document.suffix == "py" or document.is_prose else ():
            module = self._absolute(found[1], document)
            for name in self._names(document, *found.span(2)):
                if f"{module}.{name.text}" not in self._modules:
                    yield from self._from(self._modules.get(module, ()), name)
        for found in () if document.is_prose else _SCRIPT.finditer(document.text):
            stem = re.sub(r"\.[cm]?js$", "", posixpath.normpath(posixpath.join(document.folder, found[2])))
            for name in self._names(document, *found.span(1)):
                yield from self._from(tuple(stem + ending for ending in _SCRIPT_ENDINGS), name)

    def _names(self, document: Document, start: int, end: int) -> Iterator[Occurrence]:
        for found in _NAME.finditer(document.text[start:end]):
            name = Occurrence(document, start + found.start(1), start + found.end(1))
            if name.text in self.project.history.losses:
                is_running = name.region is Region.CODE and self._is_recent(name.text)
                yield from [name] if is_running or name.region is Region.SAMPLE else ()

    def _from(self, files: tuple[str, ...], name: Occurrence) -> Iterator[Reference]:
        """A module that has gone whole is a finding about its path."""
        present = [self.project.tree.documents[path] for path in files if path in self.project.tree.documents]
        # A module that still has the word may define it in a way that no parser sees.
        if present and not any(module.find(name.text) for module in present):
            yield Reference(name.text, name, tuple(module.path for module in present))

    def _absolute(self, module: str, importer: Document) -> str:
        dots = len(module) - len(module.lstrip("."))
        if not dots or importer.is_prose:
            return module
        own = self.project.identity.python_module(importer.path).split(".")
        package = own if importer.name == "__init__.py" else own[:-1]
        return ".".join([*package[: len(package) - dots + 1], module[dots:]]).rstrip(".")


KINDS = (Imports,)
