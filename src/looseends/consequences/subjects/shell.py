"""Reading the command line that a mention is part of."""

import re

from looseends.consequences.files.document import Occurrence

_SEPARATOR = re.compile(r"\|\|?|&&|;|\$\(")
_WORD = re.compile(r"[\w@./:=~-]+")
_PREAMBLE = re.compile(r"-|sudo|env|time|exec|RUN|CMD|ENTRYPOINT|\w+=\S*|(?:run|script|command|cmd|entry):")
_CONTINUED_LINES = 30


def is_command_like(occurrence: Occurrence) -> bool:
    """Whether the text here is set as code, and is not a sentence."""
    return occurrence.code_span is not None or not occurrence.is_running_text


def starts_command(occurrence: Occurrence) -> bool:
    return is_command_like(occurrence) and not words_before(occurrence)


def words_before(occurrence: Occurrence) -> list[str]:
    """Return the words of the command up to the occurrence, from the program's name on."""
    text = occurrence.before
    if occurrence.code_span is not None:
        text = re.split(r"`|<code>", text)[-1]
    else:
        lines = occurrence.document.lines
        for index in range(occurrence.index - 1, max(-1, occurrence.index - _CONTINUED_LINES), -1):
            if not lines[index].rstrip().endswith("\\"):
                break
            text = f"{lines[index]} {text}"
    found: list[str] = _WORD.findall(_SEPARATOR.split(text)[-1])
    while found and _PREAMBLE.fullmatch(found[0]):
        found.pop(0)
    return found


def programs_before(occurrence: Occurrence) -> list[str]:
    return [_program_name(word) for word in words_before(occurrence)]


def _program_name(word: str) -> str:
    """Reduce `./bin/tool`, `tool@latest` and `org/tool:1.2` to `tool`."""
    return re.sub(r"(?<=.)[@:=].*|\.exe$", "", word.rpartition("/")[2])
