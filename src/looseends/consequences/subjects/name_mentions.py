"""Whether an occurrence of a retired name, outside the project's running code, means the retired thing."""

import re
from collections.abc import Iterator
from itertools import groupby

from looseends.consequences.cues import cues
from looseends.consequences.declarations import manifests
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region, Syntax
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention
from looseends.consequences.rules import Rules
from looseends.consequences.subjects import common_names, resolution
from looseends.consequences.subjects.name_context import Use
from looseends.consequences.subjects.removed_declarations import (
    RemovedDeclaration,
    has_fewer_siblings,
    replacement_for,
)
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_JOINED_BEFORE = re.compile(
    r"(?:[\w)][-/#]|[/@\\]|--|\?|^\.\. _?|:ref:`[^`]*|https?://[^\s)>\]]*|\]\([^\s)]*)$"
)
_JOINED_AFTER = re.compile(r"[-/@]\w|\.[a-z]{1,4}\b(?![(.])|\*(?!\*)")
_DEFINER = re.compile(
    r"\b(?:def|class|function\*?|func|fn|struct|enum|trait|interface|type|const|let|mut|var|as|for|mod) +$"
)
_ASSIGNMENT = re.compile(r"\s*(?::[\w\[\], .]+)?:?=[^=>]")
_IMPORT = re.compile(r"""\bfrom ["']?([\w@./-]+)|require\(["']([\w@./-]+)|^\W*use (\w+)::""")


def is_noticeable(occurrence: Occurrence) -> bool:
    """An ordinary word is no mention at all, unless something around it looks like code."""
    if identifiers.is_distinctive(occurrence.text):
        return True
    text = occurrence.document.text
    before, after = (
        text[max(0, occurrence.start - 3) : occurrence.start],
        text[occurrence.end : occurrence.end + 1],
    )
    return (
        before.endswith(("`", ".", "::", ":: ", "de>", "am "))
        or after in ("(", "=", "`")
        or "import " in occurrence.before
    )


def judge_mentions(
    project: Project, occurrences: list[Occurrence], removed: RemovedDeclaration
) -> Iterator[Mention]:
    for _, group in groupby(occurrences, key=lambda occurrence: occurrence.document):
        uses = [Use(project, occurrence, removed) for occurrence in group]
        # One file gives a name one meaning: what explains it once explains it everywhere.
        meanings = ((use, _WHOLE_FILE.suppression(use, use.occurrence)) for use in uses)
        definer, meaning = next((pair for pair in meanings if pair[1]), (None, None))
        shows_how_to_write_one = (
            definer is not None and _DEFINER.search(definer.occurrence.before) is not None
        )
        for use in uses:
            occurrence = use.occurrence
            if meaning and not (occurrence.is_heading and shows_how_to_write_one):
                yield Mention(occurrence, meaning)
            elif resolution.is_bound(project, occurrence, removed.owners, removed.document):
                yield Mention(occurrence, broken=occurrence.document.role is not Role.TEST)
            else:
                yield Mention(occurrence, _ONE_PLACE.suppression(use, occurrence))


_WHOLE_FILE: Rules[Use] = Rules()
_ONE_PLACE: Rules[Use] = Rules()


@_WHOLE_FILE.withhold(Reason.NAMESAKE)
def declared_by_this_file(use: Use) -> bool:
    """A test or an example that declares or imports the name uses its own."""
    project, document, name = use.project, use.occurrence.document, use.occurrence.text
    if use.occurrence.region is not Region.CODE or document.is_setup:
        return False
    is_declared = name in project.outlines.parsed(document).by_name
    return is_declared or resolution.is_imported_from_outside(project, document, name)


@_WHOLE_FILE.withhold(Reason.NAMESAKE)
def imported_by_a_sample(use: Use) -> bool:
    """A sample says where its names come from. There, a relative import is of the reader's own code."""
    occurrence = use.occurrence
    is_import = re.search(r"import|require|^\W*use ", occurrence.line) and not occurrence.document.is_setup
    source = _IMPORT.search(occurrence.line) if is_import and occurrence.region is not Region.PROSE else None
    if source is None:
        return False
    module = next(filter(None, source.groups()))
    return not use.project.identity.is_own_module(module) or (
        occurrence.is_written and module.startswith(".")
    )


@_WHOLE_FILE.withhold(Reason.NAMESAKE)
def in_another_package(use: Use) -> bool:
    """What was split off lives on as `other.parsers.Name`, or under a package that the page imports."""
    root = use.qualifier[0] if use.qualifier else ""
    if (
        not root.islower()
        or root in ("crate", "super")
        or identifiers.folded(root) in use.project.identity.names
    ):
        return False
    same_module = len(use.qualifier) > 1 and use.qualifier[-1] == use.removed.document.stem
    return (
        same_module
        or re.search(rf"(?m)^\W{{0,20}}(?:import|from) {root}\b", use.occurrence.document.text) is not None
    )


@_WHOLE_FILE.withhold(Reason.NAMESAKE)
def defined_by_a_sample(use: Use) -> bool:
    """A sample that defines the name has its own, unless it sets an attribute in a subclass of the owner."""
    occurrence = use.occurrence
    if occurrence.code_span:
        return re.search(r"`(?:type|let|const|var) $", occurrence.before) is not None
    if occurrence.region is Region.PROSE or occurrence.document.is_setup:
        return False
    if use.kind in (SubjectKind.ENV, SubjectKind.CONFIG_KEY):
        return False  # assigning to one is how it is used
    if (
        not occurrence.before.strip(" >.")
        and _ASSIGNMENT.match(occurrence.after)
        and not resolution.callee_of(occurrence)
    ):
        return not (use.kind is SubjectKind.SYMBOL and use.is_anchored)
    if _DEFINER.search(occurrence.before):
        return (
            occurrence.region is not Region.COMMENT
            or re.match(r"\(| ?[={]|: \w+ \{", occurrence.after) is not None
        )
    return bool(
        re.fullmatch(r"\s*(?:async )?", occurrence.before) and re.match(r"\([\w, ]*\) \{$", occurrence.after)
    )


@_ONE_PLACE.withhold(Reason.LOOK_ALIKE)
def part_of_something_else(use: Use) -> bool:
    """A piece of a URL, a file name, an anchor or a hyphenated word is not the name."""
    return bool(
        _JOINED_BEFORE.search(use.occurrence.before[-200:]) or _JOINED_AFTER.match(use.occurrence.after)
    )


@_ONE_PLACE.withhold(Reason.LOOK_ALIKE)
def only_the_case_changed(use: Use) -> bool:
    """A comment on `authForm` or `Auth.Form` that still calls it AuthForm misleads nobody."""
    name, document = use.occurrence.text, use.occurrence.document
    twins = {name[0].swapcase() + name[1:], ".".join(part.title() for part in identifiers.parts(name))} - {
        name
    }
    return use.occurrence.region is Region.COMMENT and any(
        identifiers.contains(document.code, twin) for twin in twins
    )


@_ONE_PLACE.withhold(Reason.HISTORY)
def declaration_commented_out(use: Use) -> bool:
    """The removal itself left this line behind, on purpose."""
    declared = use.removed.document.lines[use.removed.declaration.first].split()
    return (
        use.is_at_home
        and len(declared) > 1
        and use.occurrence.line.split()[1 : len(declared) + 1] == declared
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def comment_on_working_code(use: Use) -> bool:
    """A type in JSDoc is checked as code is, and a tool's config explains the tool's own keys."""
    occurrence, document = use.occurrence, use.occurrence.document
    if occurrence.region is not Region.COMMENT:
        return False
    explains_a_key = ".config." in document.name and identifiers.contains(document.code, occurrence.text)
    return (
        explains_a_key or re.search(r"@(?:type|param|returns?) \{[^}]*$", occurrence.before[-80:]) is not None
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def loose_talk_in_a_test(use: Use) -> bool:
    """A test's comments retell old bugs in their own words. Only a name set as code, or renamed, counts."""
    occurrence = use.occurrence
    is_loose = (
        occurrence.document.role is Role.TEST
        and occurrence.region is Region.COMMENT
        and not occurrence.code_span
    )
    return is_loose and not use.is_certain and replacement_for(use.project, use.removed) is None


@_ONE_PLACE.withhold(Reason.LOOK_ALIKE)
def label_or_page_name(use: Use) -> bool:
    """A string in an example or a site's config is a label, and an entry in a table of contents is a page."""
    occurrence = use.occurrence
    is_label = (
        occurrence.document.role is Role.EXAMPLE
        and occurrence.region is Region.STRING
        and use.kind is SubjectKind.SYMBOL
    )
    is_page = (
        occurrence.line.strip() == occurrence.text
        and f"{occurrence.text}.{occurrence.document.suffix}" in use.project.tree.by_name
    )
    return is_page or (is_label and not use.is_qualified)


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def linked_to_another_site(use: Use) -> bool:
    """A name that links to somebody else's site is theirs."""
    occurrence = use.occurrence
    target = re.match(r"`?\]\(https?:(//[^\s)]+)", occurrence.after)
    if occurrence.after.startswith(("`_", "_ ")):
        target = re.search(
            rf"(?m)^\.\. _`?{re.escape(occurrence.text)}`?: https?:(//\S+)", occurrence.document.text
        )
    return target is not None and not any(
        name in identifiers.folded(target[1]) for name in use.project.identity.names
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def member_of_a_dependency(use: Use) -> bool:
    """`asyncio.gather` is asyncio's, and so is `asyncio`."""
    root = use.qualifier[0] if use.qualifier else use.occurrence.text
    return (
        (bool(use.qualifier) or root.islower())
        and use.project.identity.is_foreign(root)
        and not use.is_qualified
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def credited_to_another_package(use: Use) -> bool:
    """The sentence itself says that somebody else provides it."""
    occurrence = use.occurrence
    possessor = re.search(r"(?<!the )\b(\w+)['’]s? `+$", occurrence.before)
    ours = use.project.identity.names | {identifiers.folded(owner) for owner in use.removed.owners}
    is_theirs = possessor is not None and identifiers.folded(possessor[1]) not in ours
    return occurrence.region is Region.PROSE and (
        is_theirs or cues.found("provided_elsewhere", occurrence.after[:60])
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def everybodys_variable(use: Use) -> bool:
    """The system or a dependency goes on reading `HTTPS_PROXY` after the project stops."""
    is_variable = use.kind is SubjectKind.ENV or (
        use.kind is SubjectKind.CONFIG_KEY and use.occurrence.text.isupper()
    )
    return is_variable and common_names.is_shared_variable(use.occurrence.text, use.project)


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def working_code(use: Use) -> bool:
    """Tests and config that named a missing symbol would fail. Only a dead setting goes unnoticed."""
    if use.is_read_by_people:
        return False
    occurrence, document = use.occurrence, use.occurrence.document
    if not identifiers.is_distinctive(occurrence.text):
        return True
    if use.kind is SubjectKind.ENV or (use.kind is SubjectKind.CONFIG_KEY and occurrence.text.isupper()):
        return False
    is_key = use.kind is SubjectKind.CONFIG_KEY and re.match(r"[\"']?\s*[:=]", occurrence.after) is not None
    is_our_config = document.role is Role.CONFIG and not manifests.is_manifest(document.path)
    is_our_config = is_our_config and ".config." not in document.name  # that is how tools name theirs
    return not (is_our_config and (is_key or use.is_qualified))


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def running_example(use: Use) -> bool:
    """An example has classes and variables of its own. What cannot be traced to ours is one of those."""
    occurrence = use.occurrence
    is_running = occurrence.document.role is Role.EXAMPLE and occurrence.region is Region.CODE
    if use.kind is SubjectKind.PARAMETER:  # as a value, it is a variable
        is_code = is_running or occurrence.region is Region.SAMPLE
        return is_code and re.match(r"[\"']?\s*[=:?]", occurrence.after) is None
    return is_running and use.kind is SubjectKind.SYMBOL and not use.is_qualified


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def argument_of_another_function(use: Use) -> bool:
    """Many functions take a `max_size`, so ours must be named nearby."""
    occurrence = use.occurrence
    if use.kind is SubjectKind.PARAMETER:
        return occurrence.before.endswith(".") or not use.is_anchored
    is_keyword = occurrence.after.startswith("=") and occurrence.text.islower() and use.is_read_by_people
    return is_keyword and bool(use.removed.owners) and not use.is_anchored


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def passed_by_position(use: Use) -> bool:
    """Outside Python, callers never write a parameter's name, so renaming one leaves a manual right."""
    if use.kind is not SubjectKind.PARAMETER or use.removed.document.syntax is Syntax.PYTHON:
        return False
    is_option = re.match(r"\??:", use.occurrence.after) is not None
    is_documented = use.is_at_home and (
        use.occurrence.code_span is not None or "param" in use.occurrence.before
    )
    return not (
        is_option or is_documented or (use.is_anchored and has_fewer_siblings(use.project, use.removed))
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def ordinary_word(use: Use) -> bool:
    """`flush` could be anybody's. It must be code: a call, beside its owner, or long and on a front page."""
    occurrence, owners = use.occurrence, use.removed.owners
    if identifiers.is_distinctive(occurrence.text) or use.is_certain:
        return False
    if use.kind is SubjectKind.PARAMETER and occurrence.after.startswith("="):
        return resolution.callee_of(occurrence) not in owners
    if use.kind is SubjectKind.PARAMETER and occurrence.before.endswith("param "):
        return not use.is_at_home
    if occurrence.code_span is None or occurrence.before.endswith((".", "::")):
        return True
    if occurrence.text.istitle():
        return not use.is_at_home
    is_call = not owners and occurrence.code_span.startswith(f"{occurrence.text}(")
    is_beside_owner = any(
        identifiers.is_distinctive(owner) and identifiers.contains(occurrence.passage, owner)
        for owner in owners
    )
    is_front_page = occurrence.document.role is Role.AGENT or occurrence.document.path.lower().startswith(
        "readme"
    )
    is_presented = (
        is_front_page and not owners and occurrence.code_span == occurrence.text and len(occurrence.text) > 6
    )
    return not (use.kind is SubjectKind.ENV or is_call or is_beside_owner or is_presented)


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def readers_variable(use: Use) -> bool:
    """In a sample, a short lower-case name that is neither called nor imported is the reader's own."""
    occurrence = use.occurrence
    is_code = occurrence.region in (Region.SAMPLE, Region.CODE, Region.STRING) and not occurrence.code_span
    if not is_code or use.is_certain or use.kind is SubjectKind.PARAMETER:
        return False
    is_used = occurrence.before.endswith((".", "::", "@")) or re.match(r"[\"']?\s*[(:=<.]", occurrence.after)
    return (
        not is_used
        and "import" not in occurrence.line
        and occurrence.text[0].islower()
        and len(identifiers.parts(occurrence.text)) < 3
    )


@_ONE_PLACE.withhold(Reason.NAMESAKE)
def reads_as_prose(use: Use) -> bool:
    """In a sentence, `PagerDuty` is a product and `read-only` a phrase, unless they are set as code."""
    occurrence, name = use.occurrence, use.occurrence.text
    if (
        occurrence.region not in (Region.PROSE, Region.COMMENT)
        or occurrence.code_span
        or use.is_certain
        or use.is_at_home
    ):
        return False
    count = len(identifiers.parts(name))
    is_wordy = "-" in name or count == 1 or (count == 2 and name.isalnum() and name[0].isupper())
    return is_wordy and re.search(r"\w", occurrence.before + occurrence.after) is not None
