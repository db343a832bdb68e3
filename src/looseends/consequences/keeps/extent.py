"""Which lines a keep comment covers."""

import re

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.roles import Role
from looseends.text import markup

_LONGEST_BLOCK = 200
_DISABLED_SETTING = re.compile(r"\s*[#;]+ ?(?:export )?[\w.-]+(?: ?=|: \S*$)")


def wording_of(occurrence: Occurrence) -> range:
    """Return the passage around a keep's words, without the settings that are commented out beside them."""
    document, index = occurrence.document, occurrence.index
    passage = document.passage_at(index)
    settings = [at for at in passage if at != index and _is_disabled_setting(document, at)]
    first = max((at + 1 for at in settings if at < index), default=passage.start)
    return range(first, min((at for at in settings if at > index), default=passage.stop))


def entry_beside(occurrence: Occurrence) -> range | None:
    """Return the one setting that a comment in a config file stands by, or None in any other file."""
    document, index = occurrence.document, occurrence.index
    if document.role is not Role.CONFIG:
        return None
    first = wording_of(occurrence).stop if document.is_comment_line(index) else index
    if first >= len(document.lines) or not document.lines[first].strip():
        return range(index, first)
    return range(index, max(first + 1, markup.indented_block(document.lines, first).stop))


def _is_disabled_setting(document: Document, index: int) -> bool:
    return document.role is Role.CONFIG and _DISABLED_SETTING.match(document.lines[index]) is not None


def commented_by(occurrence: Occurrence) -> range:
    """Return the comment's own line, the file that it heads, the block that it opens, or the next block."""
    document, index = occurrence.document, occurrence.index
    span = document.span_at(occurrence.start)
    if span is None or not document.is_comment_line(index):
        return range(index, index + 1)
    if document.is_prose:
        return block_after(document, index)
    lines, first = document.lines, document.index_at(span.start)
    is_docstring = document.text.startswith(('"""', "'''"), span.start)
    if not document.code[: span.start].strip():
        code = (line for i, line in enumerate(lines) if i > index and not document.is_comment_line(i))
        if is_docstring or not next(code, "").strip() or document.role is Role.TEST:
            return range(len(lines))
    if not document.is_setup and (is_docstring or (first and lines[first - 1].rstrip().endswith((":", "{")))):
        depth = markup.indentation(lines[first])
        outer = (i for i in range(first - 1, -1, -1) if markup.indentation(lines[i]) < depth)
        if (opener := next((i for i in outer if re.match(r"\s*\w", lines[i])), None)) is not None:
            return range(opener, markup.indented_block(lines, opener).stop)
    return block_after(document, index)


def block_after(document: Document, index: int) -> range:
    """Return the block after a comment: up to a blank line, and on through what is indented or fenced."""
    lines = document.lines
    limit = min(len(lines), index + _LONGEST_BLOCK)
    content = (i for i in range(index + 1, limit) if lines[i].strip() and not document.is_comment_line(i))
    if (first := next(content, None)) is None:
        return range(index, limit)
    if document.occurrence_on(first).is_heading:
        return range(index, document.section_at(first).stop)
    depth, last = markup.indentation(lines[first]), first
    for following in (i for i in range(first + 1, limit) if lines[i].strip()):
        continues = following == last + 1 and markup.indentation(lines[following]) == depth
        sample = document.span_at(document.starts[last]) if document.is_prose else None
        in_sample = sample is not None and document.starts[following] < sample.end
        if not (continues or in_sample or markup.indentation(lines[following]) > depth):
            break
        last = following
    return range(index, last + 1)
