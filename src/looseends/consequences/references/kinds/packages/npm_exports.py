"""The subpaths that a package exports, and the imports of them."""

import json
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.references.kind import Definition, Definitions, Reference, UnreadableError
from looseends.consequences.references.kinds.packages.package_kind import PackageKind
from looseends.model.scan import SubjectKind

_SPECIFIER = re.compile(r"""["'`](?:npm:)?(((?:@[\w.-]++/)?[\w.-]++)/[\w./-]++)["'`]""")
_IMPORTS = r"""(?:\b(?:from|import|require|resolve|mock|extends|types)\W{0,4})["'`]$"""


class Exports(PackageKind):
    """A definition's name is the whole specifier, such as `acme/plugins/*`."""

    subject_kind, noun = SubjectKind.EXPORT, "export"
    manifest_names = r"package\.json"

    def definitions(self, document: Document) -> Iterator[Definition]:
        try:
            data = json.loads(document.text)
            package, exports = data["name"], data["exports"]  # without `exports`, any file can be imported
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise UnreadableError from error
        for subpath, target in exports.items() if isinstance(exports, dict) else ():
            if subpath.startswith("./") and target is not None:
                line = document.index_at(max(0, document.text.find(f'"{subpath}"')))
                yield Definition(f"{package}{subpath[1:]}{'*' * subpath.endswith('/')}", line)

    def references(self, document: Document) -> Iterator[Reference]:
        for found in _SPECIFIER.finditer(document.text) if self.packages else ():
            if scope := self.package_named(found[2]):
                occurrence = Occurrence(document, *found.span(1))
                is_named = occurrence.code_span and not self.project.tree.exists(found[1])
                if is_named or occurrence.follows(_IMPORTS):
                    yield Reference(found[1], occurrence, scope)

    def resolve(self, reference: Reference, definitions: Definitions) -> Definition | None:
        return next((one for one in definitions.all if fnmatchcase(reference.name, one.name)), None)

    def may_define(self, document: Document, reference: Reference | None = None) -> bool:
        return reference is None or '"exports"' in document.text

    def may_be_defined_on(self, lines: str, reference: Reference) -> bool:
        """A pattern or a folder need not spell the reference's name."""
        return True

    def search_terms(self, lost: Definition) -> Sequence[str]:
        return [lost.name.partition("*")[0]]


KINDS = (Exports,)
