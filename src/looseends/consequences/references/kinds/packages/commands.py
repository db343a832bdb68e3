"""The arguments of a command, whether it stands in a script, a string, a code span or a list of words."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.subjects import shell
from looseends.text import identifiers

_LONGEST = 1500  # characters
_MOST_WORDS = 60
_QUOTE = re.compile(r"""\\"|"|(?<!\w)'|'(?!\w)""")
_ARGUMENT = re.compile(
    r"""(?:[ \t]|\\\r?\n)++(?:(?P<option>--?[\w-]++)=)?"""
    r"""(?:\\"(?P<escaped>[^"\\\n]*+)\\"|"(?P<double>[^"\n]*+)"|'(?P<single>[^'\n]*+)'"""
    r"""|(?!\#)(?P<bare>(?:\$\{\{[^{}\n]*+\}\}|\$\([\w ]++\)|[^\s"'`;&|<>()\\])++))"""
)
_LISTED_ARGUMENT = re.compile(r"""["'],\s*+\[?["'](?:(?P<option>--?[\w-]++)=)?(?P<bare>[^"'\n]*+)(?=["'])""")
_NAME = re.compile(r"[\w./?+-]*\w")


@dataclass(frozen=True)
class Command:
    program: Occurrence
    arguments: list[Occurrence]
    """Without their quotes. `--option=value` counts as two, and what follows `--` is left out."""

    def has(self, *words: str) -> bool:
        return any(argument.text in words for argument in self.arguments)

    def values(self, *options: str) -> list[Occurrence]:
        pairs = zip(self.arguments, self.arguments[1:], strict=False)
        return [value for option, value in pairs if option.text in options and not value.text.startswith("-")]

    def names(self, *options: str) -> list[Occurrence]:
        """Return each name in the options' values, which commas or spaces may separate."""
        return [name for value in self.values(*options) if "$" not in value.text for name in names_in(value)]

    def operands(self, valued: Collection[str] = ()) -> list[Occurrence]:
        """Return the arguments that are not options, assignments or the values of the options given."""
        skipped = set(self.values(*valued))
        plain = (one for one in self.arguments if not one.text.startswith(("-", "+")) and "=" not in one.text)
        return [one for one in plain if one.text and one not in skipped]


def commands_in(document: Document, *programs: str) -> Iterator[Command]:
    for program in programs:
        for occurrence in document.find(program):
            if not occurrence.before.endswith(("-", ".", "@")) and (arguments := arguments_of(occurrence)):
                yield Command(occurrence, arguments)


def arguments_of(program: Occurrence) -> list[Occurrence]:
    text, start = program.document.text, program.end
    if program.is_between("({", ")}") and program.follows(r"\$.$"):  # $(MAKE)
        start += 1
    end = start + _LONGEST
    pattern = _LISTED_ARGUMENT if _LISTED_ARGUMENT.match(text, start, end) else _ARGUMENT
    if pattern is _ARGUMENT and (quote := _open_quote(program)):
        closing = re.compile(rf"(?<!\\){re.escape(quote)}").search(text, start, end)
        end = closing.start() if closing else end
    spans = islice(_spans(pattern, text, start, end), _MOST_WORDS)
    return [Occurrence(program.document, *span) for span in spans]


def names_in(stretch: Occurrence) -> list[Occurrence]:
    found = _NAME.finditer(stretch.document.text, stretch.start, stretch.end)
    return [Occurrence(stretch.document, *name.span()) for name in found]


def is_run(program: Occurrence) -> bool:
    """Whether a word that may be plain English, such as `make`, is a program here."""
    if not shell.is_command_like(program):
        return False
    return len(words_before(program)) < 2


def words_before(program: Occurrence) -> list[str]:
    """Return the command's earlier words, without the key or the string that holds the command."""
    quote = _open_quote(program)
    is_listed = program.follows(r"""["'], ?["']$""")
    if quote and not is_listed and identifiers.words(program.before.rpartition(quote)[2]) == []:
        return []
    return shell.words_before(program)


def _spans(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while (found := pattern.match(text, start, end)) and found["bare"] != "--":
        if found["option"]:
            yield found.span("option")
        yield found.span(found.lastgroup or 0)
        start = found.end()


def _open_quote(occurrence: Occurrence) -> str:
    """Return the innermost quote that is open at the occurrence."""
    stack: list[str] = []
    for quote in _QUOTE.findall(occurrence.before.rpartition("`")[2]):
        if stack[-1:] == [quote]:
            stack.pop()
        else:
            stack.append(quote)
    return "".join(stack[-1:])
