"""Reading the menus of documentation sites: which page each entry asks for."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.tree import Tree, folders_of
from looseends.consequences.references.key_paths import Entries

_SCRIPTS = ("js", "cjs", "mjs", "ts", "mts", "json")
_TOCTREE = (
    r"(?m)^([ \t]*)\.\. toctree::.*((?:\n(?:\1[ \t].*|[ \t]*$))*)"
    r"|^[`:]{3,}\{toctree\}.*((?:\n(?![`:]{3}).*)*)"
)
_TOCTREE_ENTRY = r"(?m)^[ \t]*+(?:[^\n<]*+<([^\s<>]+)>|([^\s:<]\S*))[ \t]*$"
_DOC_ROLE = r"(?::doc:|\{doc\})`(?:[^`<]*<)?([^`<>\s]+)>?`"
_PAGE_KEY = r"\b(?:id|docId|link|slug|root)[\"']?:\s*$"


class MenuEntry(NamedTuple):
    written: Occurrence
    roots: Sequence[str]
    """The folders from which its path may start."""
    is_route: bool = False
    """It is the page's address, which `guide.md` and `guide/index.md` share."""


def entries_in(document: Document, tree: Tree) -> Iterator[MenuEntry]:
    folder, name = document.folder, document.name
    if document.is_prose:
        yield from _of_sphinx(document, tree)
    elif name.startswith("mkdocs") or name in (".pages", ".nav.yml"):
        yield from _of_mkdocs(document)
    elif name in ("_toc.yml", "toc.yml", "_quarto.yml"):
        for entry in Entries(document).values("root", "**.file|href|chapters|contents"):
            yield MenuEntry(entry.value_in(document), [folder])
    elif name in ("docs.json", "mint.json", "meta.json"):
        for entry in Entries(document).values("**.pages"):
            yield MenuEntry(entry.value_in(document), [folder], is_route=True)
    elif name.startswith("_meta.") and document.suffix in _SCRIPTS:
        for key in re.finditer(r"(?m)^(?:  |\t)[\"']?([\w-]+)[\"']?:", document.code):
            yield MenuEntry(Occurrence(document, *key.span(1)), [folder], is_route=True)
    elif document.suffix in _SCRIPTS:
        yield from _of_script(document)


def _of_sphinx(document: Document, tree: Tree) -> Iterator[MenuEntry]:
    text = document.text
    if not any(mark in text for mark in ("toctree", "doc:`", "doc}`")):
        return
    roles = (Occurrence(document, *found.span(1)) for found in re.finditer(_DOC_ROLE, text))
    names = [name for name in roles if name.region is Region.PROSE]
    for block in re.finditer(_TOCTREE, text):
        if not block[1] or document.region_at(block.end(1)) is not Region.SAMPLE:
            lines = re.compile(_TOCTREE_ENTRY).finditer(text, *block.span(block.lastindex or 0))
            names += [Occurrence(document, *line.span(line.lastindex or 0)) for line in lines]
    folders = (*folders_of(document.path), "")
    source = [folder for folder in folders if posixpath.join(folder, "conf.py") in tree.files][:1] or folders
    for name in names:
        yield MenuEntry(name, source if name.text.startswith("/") else [document.folder])


def _of_mkdocs(document: Document) -> Iterator[MenuEntry]:
    file = Entries(document)
    is_main = document.name.startswith("mkdocs")
    root = posixpath.join(document.folder, (file.text_at("docs_dir") or "docs") if is_main else "")
    for entry in file.all:
        if entry.keys[0] in ("nav", "pages") and entry.value:
            yield MenuEntry(entry.value_in(document), [root])


def _of_script(document: Document) -> Iterator[MenuEntry]:
    site, is_in_press, _ = re.split(r"(\.v[iu]t?epress/)|$", document.path, maxsplit=1)
    if is_in_press:
        source = re.search(r"srcDir: *[\"']([^\"'\n]+)", document.text)
        root = posixpath.join(site, source[1] if source else "")
        bases = re.findall(r"base: *[\"']/([^\"'\n]+)", document.text)
        roots = [root, *(posixpath.join(root, base) for base in bases)]
    elif document.name.startswith("astro.config."):
        roots = [posixpath.join(document.folder, "src/content/docs")]
    elif document.name.startswith(("sidebars", "docusaurus.config.")):
        roots = [posixpath.join(document.folder, docs) for docs in ("docs", "../docs")]
    else:
        return
    for start, end, region in document.spans:
        before, after = document.code[max(0, start - 200) : start], document.code[end : end + 200]
        is_item = before.rstrip().endswith(("[", ",")) and after.lstrip().startswith((",", "]"))
        is_item = is_item and not document.name.startswith("docusaurus")
        if region is Region.STRING and (is_item or re.search(_PAGE_KEY, before)):
            is_route = bool(is_in_press) or document.name.startswith("astro")
            yield MenuEntry(Occurrence(document, start + 1, end - 1), roots, is_route)
