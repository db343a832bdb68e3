"""The structure of a page of prose: its headings, code samples and comments. Lines count from 0 here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from looseends.text.front_matter import front_matter_length

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

UNDERLINE = re.compile(r"([=~^*#+`\"'_-])\1{2,}\s*")
_ASCIIDOC_HEADING = re.compile(r"(={1,6}|#{1,6}) +(.+)")
_SAMPLE_OPENER = re.compile(
    r"\s*\.\. (?:code-block|code|sourcecode|doctest|testcode|parsed-literal)::|(?!\s*\.\. ).*::\s*$"
)
_COMMENT_OPENER = re.compile(r"\s*\.\.(?:\s*$| (?![_\[|])(?!.*::))")
HTML_COMMENT = re.compile(r"<!--(?s:.*?)(?:-->|\Z)|\{/\*.{0,500}?\*/\}")


class Heading(NamedTuple):
    line: int
    level: int
    title: str
    end: int
    """The line after it, and after its underline."""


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


def prose_lines(lines: Sequence[str], layout: Layout) -> list[str]:
    """Return the lines with their code and comments blanked. Indented text stays, as it is often a list."""
    prose = list(lines)
    for block in (*layout.samples, *layout.comments):
        if block and not _is_only_indented(lines, block):
            is_a_directive = block.start > 0 and lines[block.start - 1].lstrip().startswith(".. ")
            for index in range(block.start - is_a_directive, block.stop):
                prose[index] = ""

    def blanked(comment: re.Match[str]) -> str:
        is_quoted = comment.string[comment.start() - 1 : comment.start()] == "`"
        return comment[0] if is_quoted else "\n" * comment[0].count("\n")

    return [line.rstrip() for line in HTML_COMMENT.sub(blanked, "\n".join(prose)).split("\n")]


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
    matter = front_matter_length(lines)
    tokens = _markdown_parser().parse("\n" * matter + "\n".join(lines[matter:]))
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        if token.type == "heading_open":
            layout.headings.append(
                Heading(token.map[0], int(token.tag[1]), tokens[index + 1].content, token.map[1])
            )
        elif token.type in ("fence", "code_block"):
            layout.samples.append(range(*token.map))
    return layout


def _is_only_indented(lines: Sequence[str], block: range) -> bool:
    first, opener = lines[block.start], lines[block.start - 1] if block.start else ""
    is_marked = _SAMPLE_OPENER.match(opener) or first.lstrip().startswith(("```", "~~~", ".."))
    return first.startswith(("    ", "\t")) and not is_marked


def _restructured(lines: Sequence[str]) -> Layout:
    layout = Layout()
    adornments: dict[str, int] = {}
    index = 0
    while index < len(lines):
        line = lines[index]
        block = range(0)
        if index and UNDERLINE.fullmatch(line) and lines[index - 1].strip():
            has_overline = index > 1 and lines[index - 2] == line
            level = adornments.setdefault(line[0] * (1 + has_overline), len(adornments) + 1)
            layout.headings.append(Heading(index - 1, level, lines[index - 1].strip(), index + 1))
        elif _SAMPLE_OPENER.match(line):
            layout.samples.append(block := indented_block(lines, index))
        elif _COMMENT_OPENER.match(line):
            layout.comments.append(block := range(index, indented_block(lines, index).stop))
        index = max(index + 1, block.stop)
    return layout


def _asciidoc(lines: Sequence[str]) -> Layout:
    layout = Layout(samples=list(_delimited(lines, ("----", "....", "```", "////"))))
    in_samples = {index for sample in layout.samples for index in sample}
    for index, line in enumerate(lines):
        if index in in_samples:
            continue
        if heading := _ASCIIDOC_HEADING.fullmatch(line):
            layout.headings.append(Heading(index, len(heading[1]), heading[2], index + 1))
        elif line.startswith("//"):
            layout.comments.append(range(index, index + 1))
    return layout


def _delimited(lines: Sequence[str], fences: tuple[str, ...]) -> Iterator[range]:
    marks = [index for index, line in enumerate(lines) if line.startswith(fences)]
    return (range(first, last + 1) for first, last in zip(marks[::2], marks[1::2], strict=False))
