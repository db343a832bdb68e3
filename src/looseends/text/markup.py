"""The structure of a page of prose: its headings, code samples and comments. Lines count from 0 here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNDERLINE = re.compile(r"([=~^*#+`\"'-])\1{2,}\s*")
_ASCIIDOC_HEADING = re.compile(r"(={1,6}) (.+)")
_SAMPLE_OPENER = re.compile(
    r"\s*\.\. (?:code-block|code|sourcecode|doctest|testcode|parsed-literal)::|(?!\s*\.\. ).*::\s*$"
)
_COMMENT_OPENER = re.compile(r"\s*\.\.(?:\s*$| (?![_\[|])(?!.*::))")


class Heading(NamedTuple):
    line: int
    level: int
    title: str


@dataclass(slots=True)
class Layout:
    headings: list[Heading] = field(default_factory=list)
    samples: list[range] = field(default_factory=list)
    comments: list[range] = field(default_factory=list)

    def to_rows(self) -> list[Any]:
        return [
            self.headings,
            *([(b.start, b.stop) for b in blocks] for blocks in (self.samples, self.comments)),
        ]

    @classmethod
    def from_rows(cls, rows: list[Any]) -> Self:
        headings, samples, comments = rows
        return cls(
            list(starmap(Heading, headings)), list(starmap(range, samples)), list(starmap(range, comments))
        )


def layout_of(lines: Sequence[str], suffix: str) -> Layout:
    if suffix in ("rst", "txt"):
        return _restructured(lines)
    if suffix in ("adoc", "asciidoc"):
        return _asciidoc(lines)
    return _markdown(lines)


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def indented_block(lines: Sequence[str], opener: int) -> range:
    """Return the lines after `opener` that are indented further than it."""
    depth = indentation(lines[opener])
    last = opener
    for index in range(opener + 1, len(lines)):
        if lines[index].strip():
            if indentation(lines[index]) <= depth:
                break
            last = index
    return range(opener + 1, last + 1)


@cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join", "normalize"])


def _markdown(lines: Sequence[str]) -> Layout:
    layout = Layout()
    # Front matter would read as a heading, underlined by its closing dashes.
    matter = next((i for i in range(1, len(lines)) if lines[i] == "---"), 0) if lines[0] == "---" else 0
    tokens = _markdown_parser().parse("\n" * matter + "\n".join(lines[matter:]))
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        if token.type == "heading_open":
            layout.headings.append(Heading(token.map[0], int(token.tag[1]), tokens[index + 1].content))
        elif token.type in ("fence", "code_block"):
            layout.samples.append(range(*token.map))
    return layout


def _restructured(lines: Sequence[str]) -> Layout:
    layout = Layout()
    adornments: dict[str, int] = {}
    index = 0
    while index < len(lines):
        line = lines[index]
        block = range(0)
        if index and _UNDERLINE.fullmatch(line) and lines[index - 1].strip():
            level = adornments.setdefault(line[0], len(adornments) + 1)
            layout.headings.append(Heading(index - 1, level, lines[index - 1].strip()))
        elif _SAMPLE_OPENER.match(line):
            layout.samples.append(block := indented_block(lines, index))
        elif _COMMENT_OPENER.match(line):
            layout.comments.append(block := range(index, indented_block(lines, index).stop))
        index = max(index + 1, block.stop)
    return layout


def _asciidoc(lines: Sequence[str]) -> Layout:
    layout = Layout(samples=list(_delimited(lines, ("----", "....", "```"))))
    for index, line in enumerate(lines):
        if heading := _ASCIIDOC_HEADING.fullmatch(line):
            layout.headings.append(Heading(index, len(heading[1]), heading[2]))
        elif line.startswith("//") and not any(index in sample for sample in layout.samples):
            layout.comments.append(range(index, index + 1))
    return layout


def _delimited(lines: Sequence[str], fences: tuple[str, ...]) -> Iterator[range]:
    marks = [index for index, line in enumerate(lines) if line.startswith(fences)]
    return (range(first, last + 1) for first, last in zip(marks[::2], marks[1::2], strict=False))
