"""Extracts a page's imports, links and mentioned paths."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from looseends.audit.model import ReferenceKind
from looseends.audit.page import Page

COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# Inline markup is parsed apart, and only where it could matter, as that takes half of the time.
_BLOCKS = MarkdownIt().enable("table").disable("inline")
_INLINE = MarkdownIt().disable("emphasis")
_MAY_POINT = re.compile(r"@|\](?!\((?:https?:|#))|href")
_IMPORT = re.compile(r"(?:^|(?<=\s))[*_]{0,2}@((?:\\ |[^\s*])+)")
_WIKI_LINK = re.compile(r"\[\[([^\[\]|#\n]+)[^\[\]\n]*\]\]")
_HTML_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"']+)""")
_WORD = re.compile(r"(?:[\w.*/\\-]|\$?\{[\w,.-]*\}|\$\w|<[\w-]+>)+")
_PATH_LIKE = re.compile(r"\.\w|[/\\]")
_QUOTED = re.compile(r"""[`"']([^`"'\n]+ [^`"'\n]+\.md)[`"']""")
_FENCE = re.compile(r"\s*```++ *+(\w*+)[^`]*$")
_SAMPLE = re.compile(r"^\s*@\S+\s*$|\[[^\[\]]*\]\([^()]*\)")


@dataclass(frozen=True)
class Reference:
    target: str
    line: int
    footing: ReferenceKind


def references_in(page: Page) -> list[Reference]:
    """Return the references in Markdown, without the sample imports and links in code blocks."""
    lines = page.body.split("\n")
    found: list[Reference] = []
    samples: set[int] = set()
    meant_as_samples = _fenced_as_meant(lines)
    definitions: dict[str, object] = {}
    for token in _BLOCKS.parse(page.body, definitions) if _MAY_POINT.search(page.body) else ():
        span = range(*token.map) if token.map else range(0)
        if token.type == "fence":
            samples.update(span)
        elif token.type == "inline" and _MAY_POINT.search(token.content):
            token.children = _INLINE.parseInline(token.content, definitions)[0].children
        start = span.start
        for part in token.children or [token]:
            start += part.type in ("softbreak", "hardbreak")  # a break inside a code span leaves no token
            for target, marked in _marked(part):
                line = next((at for at in range(start, span.stop) if target in unquote(lines[at])), start)
                footing = (
                    ReferenceKind.MENTION
                    if marked is ReferenceKind.LINK and line in meant_as_samples
                    else marked
                )
                found.append(Reference(target, page.skipped + line + 1, footing))
    shown = "\n".join(_SAMPLE.sub("", line) if at in samples else line for at, line in enumerate(lines))
    shown = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), shown)
    header = "\n".join(line for entry in page.fields.values() for line in entry.lines.values())
    return [*dict.fromkeys(found), *mentions_in(shown, page.skipped + 1), *mentions_in(header)]


def mentions_in(text: str, first_line: int = 1) -> list[Reference]:
    """Return every word that could be a path, at its first use."""
    found: dict[str, Reference] = {}
    for number, line in enumerate(text.split("\n"), first_line):
        for word in filter(_PATH_LIKE.search, (*_WORD.findall(line), *_QUOTED.findall(line))):
            word = word.strip("*") if word.startswith("**") or word.endswith(".md**") else word
            word = word.replace("\\_", "_").replace("\\", "/").rstrip(".")
            if word not in found:
                found[word] = Reference(word, number, ReferenceKind.MENTION)
    return list(found.values())


def _fenced_as_meant(lines: list[str]) -> set[int]:
    """Return the fenced lines. Unlike Markdown, allow nested fences of equal length, as authors do."""
    inside: set[int] = set()
    starts: list[int] = []
    for at, line in enumerate(lines):
        if fence := _FENCE.match(line):
            if fence[1] or not starts:
                starts.append(at)
            elif len(starts) == 1:
                inside.update(range(starts.pop(), at))
            else:
                starts.pop()
    return inside


def _marked(token: Token) -> Iterator[tuple[str, ReferenceKind]]:
    if token.type == "link_open":
        yield unquote(str(token.attrs["href"])), ReferenceKind.LINK
    elif token.type == "text":
        for target in _IMPORT.findall(token.content):
            yield target.replace("\\ ", " ").rstrip(".,;:!?)\"'"), ReferenceKind.IMPORT
        for name in _WIKI_LINK.findall(token.content):
            yield f"{name.strip().removesuffix('.md')}.md", ReferenceKind.MENTION
    elif token.type in ("html_block", "html_inline"):
        for href in _HTML_LINK.findall(COMMENT.sub("", token.content)):
            yield unquote(href), ReferenceKind.LINK
