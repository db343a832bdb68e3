"""A record as nested sections, without its code or comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from looseends.text.front_matter import front_matter_length
from looseends.text.markup import HTML_COMMENT, UNDERLINE, Heading, layout_of, prose_lines

_UNSPACED_HASHES = re.compile(r"^(#{2,6})(?=[^#\s])")
_NO_HEADING = re.compile(r"[-*+>|] |\W*\w[\w ]{0,20}:\*\*|(?:status|date):", re.IGNORECASE)


@dataclass
class Section:
    """A heading and what is under it. A file is a section of level 0."""

    heading: str
    level: int
    line: int
    lines: list[str] = field(default_factory=list)
    """Up to the first subsection."""
    children: list["Section"] = field(default_factory=list)

    @property
    def first_line(self) -> int:
        return self.line + 1 if self.level else 1

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def text(self) -> str:
        lines = list(self.lines)
        for below in list(self.walk())[1:]:
            lines += ["", f"{'#' * below.level} {below.heading}", *below.lines]
        return "\n".join(lines).strip()


def outline(path: str, text: str) -> tuple[list[str], Section]:
    """Return the lines of the front matter, and the rest."""
    lines = [_UNSPACED_HASHES.sub(r"\1 ", line.rstrip()) for line in text.split("\n")]
    suffix = path.lower().rpartition(".")[2]
    if suffix == "yaml":
        return lines, Section("", 0, 1)
    end = front_matter_length(lines)
    body = [""] * end + lines[end:]
    layout = layout_of(body, "md" if suffix == "txt" else suffix)
    prose = prose_lines(body, layout)
    prose = ["" if UNDERLINE.fullmatch(line) or line.startswith("[//]:") else line for line in prose]
    return lines[:end], _nest(prose, [one for one in layout.headings if _is_meant(one, prose)])


def _nest(lines: list[str], headings: list[Heading]) -> Section:
    starts = [*(heading.line for heading in headings), len(lines)]
    open_sections = [Section("", 0, 1, lines[: starts[0]])]
    for heading, end in zip(headings, starts[1:], strict=True):
        title = HTML_COMMENT.sub("", heading.title).strip()
        section = Section(title, heading.level, heading.line + 1, lines[heading.line + 1 : end])
        while open_sections[-1].level >= section.level:
            open_sections.pop()
        open_sections[-1].children.append(section)
        open_sections.append(section)
    return open_sections[0]


def _is_meant(heading: Heading, lines: list[str]) -> bool:
    """Whether a heading opens a section. A quoted one does not, nor do hyphens under a field or paragraph."""
    line = lines[heading.line]
    return bool(line and heading.title) and heading.end - heading.line <= 2 and not _NO_HEADING.match(line)
