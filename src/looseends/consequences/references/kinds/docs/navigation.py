"""Entries in a documentation site's menu, for pages that moved or went."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from looseends.consequences.files.document import Document
from looseends.consequences.references.departed_files import FileKind
from looseends.consequences.references.kind import Reference
from looseends.consequences.references.kinds.docs.site_menus import MenuEntry, entries_in

_PAGES = (".md", ".mdx", ".mdoc", ".rst", ".ipynb", ".qmd", ".txt")


class Navigation(FileKind):
    is_link = True

    def defines(self, path: str) -> bool:
        return path.endswith(_PAGES)

    def references(self, document: Document) -> Iterator[Reference]:
        for entry in entries_in(document, self.project.tree):
            wanted = list(_wanted(entry))
            page = next(filter(None, map(self._departed.get, wanted)), None)
            if page and not any(one in self._present for one in wanted) and not self._is_claimed(entry):
                yield Reference(page, entry.written, doubt=self._doubt(page, entry))

    def _doubt(self, page: str, entry: MenuEntry) -> str | None:
        if self.project.ignores.suppression(page):
            return "the page may now be generated"
        namesakes = self.project.tree.by_name.get(posixpath.basename(page), ())
        is_in_english = any(f"/en/{entry.written.text.strip('/')}" in path for path in namesakes)
        return "the site may serve a language's folder as its root" if is_in_english else None

    @cached_property
    def _departed(self) -> dict[str, str]:
        return self._by_name(reversed(self.project.history.departures))

    @cached_property
    def _present(self) -> dict[str, str]:
        return self._by_name(self.project.tree.files)

    def _by_name(self, paths: Iterable[str]) -> dict[str, str]:
        """A menu may leave off a page's extension, and the numbers that only put it in order."""
        names: dict[str, str] = {}
        for path in filter(self.defines, paths):
            stem = posixpath.splitext(path)[0]
            untranslated = re.sub(r"\.[a-z]{2}(?=\.md$)", "", path)
            names |= dict.fromkeys((path, untranslated, stem, re.sub(r"(?<=/)\d+[-_.]", "", stem)), path)
        return names

    def _is_claimed(self, entry: MenuEntry) -> bool:
        """Whether a page answers to the name by its front matter, or is now in a language's folder."""
        text, tree = entry.written.text.strip("/"), self.project.tree
        name = posixpath.basename(text)
        if "i18n" in entry.written.document.text and any(p.endswith(f"/{text}") for p in tree.files):
            return True
        claim = rf"(?m)^(?:id: *[\"']?{re.escape(name)}|slug: *[\"']?/?{re.escape(text)})[\"']? *$"
        pages = (page for page in tree.holding(name) if page.is_prose and not page.historical)
        return any(page.text.startswith("---") and re.search(claim, page.text[:1000]) for page in pages)


KINDS = (Navigation,)


def _wanted(entry: MenuEntry) -> Iterator[str]:
    written = entry.written.text.partition("#")[0].removesuffix(".html").strip("/")
    for root in entry.roots if written else ():
        path = posixpath.normpath(posixpath.join(root, written))
        yield path
        if entry.is_route:
            yield from (f"{path}/index", f"{path}/README")
