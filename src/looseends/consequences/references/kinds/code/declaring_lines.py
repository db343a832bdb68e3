"""Whether lines of code, in any language and out of their context, may declare a name."""

import re

from looseends.text.identifiers import occurrences

_COMMENT = re.compile(r"\s*(?:# |//|/?\* )")
_ON_A_RECEIVER = re.compile(r"\b(?:def|fun|va[lr]) [^=(]*$")  # `def self.name`, `fun String.name`
_ASSIGNED = re.compile(r" ?(?:=(?!=)|:(?!:))")
_IMPORT = re.compile(r"\s*(?:pub(?:\(\w+\))? )?(?:use|import) ")


def may_declare(lines: str, name: str) -> bool:
    """A comment declares nothing, and nor does a member that is only read or called."""
    for start in occurrences(lines, name):
        before = lines[max(0, start - 200) : start].rpartition("\n")[2]
        is_member = before.endswith((".", "::", "->"))
        is_bound = _ASSIGNED.match(lines, start + len(name)) or _ON_A_RECEIVER.search(before)
        if not _COMMENT.match(before) and (not is_member or is_bound or _IMPORT.match(before)):
            return True
    return False
