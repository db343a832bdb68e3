"""Telling a line that relies on a retired thing from one that only names it.

A decision makes people write about what it retired: they ban it, check for it and compare with it.
A line's age shows nothing here, so these rules are stricter than those for a commit.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.cues import cues
from looseends.consequences.decided.environments import environment_at
from looseends.consequences.decided.names import is_named_in
from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention
from looseends.consequences.rules import Rules
from looseends.consequences.subjects import shell
from looseends.consequences.subjects.common_names import PROGRAMS
from looseends.model.reasons import Reason
from looseends.model.retirements import Retirement
from looseends.text import identifiers
from looseends.text.cues import language_codes
from looseends.text.sentences import last_sentence, sentences_in

_NEAR = 4  # lines
_IMPORT = re.compile(
    r"""(?:^\s*(?:import|from|use|extern crate|#include)|\brequire\(?|\bfrom(?= ["']))\s*["'<]?$"""
)
_INSTALL = re.compile(r"\b(?:install|add|get|uses:|image:|FROM) (?:\S+ ){0,8}$")
_CHOICE = re.compile(r"""(?i)(?:backend|driver|engine|adapter|provider|dialect|broker)["']? ?[:=] ?["']?$""")
_EVERYONES_SCHEMES = ("http", "https", "file", "git", "ssh")
_RECORD = re.compile(r"(?i)\b(?:adr|rfc|decision)s?[-/ #]{0,2}\d")
_LANGUAGE = re.compile(
    r"[/._-](ar|de|es|fa|fr|he|it|ja|ko|nl|pl|pt|ru|sv|tr|uk|vi|zh)(?:[-_]\w{2,4})?(?:/|\.\w+$)"
)
_THIRD_PARTY = re.compile(r"(?i)(?:^|/)(?:libraries|deps|externals?|extern)/[^/]+/")


def judge_mentions(
    project: Project, retirement: Retirement, occurrences: Sequence[Occurrence]
) -> list[Mention]:
    thing = Thing(project, retirement, occurrences)
    return [
        Mention(occurrence, _RULES.suppression(Use(thing, occurrence), occurrence))
        for occurrence in occurrences
    ]


class Thing:
    """What all the mentions together show."""

    def __init__(self, project: Project, retirement: Retirement, occurrences: Sequence[Occurrence]) -> None:
        self.project = project
        self.name = retirement.name
        self.replacement = retirement.replacement
        self.environment = retirement.environment
        self.is_gradual = retirement.is_gradual
        self._by_file: dict[Document, list[Occurrence]] = defaultdict(list)
        for occurrence in occurrences:
            self._by_file[occurrence.document].append(occurrence)

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether the name is a word too. Its spelling decides, unless most of the prose disagrees."""
        if len(self.name) < 4:
            return self.name.isalpha()
        occurrences = (
            occurrence for file, found in self._by_file.items() if not file.historical for occurrence in found
        )
        running = list(filter(_is_in_a_sentence, occurrences))
        if self.name.islower():
            return self.name.isalpha() and 2 * sum(map(_is_a_proper_noun, running)) <= len(running)
        is_capitalised = re.fullmatch(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*", self.name) is not None
        return is_capitalised and 2 * sum(occurrence.text.islower() for occurrence in running) > len(running)

    @cached_property
    def bans(self) -> dict[Document, Occurrence]:
        """For each file of code that forbids the thing, where it does."""
        occurrences = (
            occurrence for file, found in self._by_file.items() if not file.is_prose for occurrence in found
        )
        return {
            occurrence.document: occurrence
            for occurrence in occurrences
            if cues.found("ban", _spaced(occurrence.line))
        }

    @cached_property
    def migrated(self) -> set[Document]:
        """The files of code that name the thing in comments alone."""
        return {
            file
            for file, found in self._by_file.items()
            if not file.is_prose and all(occurrence.is_written for occurrence in found)
        }

    def is_replaced_in(self, text: str) -> bool:
        return self.replacement is not None and is_named_in(text, self.replacement)


@dataclass(frozen=True)
class Use:
    thing: Thing
    occurrence: Occurrence

    @cached_property
    def is_wording(self) -> bool:
        """Whether this is a sentence, be it in a page, a comment or a message."""
        occurrence = self.occurrence
        return occurrence.is_written or (occurrence.region is Region.STRING and _has_words_around(occurrence))

    @cached_property
    def passage(self) -> str:
        return (
            self.occurrence.passage
            if self.occurrence.region in (Region.PROSE, Region.COMMENT)
            else self.occurrence.line
        )

    @cached_property
    def sentence(self) -> str:
        return " ".join(one for one in sentences_in(self.passage) if self.occurrence.text in one)


_RULES: Rules[Use] = Rules()


@_RULES.withhold(Reason.LOOK_ALIKE)
def part_of_another_name(use: Use) -> bool:
    """`--old-style` is not `--old`, and `orders-api-db` is not "the API DB". Products form compounds."""
    occurrence, name = use.occurrence, use.thing.name
    is_joined = re.search(r"\w[-_]$", occurrence.before) or re.match(r"[-_]\w", occurrence.after)
    is_product = name.isalnum() and not use.thing.is_ordinary
    return bool(is_joined and not is_product)


@_RULES.withhold(Reason.NAMESAKE)
def ordinary_word(use: Use) -> bool:
    """`requests` or `Make` means the product only where it is fetched, chosen, run or set off as code."""
    occurrence = use.occurrence
    if not use.thing.is_ordinary:
        return False
    if occurrence.text.lower() != use.thing.name.lower():
        return True
    if occurrence.region is Region.PROSE and not occurrence.code_span:
        return not (
            occurrence.text in PROGRAMS
            and len(occurrence.text) > 2
            and cues.found("use", occurrence.before[-20:])
        )
    is_run = (
        shell.is_command_like(occurrence)
        and not shell.words_before(occurrence)
        and re.match(r" [-\w]", occurrence.after)
    )
    is_required = (
        occurrence.document.path in use.thing.project.identity.manifests and not occurrence.is_written
    )
    is_fetched = _IMPORT.search(occurrence.before) or _INSTALL.search(occurrence.before)
    return not (
        is_run
        or is_required
        or is_fetched
        or _is_chosen(occurrence)
        or occurrence.code_span == occurrence.text
    )


@_RULES.withhold(Reason.NAMESAKE)
def variable_of_that_name(use: Use) -> bool:
    """Code that imports no `Flow` may still call a variable `flow`."""
    occurrence, document = use.occurrence, use.occurrence.document
    is_one_word = use.thing.name.istitle() and use.thing.name.isalpha() and occurrence.text != use.thing.name
    if not is_one_word or occurrence.region is not Region.CODE or document.is_setup:
        return False
    return not (_IMPORT.search(occurrence.before) or re.match(r"(?:\.|::)[A-Z]", occurrence.after))


@_RULES.withhold(Reason.NAMESAKE)
def flag_of_another_program(use: Use) -> bool:
    """Retiring our `--force` says nothing of git's."""
    return use.thing.name.startswith("-") and not PROGRAMS.isdisjoint(
        set(shell.words_before(use.occurrence)[:1]) - {"python", "python3", "node", "uv", "npx", "poetry"}
    )


@_RULES.withhold(Reason.NAMESAKE)
def in_a_copied_library(use: Use) -> bool:
    """A decision binds the project, and not the libraries that it carries."""
    return _THIRD_PARTY.search(
        use.occurrence.document.path
    ) is not None and not use.occurrence.document.path.startswith("doc")


@_RULES.withhold(Reason.NAMESAKE)
def in_another_environment(use: Use) -> bool:
    """A decision for production leaves the other environments free."""
    return use.thing.environment is not None and environment_at(use.occurrence) != use.thing.environment


@_RULES.withhold(Reason.HISTORICAL_FILE)
def in_working_notes(use: Use) -> bool:
    """What a tool wrote into its hidden folder is about one session, and nobody keeps it up to date."""
    document = use.occurrence.document
    is_hidden = re.match(r"\.(?!git(?:hub|lab)/)[^/]+/", document.path) is not None
    return is_hidden and (document.role is Role.DOCS or (document.suffix == "json" and use.is_wording))


@_RULES.withhold(Reason.GENERATED)
def in_an_ignore_file(use: Use) -> bool:
    """Old checkouts still hold the thing's files, so ignoring them stays right."""
    return use.occurrence.document.name.endswith("ignore")


@_RULES.withhold(Reason.HISTORY)
def states_the_ban(use: Use) -> bool:
    """ "No Redis" and "Redis is forbidden" agree with the decision."""
    occurrence = use.occurrence
    clause = re.split(r"[;:] ", last_sentence(_spaced(occurrence.before)))[-1]
    if not use.is_wording:
        return re.search(r"(?i)\b(?:no|without) $", clause) is not None
    return cues.found("negation", " ".join(clause.split()[-6:])) or cues.found("ban", use.passage)


@_RULES.withhold(Reason.HISTORY)
def enforces_the_ban(use: Use) -> Occurrence | None:
    """A check or a lint rule has to spell out what it forbids."""
    occurrence, document = use.occurrence, use.occurrence.document
    if occurrence.region is Region.PROSE or _IMPORT.search(occurrence.before):
        return None
    above = range(occurrence.index, max(-1, occurrence.index - _NEAR - 1), -1)
    signs = (index for index in above if cues.found("ban_check", _spaced(document.lines[index][:300])))
    return use.thing.bans.get(document) or next(map(document.occurrence_on, signs), None)


@_RULES.withhold(Reason.HISTORY)
def beside_its_replacement(use: Use) -> bool:
    """A passage or file name with both the old and the new compares them, or moves between them."""
    occurrence, thing = use.occurrence, use.thing
    is_a_bridge = thing.is_replaced_in(occurrence.document.name) and is_named_in(
        occurrence.document.name, thing.name
    )
    return is_a_bridge or thing.is_replaced_in(
        re.sub(rf"\b{re.escape(occurrence.text)}(?![\w-])", "", use.passage)
    )


@_RULES.withhold(Reason.HISTORY)
def told_as_past(use: Use) -> bool:
    """What the thing was, did or was like is not a claim that it is in use."""
    occurrence = use.occurrence
    is_likened = re.match(r"[`*]*-(?:style|like|era|compatible)\b", occurrence.after)
    return use.is_wording and bool(is_likened or cues.found("past", use.sentence))


@_RULES.withhold(Reason.HISTORY)
def cites_a_record(use: Use) -> bool:
    """A line that cites a decision record is reporting what the record says."""
    return _RECORD.search(use.sentence) is not None


@_RULES.withhold(Reason.HISTORY)
def in_a_translation(use: Use) -> bool:
    """In a language that has no cues, a ban cannot be told from a use."""
    language = _LANGUAGE.search(use.occurrence.document.path)
    is_unread = language is not None and language[1] not in language_codes()
    return is_unread and use.occurrence.region is Region.PROSE


@_RULES.withhold(Reason.HISTORY)
def comment_in_migrated_code(use: Use) -> bool:
    """Where the code beside it has moved on, a comment that names the old thing explains the difference."""
    return use.occurrence.document in use.thing.migrated


@_RULES.withhold(Reason.HISTORY)
def one_of_the_options(use: Use) -> bool:
    """An example, or a list of alternatives, names things that the project need not use."""
    occurrence = use.occurrence
    is_weighed = any(cues.found("options_heading", title) for title in occurrence.headings)
    return is_weighed or (
        use.is_wording and cues.found("example", occurrence.before[-40:].replace("your", ""))
    )


@_RULES.withhold(Reason.SHIM)
def keeps_old_users_working(use: Use) -> Occurrence | bool | None:
    """Code that calls itself deprecated, or that migrates old data, needs the old name."""
    occurrence, document = use.occurrence, use.occurrence.document
    if document.is_prose or document.role is Role.TEST:
        return False
    near = range(max(0, occurrence.index - _NEAR), min(len(document.lines), occurrence.index + _NEAR))
    signs = (
        i for i in near if cues.found("deprecation", document.lines[i][:300].replace(occurrence.text, ""))
    )
    is_for_old_users = cues.found("shim_file", " ".join(identifiers.parts(document.stem)))
    return next(map(document.occurrence_on, signs), is_for_old_users)


@_RULES.withhold(Reason.SHIM)
def only_deprecated(use: Use) -> bool:
    """What is deprecated still has to work. Only teaching it is wrong."""
    return use.thing.is_gradual and not use.occurrence.document.is_prose


@_RULES.withhold(Reason.HISTORY)
def entry_for_the_deprecated(use: Use) -> bool:
    """While it works, a reference may describe it."""
    return use.thing.is_gradual and (
        use.occurrence.is_heading or use.occurrence.before.lstrip().startswith(("|", ".. "))
    )


def _spaced(code: str) -> str:
    return code.replace("_", " ")


def _has_words_around(occurrence: Occurrence) -> bool:
    return bool(
        re.search(r"[A-Za-z]{2}[:,]? $", occurrence.before) or re.match(r" [A-Za-z]{2}", occurrence.after)
    )


def _is_in_a_sentence(occurrence: Occurrence) -> bool:
    is_set_in = re.search(r"[a-z,] $", occurrence.before) and re.match(r"[.,]?(?: |$)", occurrence.after)
    return bool(is_set_in) and occurrence.region is Region.PROSE and not occurrence.code_span


def _is_a_proper_noun(occurrence: Occurrence) -> bool:
    """The capital in "open Pull Requests" belongs to a longer name, and a heading's to its style."""
    has_company = re.search(r"\b[A-Z]\w* $", occurrence.before) or re.match(r" [A-Z]", occurrence.after)
    return not (occurrence.text.islower() or occurrence.is_heading or has_company)


def _is_chosen(occurrence: Occurrence) -> bool:
    """Whether a setting picks the thing, as `broker: redis` and `redis://cache` do."""
    is_a_scheme = re.match(r"(?:\+\w+)?://", occurrence.after) and occurrence.text not in _EVERYONES_SCHEMES
    is_a_value = (
        occurrence.document.is_setup and _CHOICE.search(occurrence.before) and not occurrence.is_written
    )
    return bool(is_a_scheme or is_a_value)
