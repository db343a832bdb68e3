"""Whether an occurrence of a retired name, outside the project's running code, means the retired thing."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from looseends.consequences.cues import cues
from looseends.consequences.declarations import manifests
from looseends.consequences.declarations.outline import language_of
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention
from looseends.consequences.rules import Rules, distinct
from looseends.consequences.subjects import common_names, resolution
from looseends.consequences.subjects.name_context import TRAITS, NameUse
from looseends.consequences.subjects.removed_declarations import (
    RemovedDeclaration,
    has_fewer_siblings,
)
from looseends.model.reasons import Reason
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_JOINED_BEFORE = re.compile(
    r"(?:[\w)][-/#]|[/@]|(?<!\w)\\|--|\?|^\s*\.\. [_|]?|:ref:`[^`]*|https?://[^\s)>\]]*|\]\([^\s)]*)$"
)
_JOINED_AFTER = re.compile(r"[-/@]\w|\.(?:[a-z]{1,4}|swift)\b(?![(.])|\*(?!\*)")
_DEFINER = re.compile(
    r"\b(?:def|class|function\*?|func|fn|struct|enum|trait|interface|type|const|let|mut|var|for|mod"
    r"|auto|val) +$"
    r"|\b(?:import|with|except|use) .* as +$"
)
_ASSIGNMENT = re.compile(r"\s*(?::[\w\[\], .]+)?:?=[^=>]")
_IMPORT = re.compile(r"""\bfrom ["']?([\w@./-]+)|require\(["']([\w@./-]+)|^\W*use (\w+)::""")


def is_noticeable(occurrence: Occurrence) -> bool:
    """Whether the name is distinctive, or something around it looks like code."""
    if identifiers.is_distinctive(occurrence.text):
        return True
    text, start, end = occurrence.document.text, occurrence.start, occurrence.end
    before, after = text[max(0, start - 3) : start], text[end : end + 1]
    is_marked = before.endswith(("`", ".", "::", ":: ", "de>", "am ")) or after in ("(", "=", "`")
    return is_marked or "import " in occurrence.before


def judge_mentions(
    project: Project, occurrences: list[Occurrence], removed: RemovedDeclaration
) -> Iterator[Mention]:
    for _, group in groupby(occurrences, key=lambda occurrence: occurrence.document):
        uses = [NameUse(project, occurrence, removed) for occurrence in group]
        # A name has one meaning in a file, so a whole-file rule that holds once holds for every use.
        meanings = {use: found for use in uses if (found := tuple(_WHOLE_FILE.against(use, use.occurrence)))}
        shows_how_to_write_one = any(_DEFINER.search(use.occurrence.before) for use in meanings)
        meaning = distinct(chain.from_iterable(meanings.values()))
        for use in uses:
            occurrence, traits = use.occurrence, TRAITS.of(use)
            of_the_file = () if occurrence.is_heading and shows_how_to_write_one else meaning
            if not of_the_file and resolution.is_bound(project, occurrence, removed.owners, removed.document):
                yield Mention(occurrence, traits=traits, broken=occurrence.role is not Role.TEST)
            else:
                yield Mention(occurrence, (*of_the_file, *_ONE_PLACE.against(use, occurrence)), traits)


_WHOLE_FILE: Rules[NameUse] = Rules()
_ONE_PLACE: Rules[NameUse] = Rules()


@_WHOLE_FILE.doubt(Reason.NAMESAKE, "the file declares its own, perhaps to override the one that went")
def overridden_by_this_file(use: NameUse) -> bool:
    """A test's fake or an example's subclass often outlives the member that it implemented."""
    document = use.occurrence.document
    if not use.is_untested or use.kind is not SubjectKind.SYMBOL:
        return False
    outline = use.project.outlines.parsed(document)
    parents = (outline.heirs.get(one.scope, ()) for one in outline.by_name.get(use.occurrence.text, ()))
    return any(not use.removed.owners.isdisjoint(named) for named in parents)


@_WHOLE_FILE.doubt(Reason.NAMESAKE, "the file declares or imports its own")
def declared_by_this_file(use: NameUse) -> bool:
    """A test or an example that declares or imports the name uses its own."""
    project, document, name = use.project, use.occurrence.document, use.occurrence.text
    if use.occurrence.region is not Region.CODE or document.is_setup:
        return False
    is_declared = name in project.outlines.parsed(document).by_name
    is_own = is_declared and not overridden_by_this_file(use)
    return is_own or resolution.is_imported_from_outside(project, document, name)


@_WHOLE_FILE.doubt(Reason.NAMESAKE, "a sample imports the name from elsewhere")
def imported_by_a_sample(use: NameUse) -> bool:
    """A sample that imports the name from another package, or by a relative path, does not mean ours."""
    occurrence = use.occurrence
    is_import = re.search(r"import|require|^\W*use ", occurrence.line) and not occurrence.document.is_setup
    source = _IMPORT.search(occurrence.line) if is_import and occurrence.region is not Region.PROSE else None
    if source is None:
        return False
    module = next(filter(None, source.groups()))
    is_readers_module = occurrence.is_written and module.startswith(".")
    return is_readers_module or not use.project.identity.is_own_module(module)


@_WHOLE_FILE.doubt(Reason.NAMESAKE, "the page takes the name from another package")
def in_another_package(use: NameUse) -> bool:
    """What was split off lives on as `other.parsers.Name`, or under a package that the page imports."""
    root = use.qualifier[0] if use.qualifier else ""
    if not root.islower() or root in ("crate", "super") or use.project.identity.is_named_among([root]):
        return False
    if len(use.qualifier) > 1 and use.qualifier[-1] == use.removed.document.stem:
        return True
    return bool(re.search(rf"(?m)^\W{{0,20}}(?:import|from) {root}\b", use.occurrence.document.text))


@_WHOLE_FILE.doubt(Reason.NAMESAKE, "a sample defines its own")
def defined_by_a_sample(use: NameUse) -> bool:
    """A sample that defines the name has its own, unless it sets an attribute in a subclass of the owner."""
    occurrence = use.occurrence
    if occurrence.code_span:
        return occurrence.follows(r"`(?:type|let|const|var) $")
    if occurrence.region is Region.PROSE or occurrence.document.is_setup or overridden_by_this_file(use):
        return False
    if use.kind in (SubjectKind.ENV, SubjectKind.CONFIG_KEY):
        return False  # assigning to one is how it is used
    is_assigned = not occurrence.before.strip(" >.") and _ASSIGNMENT.match(occurrence.after)
    if is_assigned and not resolution.callee_of(occurrence):
        return not (use.kind is SubjectKind.SYMBOL and use.is_anchored)
    if _DEFINER.search(occurrence.before):
        return occurrence.region is not Region.COMMENT or occurrence.precedes(r"\(| ?[={]|: \w+ \{")
    return occurrence.follows(r"^\s*(?:async )?$") and occurrence.precedes(r"\([\w, ]*\) \{$")


@_ONE_PLACE.doubt(Reason.LOOK_ALIKE, "it is part of a URL, a file name or a longer word")
def part_of_something_else(use: NameUse) -> bool:
    """A piece of a URL, a file name, an anchor or a hyphenated word is not the name."""
    before, after = use.occurrence.before, use.occurrence.after
    return bool(_JOINED_BEFORE.search(before[-200:]) or _JOINED_AFTER.match(after))


@_ONE_PLACE.doubt(Reason.LOOK_ALIKE, "the file has the same name in another case")
def only_the_case_changed(use: NameUse) -> bool:
    """A comment on `authForm` or `Auth.Form` that still calls it AuthForm misleads nobody."""
    name, document = use.occurrence.text, use.occurrence.document
    variants = {name[0].swapcase() + name[1:], ".".join(map(str.title, identifiers.parts(name)))} - {name}
    is_comment = use.occurrence.region is Region.COMMENT
    return is_comment and any(identifiers.contains(document.code, variant) for variant in variants)


@_ONE_PLACE.doubt(Reason.HISTORY, "it is the old declaration, commented out")
def declaration_commented_out(use: NameUse) -> bool:
    """A declaration that was commented out was left there on purpose."""
    declared = use.removed.document.lines[use.removed.declaration.first].split()
    size = len(declared)
    return use.in_old_file and size > 1 and use.occurrence.line.split()[1 : size + 1] == declared


@_ONE_PLACE.doubt(Reason.LOOK_ALIKE, "it may be only a label")
def label_or_page_name(use: NameUse) -> bool:
    """A string in an example or a site's config is a label, and an entry in a table of contents is a page."""
    occurrence = use.occurrence
    page = f"{occurrence.text}.{occurrence.document.suffix}"
    is_page = occurrence.line.strip() == occurrence.text and page in use.project.tree.by_name
    is_label = occurrence.role is Role.EXAMPLE and occurrence.region is Region.STRING
    return is_page or (is_label and use.kind is SubjectKind.SYMBOL and not use.is_qualified)


@_ONE_PLACE.doubt(Reason.NAMESAKE, "it links to another site")
def linked_to_another_site(use: NameUse) -> bool:
    """A name that links to somebody else's site is theirs."""
    occurrence = use.occurrence
    target = re.match(r"(?:`?\]\(| <)https?:(//[^\s)>]+)", occurrence.after)
    if occurrence.after.startswith(("`_", "_ ")):
        definition = rf"(?m)^ *\.\. _`?{re.escape(occurrence.text)}`?: https?:(//\S+)"
        target = re.search(definition, occurrence.document.text)
    ours = use.project.identity.names
    return target is not None and not any(name in identifiers.folded(target[1]) for name in ours)


@_ONE_PLACE.doubt(Reason.NAMESAKE, "it is written as part of a dependency")
def member_of_a_dependency(use: NameUse) -> bool:
    """`asyncio.gather` is asyncio's, and so is `asyncio`."""
    root = use.qualifier[0] if use.qualifier else use.occurrence.text
    may_be_package = bool(use.qualifier) or root.islower()
    return may_be_package and use.project.identity.is_foreign(root) and not use.is_qualified


@_ONE_PLACE.doubt(Reason.NAMESAKE, "the sentence says that something else provides it")
def credited_to_another_package(use: NameUse) -> bool:
    """The sentence itself says that somebody else provides it."""
    occurrence = use.occurrence
    possessor = re.search(r"(?<!the )\b(\w+)['’]s? `+$", occurrence.before)
    ours = use.project.identity.names | {identifiers.folded(owner) for owner in use.removed.owners}
    is_theirs = possessor is not None and identifiers.folded(possessor[1]) not in ours
    is_prose = occurrence.region is Region.PROSE
    return is_prose and (is_theirs or cues.found("provided_elsewhere", occurrence.after[:60]))


@_ONE_PLACE.doubt(Reason.NAMESAKE, "another program may read this variable too")
def everybodys_variable(use: NameUse) -> bool:
    """The system or a dependency goes on reading `HTTPS_PROXY` after the project stops."""
    is_a_setting = use.is_variable or (use.occurrence.text.isupper() and not use.qualifier)
    return is_a_setting and common_names.is_shared_variable(use.occurrence.text, use.project)


@_ONE_PLACE.doubt(Reason.NAMESAKE, "this code may get the name from somewhere else")
def working_code(use: NameUse) -> bool:
    """Tests and config would fail on a missing symbol, so only an unused setting can be stale there."""
    if use.is_read_by_people or (use.is_untested and not _is_loose_in_code(use)):
        return False
    occurrence, document = use.occurrence, use.occurrence.document
    if not identifiers.is_distinctive(occurrence.text):
        return True
    if use.is_variable:
        return False
    is_key = use.kind is SubjectKind.CONFIG_KEY and occurrence.precedes(r"[\"']?\s*[:=]")
    is_our_config = document.role is Role.CONFIG and not manifests.is_manifest(document.path)
    is_our_config = is_our_config and ".config." not in document.name  # that is how tools name theirs
    return not (is_our_config and (is_key or use.is_qualified))


@_ONE_PLACE.doubt(Reason.NAMESAKE, "the name may be the example's own")
def running_example(use: NameUse) -> bool:
    """An example has names of its own, so one that cannot be traced to the project is the example's."""
    occurrence = use.occurrence
    is_running = occurrence.role is Role.EXAMPLE and occurrence.region is Region.CODE
    if use.kind is SubjectKind.PARAMETER:  # as a value, it is a variable
        is_code = is_running or occurrence.region is Region.SAMPLE
        return is_code and not occurrence.precedes(r"[\"']?\s*[=:?]")
    return is_running and use.kind is SubjectKind.SYMBOL and not (use.is_qualified or use.is_untested)


@_ONE_PLACE.doubt(Reason.NAMESAKE, "it may be another function's argument")
def argument_of_another_function(use: NameUse) -> bool:
    """Many functions take a `max_size`, so ours must be named nearby."""
    occurrence = use.occurrence
    if use.kind is SubjectKind.PARAMETER:
        return occurrence.before.endswith(".") or not use.is_anchored
    is_keyword = occurrence.after.startswith("=") and occurrence.text.islower() and use.is_read_by_people
    return is_keyword and bool(use.removed.owners) and not use.is_anchored


@_ONE_PLACE.doubt(Reason.NAMESAKE, "callers do not write a parameter's name")
def passed_by_position(use: NameUse) -> bool:
    """Where callers never write a parameter's name, renaming one leaves a manual right."""
    language = language_of(use.removed.document)
    if use.kind is not SubjectKind.PARAMETER or (language and language.names_arguments):
        return False
    is_option = use.occurrence.precedes(r"\??:")
    is_documented = use.in_old_file and (use.occurrence.code_span or "param" in use.occurrence.before)
    if is_option or is_documented:
        return False
    return not (use.is_anchored and has_fewer_siblings(use.project, use.removed))


@_ONE_PLACE.doubt(Reason.NAMESAKE, "the word is common, and may mean something else")
def ordinary_word(use: NameUse) -> bool:
    """A word such as `flush` counts only as code: called, beside its owner, or long and on a front page."""
    occurrence, owners = use.occurrence, use.removed.owners
    if identifiers.is_distinctive(occurrence.text) or use.is_certain:
        return False
    if use.kind is SubjectKind.PARAMETER and occurrence.after.startswith("="):
        return resolution.callee_of(occurrence) not in owners
    if use.kind is SubjectKind.PARAMETER and occurrence.before.endswith("param "):
        return not use.in_old_file
    if occurrence.code_span is None or occurrence.before.endswith((".", "::")):
        return True
    if occurrence.text.istitle():
        return not use.in_old_file
    is_call = not owners and occurrence.code_span.startswith(f"{occurrence.text}(")
    distinctive = filter(identifiers.is_distinctive, owners)
    is_beside_owner = any(identifiers.contains(occurrence.passage, owner) for owner in distinctive)
    is_front_page = occurrence.role is Role.AGENT or occurrence.path.lower().startswith("readme")
    is_long_name = occurrence.code_span == occurrence.text and len(occurrence.text) > 6
    is_presented = is_front_page and not owners and is_long_name
    return not (use.kind is SubjectKind.ENV or is_call or is_beside_owner or is_presented)


@_ONE_PLACE.doubt(Reason.NAMESAKE, "the name may be the sample's own")
def readers_variable(use: NameUse) -> bool:
    """In a sample, a short lower-case name that is neither called nor imported is the reader's own."""
    occurrence = use.occurrence
    is_code = occurrence.region in (Region.SAMPLE, Region.CODE, Region.STRING) and not occurrence.code_span
    if not is_code or use.is_certain or use.kind is SubjectKind.PARAMETER:
        return False
    is_used = occurrence.before.endswith((".", "::", "@")) or occurrence.precedes(r"[\"']?\s*[(:=<.]")
    is_short = occurrence.text[0].islower() and len(identifiers.parts(occurrence.text)) < 3
    return is_short and not is_used and "import" not in occurrence.line


@_ONE_PLACE.doubt(Reason.NAMESAKE, "it may be a product or a phrase, and not the name")
def reads_as_prose(use: NameUse) -> bool:
    """In a sentence, `PagerDuty` is a product and `read-only` a phrase, unless they are set as code."""
    occurrence, name = use.occurrence, use.occurrence.text
    if not occurrence.is_running_text or occurrence.code_span or use.is_certain or use.in_old_file:
        return False
    count = len(identifiers.parts(name))
    is_wordy = "-" in name or count == 1 or (count == 2 and name.isalnum() and name[0].isupper())
    return is_wordy and re.search(r"\w", occurrence.before + occurrence.after) is not None


def _is_loose_in_code(use: NameUse) -> bool:
    """Whether it is a bare word or string that a test or another tool's config may have for itself."""
    occurrence = use.occurrence
    if use.kind is SubjectKind.CONFIG_KEY or occurrence.text.isupper():
        return occurrence.role is Role.CI and not occurrence.text.isupper()
    return occurrence.document.is_setup or (occurrence.region is Region.STRING and not use.qualifier)
