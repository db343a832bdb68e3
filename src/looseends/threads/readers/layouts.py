"""The ways in which chat logs and plain dialogue say who is speaking."""

import re

from looseends.threads.cue_text import LINE_CUES

Layout = re.Pattern[str]
"""It matches the label at the start of a line, with the groups `speaker` and perhaps `time`."""

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[-+]\d\d:?\d\d| ?[AaPp][Mm]| UTC)?"
STAMP = rf"[\[(]?(?P<time>(?:{_DATE}[,T ]{{1,2}})?{_CLOCK})[\])]?"
_NICK = r"[ ~@+%&]?(?P<speaker>[^\s<>*\\/]{1,40})"
_NAME = r"(?P<speaker>[^\W\d_][\w.'’-]{0,30}(?: [^\Wa-z][\w.'’-]{0,30}){0,2})(?: \([^()\n]{1,30}\))?"
_BULLET = r"(?: {0,8}[-*] )?"

IRC = re.compile(rf"{_BULLET}(?:{STAMP}\s)?[ *]{{0,12}}\\?<{_NICK}\\?>\*{{0,2}}:?(?:\s|$)")
COLUMNS = re.compile(rf"{STAMP}(?:\t| {{2,12}}){_NICK}(?:\t| \| )")
BRACKETS = re.compile(rf"(?:{STAMP} )? *\[(?P<speaker>(?![xX ]\]|\d+[\]:/-])[^\[\]\n]{{1,40}})\](?!\():?")
EMPHASIS = re.compile(
    rf"{_BULLET}(?:{STAMP} )?(?P<mark>\*\*?|__?)@?(?P<speaker>\w[\w .-]{{0,30}}?)(?::(?P=mark)|(?P=mark):)"
)
NAME_AND_TIME = re.compile(rf"\*{{0,2}}{_NAME}\*{{0,2}} {{1,2}}(?:— (?:\w+ at )?)?{STAMP} *$")
NAME_IN_BOLD = re.compile(rf"\*\*{_NAME}\*\* *$")
HEADING = re.compile(r"(?i)#{1,4} (?P<speaker>user|human|assistant|claude|chatgpt|codex|gemini)\b:? *$")
COLON = re.compile(rf"(?:{STAMP}[ \t](?:- )?)? *{_NAME}:(?:\s|$)")

# A colon or a bold word is a weak sign of a speaker: messages are full of them.
_WEIGHTS = {IRC: 2, COLUMNS: 2, BRACKETS: 2, EMPHASIS: 2, NAME_AND_TIME: 4, HEADING: 4}
_WEIGHTS |= {NAME_IN_BOLD: 1, COLON: 1}
_NOT_NAMES = frozenset(LINE_CUES.words("label"))
_LINES_SAMPLED = 600
_TITLE_LINES = 3


def layout_of(head: str) -> Layout | None:
    lines = [line for line in head.split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED] if line.strip()]
    labelled = {layout: [i for i, line in enumerate(lines) if label(layout, line)] for layout in _WEIGHTS}

    def fitness(layout: Layout) -> int:
        starts_the_file = labelled[layout][:1] == [0]
        return len(labelled[layout]) * _WEIGHTS[layout] * (4 if starts_the_file else 1)

    best = max(_WEIGHTS, key=fitness)
    found = labelled[best]
    return best if found and (found[0] < _TITLE_LINES or len(found) >= max(3, len(lines) / 12)) else None


def label(layout: Layout, line: str) -> re.Match[str] | None:
    found = layout.match(line)
    return found if found and found["speaker"].lower().partition(" ")[0] not in _NOT_NAMES else None
