"""Reading a setting, its value and its unit from a sentence."""

import re

from looseends.decisions.keystrokes import as_typed
from looseends.decisions.scopes import ENVIRONMENT, bare, environment_in, scope_in
from looseends.model.decisions import Assignment
from looseends.text.words import words_of

_SETTING = r"(?:(?:the|our|its) )?(?P<setting>[^,;:=]{1,100}?)"
_NUMBER = r"(?P<number>[-+$€₩]?\d++(?:[.,:]\d++)*+)"
_WHEN = (
    "now|today|tomorrow|yesterday|again|immediately|going forward|(?:this|next|last) (?:week|month|sprint)"
)
_LINKS = f"for|in|on|from|because|so|since|as|instead|and|until|starting|effective|across|{_WHEN}"
_OTHER_LINKS = "when|while|during|only|with|at|to|but|under|except|outside|everywhere|after|before"
_KIND_OF_DAY = "(?:(?:business|working|calendar) )?"
_UNIT = rf"(?!(?:{_LINKS}|{_OTHER_LINKS})\b)(?P<unit>%|{_KIND_OF_DAY}[^\W\d][\w/]{{0,20}}(?: per \w+)?)"
_AMOUNT = rf"`?{_NUMBER}`?(?: ?{_UNIT})?`?"
_NAME = r'`(?P<code>[^`]{1,100})`|"(?P<quoted>[^"]{1,100})"|(?P<word>\w[\w./:@+-]{0,60}(?<!\.))'
_VALUE = rf"(?:{_AMOUNT}|{_NAME})"
_END = rf"(?=\W*$|[,;(]| [(\[—–-]| (?:{_LINKS})\b|(?(number) (?:{_OTHER_LINKS})\b.*{ENVIRONMENT}|(?!)))"
_CHANGE = "(?:set|setting|(?:chang|rais|increas|decreas|reduc)ed?|(?:lower|bump|extend|shorten)(?:ed)?|cut)"
# These verbs do other things too, so only a number makes them set a value.
_ADJUST = "(?:updat(?:ed?|ing)|(?:adjust|revert)(?:ed|ing)?|restor(?:ed?|ing)|reset|drop(?:ped)?)"
_FROM = r"(?: back| up| down)?(?: from \S+(?: \w+)?)?"
_IS = "(?:is|was|has been|will be|shall be|should be|must be)(?: now)?"
_KOREAN_VALUE = rf"`?(?:{_NUMBER}`?(?P<unit>[^\s\d]{{1,8}}?)??|(?P<word>[\w.-]{{1,40}}?))`?"
_KOREAN_CHANGE = "(?:설정|변경|조정|정[한하했함]|한다|하기로|하자|바[꾸꾼꿨꿔]|늘[리린렸려]|줄[이인였여])"
_FORMS = [
    f"(?i){form}"  # compiled on first use, as most hooks that import this read no sentence
    for form in (
        rf"^{_SETTING} {_IS} {_CHANGE}{_FROM} (?:to|at) {_VALUE}{_END}",
        rf"\b{_CHANGE} (?!up\b){_SETTING}{_FROM} to {_VALUE}{_END}",
        rf"\b{_ADJUST} {_SETTING}{_FROM} to {_AMOUNT}{_END}",
        rf"\b(?:keep|cap|limit|pin|set(?! up\b)) {_SETTING} (?:at|to) {_AMOUNT}{_END}",
        rf"^{_SETTING} (?:{_IS}|stays at|defaults to)(?<!was) {_AMOUNT}{_END}",
        rf"^`?(?P<setting>[A-Za-z_][\w.-]{{0,100}})`? ?= ?{_VALUE}{_END}",
        rf"^(?P<setting>[^\W\d]\w*(?: \w+){{1,4}}) = {_AMOUNT}{_END}",
        rf"^(?P<setting>[^,;:]{{1,60}}?)[을를은는] (?:\S+에서 )?{_KOREAN_VALUE}으?로 {_KOREAN_CHANGE}",
    )
]
_PREAMBLE = re.compile(r"(?i)^(?:decision|decided|agreed|결정) ?: *")
_WORD = rf"(?!(?:{_LINKS}|{_OTHER_LINKS})\b)[^\W\d][\w-]*+"
_SCOPE = rf"(?:for|in|on|across) (?:(?:the|our|all) )?(?P<scope>{_WORD}(?: {_WORD}){{0,3}})"
_SCOPE_FIRST = re.compile(rf"(?i){_SCOPE}[,:] *")
_SCOPE_LAST = re.compile(
    rf"(?i),? {_SCOPE}(?=\W*$|[,;(]| [(—–-]| (?!and {ENVIRONMENT})(?:{_LINKS}|{_OTHER_LINKS})\b)"
)
_LABEL = re.compile(r"[\[(]?([\w -]{1,40}?)(?:[\])]:?|:| [—–-]) +")
_DENIAL = re.compile(r"(?i)\b(?:not|never|\w+n['’]t)\b|\?$")


def assignment_in(sentence: str, heading: str | None = None) -> Assignment | None:
    """The setting is named with its scope. `heading` is the environment for a sentence that names none."""
    opening_scope, sentence = _opening(" ".join(as_typed(sentence[:500]).replace("**", "").split()))
    found = next(filter(None, (re.search(form, sentence) for form in _FORMS)), None)
    if found is None or _DENIAL.search(sentence[: found.end()]) or sentence.endswith("?"):
        return None
    parts = found.groupdict()
    form = next(form for form in ("number", "code", "quoted", "word") if parts.get(form))
    setting = bare(parts["setting"].replace("`", "").strip())
    closing = _SCOPE_LAST.match(sentence, found.end())
    scopes = list(filter(None, (opening_scope, scope_in(closing["scope"] if closing else None))))
    if not any(map(environment_in, (setting, *scopes))):
        around = f"{sentence[: found.start(form)]} … {sentence[found.end(form) :]}"
        scopes += filter(None, [environment_in(around) or heading])
    name = f"{setting} in {' '.join(scopes)}" if scopes else setting
    return Assignment(name, parts[form], parts.get("unit"))


def key_of(setting: str) -> frozenset[str]:
    """Return what makes two settings the same: their words, in any order and any spelling of a name."""
    return frozenset(word.removesuffix("의") for word in words_of(bare(setting))) - {"setting", "value"}


def _opening(sentence: str) -> tuple[str | None, str]:
    """Return the scope in "For staging, …" or "Production: …", and the rest."""
    sentence = _PREAMBLE.sub("", sentence)
    if first := _SCOPE_FIRST.match(sentence):
        return scope_in(first["scope"]), sentence[first.end() :]
    if (label := _LABEL.match(sentence)) and (environment := environment_in(label[1])):
        rest = sentence[label.end() :]
        if any(re.search(form, rest) for form in _FORMS):
            return environment, rest
    return None, sentence
