"""Whether a path that resolves to a deleted file means the project's file, or somebody else's."""

import re
from dataclasses import dataclass

from looseends.consequences.cues import cues
from looseends.consequences.files.document import Occurrence
from looseends.consequences.files.lexer import Region
from looseends.consequences.files.roles import Role, role_of
from looseends.consequences.project import Project
from looseends.consequences.removal import Mention
from looseends.consequences.rules import Rules, Traits
from looseends.consequences.subjects import audience, shell
from looseends.consequences.subjects.path_references import Form, Reference, tail_of
from looseends.model.reasons import Reason
from looseends.text import identifiers

_TEMPLATE_LOADS = re.compile(
    r"\b(?:src|href)=[\"']\S{0,3} ?(?:\w+ [\"'])?$|\{%-? *(?:include|extends|static) +[\"']$"
)
_ROOT = re.compile(
    r"(?i)(?:workspace(?:Folder|Root)?|curdir|toxinidir|(?:project|repo)_?(?:root|dir)) ?[})]+$"
)
_TRANSCRIPT = re.compile(r"(?:^|/)(?:examples|transcripts)/(?!README)[^/]*$")
_GUARDS = re.compile(r"\brm\b|\bdel\b|(?:\[|!|\btest) -[fde] +$|[eE]xists")
_CAPTION = re.compile(r"(?:caption:|title=|filename=|^\s*(?:#|//))\W*$")
# Every project has files with these names, so alone they say nothing about whose file is meant.
_CONVENTIONAL = re.compile(
    r"(?i)(?:dev-|test-)?requirements.*|docker-compose.*|package-lock.*|.*\.config\..*|__\w+__\.py|pnpm-.*"
    r"|code.of.conduct.*|py\.typed|pre-commit.*|\.[\w.-]+"
    r"|(?:app|index|main|server|test|example|hello|foo|config|settings|setup|package|pyproject|tsconfig|cargo|go)\.\w+"
)


def judge(project: Project, reference: Reference, is_fresh: bool) -> Mention:
    occurrence = reference.occurrence
    is_fixture = occurrence.role is Role.TEST and occurrence.text.startswith("//")
    if reference.form is Form.LINK and not (is_fixture and occurrence.region is Region.STRING):
        return Mention(occurrence, broken=True)
    rules = _MODULE_RULES if reference.form is Form.MODULE else _RULES
    use = PathUse(project, occurrence, reference.path, reference.form in (Form.PATH, Form.MOVED), is_fresh)
    moved = _MOVED_RULES.against(use, occurrence) if reference.form is Form.MOVED else ()
    return Mention(occurrence, (*rules.against(use, occurrence), *moved), _TRAITS.of(use))


@dataclass(frozen=True)
class PathUse:
    project: Project
    occurrence: Occurrence
    path: str
    is_exact: bool
    is_fresh: bool

    @property
    def is_file(self) -> bool:
        return self.path in self.project.history.departures

    @property
    def has_folder(self) -> bool:
        return "/" in tail_of(self.occurrence.text)

    @property
    def is_particular(self) -> bool:
        """Whether the text could hardly name any other project's file."""
        name = self.path.rpartition("/")[2]
        is_odd = identifiers.is_distinctive(name.partition(".")[0]) and not _CONVENTIONAL.fullmatch(name)
        return self.has_folder or is_odd

    @property
    def is_unmistakable(self) -> bool:
        """Whether a fresh change took away a file that this text spells too fully for chance."""
        name = self.path.rpartition("/")[2]
        is_odd = len(identifiers.parts(name)) > 2 and not _CONVENTIONAL.fullmatch(name)
        return self.is_fresh and self.is_file and (self.has_folder or is_odd)


_RULES: Rules[PathUse] = Rules()
_MODULE_RULES: Rules[PathUse] = Rules()
_MOVED_RULES: Rules[PathUse] = Rules()
_TRAITS: Traits[PathUse] = Traits()


@_TRAITS.trait("it stands alone on its line, as in a listing")
def in_a_listing(use: PathUse) -> bool:
    is_alone = not re.search(r"\w", use.occurrence.before + use.occurrence.after)
    return is_alone and use.occurrence.region is Region.SAMPLE


@_TRAITS.trait("it is written just as the repository had it")
def from_the_root(use: PathUse) -> bool:
    return use.has_folder and tail_of(use.occurrence.text) == use.path and use.occurrence.text[0] != "/"


@_TRAITS.trait("tools keep such hidden files in their users' folders")
def hidden_path(use: PathUse) -> bool:
    return (
        use.path.startswith(".") and not use.path.startswith(".github/") and use.occurrence.document.is_prose
    )


@_MOVED_RULES.doubt(Reason.NAMESAKE, "it may be read from the folder where the file is now")
def may_run_from_the_new_folder(use: PathUse) -> bool:
    """People shorten paths, and a working directory can move. Only an untouched command is beyond doubt."""
    occurrence, history = use.occurrence, use.project.history
    is_untouched = use.is_fresh and history.is_untouched_since(
        occurrence.path, history.departures[use.path].change
    )
    is_run = not occurrence.is_written or occurrence.text.startswith("./")
    return not (is_untouched and is_run) or _CONVENTIONAL.fullmatch(occurrence.text) is not None


@_MOVED_RULES.doubt(Reason.NAMESAKE, "the file works from the folder where it is now")
def names_the_new_folder(use: PathUse) -> bool:
    """A file that also names the folder to which the path went works from there."""
    folder = (use.project.history.departures[use.path].edit.new_path or "").rpartition("/")[0]
    return (
        not folder
        or re.search(
            rf"(?:cd|dir\w*|-C|context|root)\W{{1,6}}{re.escape(folder)}\b", use.occurrence.document.text
        )
        is not None
    )


@_MODULE_RULES.doubt(Reason.NAMESAKE, "the dotted name may be a logger or a key, and not the module")
def dotted_name_of_something_else(use: PathUse) -> bool:
    """`app.cache` may be a logger, a key or an attribute, unless it is imported or is plainly a module."""
    occurrence = use.occurrence
    if occurrence.follows(r"(?:\bfrom|\bimport|-m|automodule::|:mod:) ?`?$"):
        return occurrence.region is Region.STRING
    is_module = occurrence.after.startswith(".") or identifiers.is_distinctive(occurrence.text.split(".")[-1])
    return occurrence.code_span is None or not is_module


@_RULES.doubt(Reason.LOOK_ALIKE, "the start of the path is put together at run time")
def end_of_a_longer_path(use: PathUse) -> bool:
    """`$HOME/conf/app.ini` is put together at run time, from somewhere else."""
    before = use.occurrence.before
    is_from_the_root = before.endswith(("**", "<code>")) or _ROOT.search(before[-40:])
    return before.endswith(("$", "}", ")", ":", "*", ">", "\\")) and not is_from_the_root


@_RULES.doubt(Reason.NAMESAKE, "it may be a route or a module, and not the path")
def route_or_module(use: PathUse) -> bool:
    """Without an extension, `/api/users` is as likely a route, and `lib/view` may now be `lib/view.js`."""
    suffixes = () if use.is_file and use.occurrence.document.is_setup else ("js", "ts", "py", "rs", "md")
    became_a_file = any(use.project.tree.exists(f"{use.path}.{suffix}") for suffix in suffixes)
    return became_a_file or (not use.is_file and (not use.is_exact or use.occurrence.text.startswith("/")))


@_RULES.doubt(Reason.LOOK_ALIKE, "it reads as an ordinary word")
def word_in_a_sentence(use: PathUse) -> bool:
    """Between two plain words, `commands` is a word, whatever folder once stood beside the file."""
    occurrence = use.occurrence
    is_word = occurrence.text.isalpha() and not occurrence.code_span and occurrence.role is not Role.CI
    is_in_prose = re.search(r"\w \w+ $", occurrence.before[-40:]) and occurrence.precedes(r"[,.]? [(\w]")
    return is_word and bool(is_in_prose)


@_RULES.doubt(Reason.NAMESAKE, "it may be the reader's own folder")
def folder_in_the_readers_project(use: PathUse) -> bool:
    """To a user, `src/css` is their own, even if the site that holds the page once had one."""
    is_from_the_root = use.path == tail_of(use.occurrence.text) or use.occurrence.text.startswith(".")
    is_for_users = use.occurrence.region is Region.SAMPLE and not audience.is_for_contributors(use.occurrence)
    return is_for_users and not use.is_file and not is_from_the_root


@_RULES.doubt(Reason.NAMESAKE, "it is an exported name, and not the file")
def exported_name(use: PathUse) -> bool:
    """In `"./parse": "./lib/parse.js"`, the key is what users import, and only the value is a file."""
    occurrence = use.occurrence
    return occurrence.document.name == "package.json" and occurrence.after.startswith('":')


@_RULES.doubt(Reason.HISTORY, "a list of redirects has to name the old path")
def in_a_list_of_redirects(use: PathUse) -> bool:
    """Old addresses are kept working on purpose."""
    return "redirect" in use.occurrence.document.name.lower()


@_RULES.doubt(Reason.NAMESAKE, "the path may be in another folder at run time")
def opened_at_run_time(use: PathUse) -> bool:
    """A path in running code is usually in the user's folders, unless a template loads it."""
    occurrence, document = use.occurrence, use.occurrence.document
    if occurrence.is_written or document.is_setup or use.is_unmistakable:
        return False
    is_loaded = use.has_folder and _TEMPLATE_LOADS.search(occurrence.before[-80:])
    return document.role is Role.TEST or not is_loaded


@_RULES.doubt(Reason.NAMESAKE, "the line does not need the path to exist")
def allowed_to_be_absent(use: PathUse) -> bool:
    """A script that removes or tests for a path, or a stock entry in an ignore list, does not need it."""
    occurrence, document = use.occurrence, use.occurrence.document
    if not occurrence.is_live_setup:
        return False
    is_stock_entry = document.name.endswith("ignore") and not (use.is_file and use.is_particular)
    return is_stock_entry or _GUARDS.search(occurrence.before) is not None


@_RULES.doubt(Reason.NAMESAKE, "the path is relative to a folder that the file does not state")
def relative_to_another_folder(use: PathUse) -> bool:
    """In a config file that has long worked, a path that only ends like the deleted one is another."""
    is_plain = use.is_fresh and use.is_file and not _CONVENTIONAL.fullmatch(use.occurrence.text)
    return use.occurrence.is_live_setup and not (use.is_exact or is_plain)


@_RULES.doubt(Reason.NAMESAKE, "the path may be only an example")
def offered_as_an_example(use: PathUse) -> bool:
    """After "for example" or "create", a path is one that the reader will have."""
    occurrence = use.occurrence
    if not occurrence.is_written:
        return False
    introduction = occurrence.passage.partition(occurrence.text)[0][-50:]
    return cues.found("example", occurrence.before[-50:]) or cues.found("creation", introduction)


@_RULES.doubt(Reason.NAMESAKE, "the path may be only a program's output")
def printed_by_a_program(use: PathUse) -> bool:
    """A stack trace, a transcript, and what follows no prompt in a sample session record one run."""
    occurrence, document = use.occurrence, use.occurrence.document
    if occurrence.follows(r"(?:\bat |File \")$") and occurrence.precedes(r'(?::|", line )\d'):
        return True
    sample = document.span_at(occurrence.start)
    if sample is None or sample.region is not Region.SAMPLE:
        return (
            document.is_prose and not occurrence.code_span and _TRANSCRIPT.search(document.path) is not None
        )
    is_typed = occurrence.before.lstrip().startswith("$ ") or document.lines[occurrence.index - 1].endswith(
        "\\"
    )
    return (
        not is_typed and re.search(r"(?m)^ *\$ ", document.text[sample.start : occurrence.start]) is not None
    )


@_RULES.doubt(Reason.NAMESAKE, "it may be the reader's own file")
def handed_to_our_program(use: PathUse) -> bool:
    """Users run the project's program on their own files."""
    occurrence = use.occurrence
    is_sample_command = occurrence.document.is_prose and shell.is_command_like(occurrence)
    if not is_sample_command or audience.is_for_contributors(occurrence):
        return False
    return not use.project.identity.commands.isdisjoint(shell.programs_before(occurrence)[:2])


@_RULES.doubt(Reason.NAMESAKE, "it may be the reader's own file")
def common_file_name(use: PathUse) -> bool:
    """A bare name such as `setup.py` is the reader's own file, unless the page is for contributors."""
    if not use.occurrence.is_written:
        return False
    if audience.is_for_contributors(use.occurrence):
        return not (use.is_exact or use.is_particular)
    occurrence = use.occurrence
    is_ours = use.is_file and use.is_particular and role_of(use.path) not in (Role.EXAMPLE, Role.DATA)
    is_run = occurrence.text.startswith("./") or occurrence.before.endswith("install -r ")
    is_beside_readme = use.is_exact and occurrence.document.stem.lower() == "readme" and "/" not in use.path
    is_ours_by_place = is_beside_readme and (is_run or not _CONVENTIONAL.fullmatch(use.path))
    return not (use.has_folder or is_ours or is_ours_by_place or use.is_unmistakable)


@_RULES.doubt(Reason.NAMESAKE, "the page may have the reader write this file")
def written_by_the_reader(use: PathUse) -> Occurrence | None:
    """A tutorial that gives a file's content under its name, or says to create it, means the reader's."""
    if not use.occurrence.is_written or audience.is_for_contributors(use.occurrence):
        return None
    for other in use.occurrence.document.find(use.occurrence.text):
        is_caption = _CAPTION.search(other.before) and not re.search(r"\w", other.after)
        if (is_caption and other.region is not Region.COMMENT) or cues.found("creation", other.before[-50:]):
            return other
    return None
