"""Reading what a sentence gives up, and what it takes up.

Only a plain order about a named thing counts. A description ("the old polling loop"), a wish and an
order for one corner of the project all set no expectation that a scan could check.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.model.retirements import ENVIRONMENTS


class Swap(NamedTuple):
    old: str
    new: str | None = None
    environment: str | None = None
    is_gradual: bool = False
    """The thing is only deprecated, and goes on working."""


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('~', ' ')})"


_AGREED = _any("will shall should must are~going~to (?:have~)?(?:decided|agreed|chosen?)~to now hereby")
_WE = rf"\b(?:we(?:'ll| {_AGREED})?|let's|decided to) "
_ORDER = rf"(?:^|[:;] \"?| [-—–]+ |,? and |{_WE})(?:(?:also|fully|completely) )?"
_OLD, _NEW, _REST = r"(?P<old>[^;]{2,160}?)", r"(?P<new>[^;]{2,120}?)", r"(?P<old>[^;]+)"
_MOVE = _any("move migrate switch transition migration")
_REMOVE = _any(
    "remove drop retire deprecate decomm?ission delete ban abandon phase~out get~rid~of removal~of "
    "stop~(?:using|deploying|supporting) (?:no~longer|never|do~not|don't|not)~use "
    "(?:move|migrate)~(?:away~from|off)"
)
_REMOVED = _any("removed dropped retired deprecated decomm?issioned banned no~longer~used")
_IS = _any("is are (?:will|shall|must)~be (?:has|have)~been") + "(?: now)?"
_INSTEAD = _any("instead~of rather~than in~place~of replacing to~replace (?:and~|(?<=,~))not")
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_ORDER}(?:replace|swap(?: out)?) {_OLD} (?:with|by|for(?![^;]* with )) (?P<new>[^;]+)",
        rf"{_ORDER}rename {_OLD} to (?P<new>[^;]+)",
        rf"{_ORDER}{_MOVE}(?P<object>(?: [\w-]+){{1,4}}?)?? from {_OLD} to (?P<new>[^;]+)",
        rf"{_ORDER}{_MOVE} to {_NEW} from {_REST}",
        rf"{_ORDER}(?:use|adopt|choose|{_MOVE} to) {_NEW},? {_INSTEAD} {_REST}",
        rf"{_ORDER}(?:adopt|choose) {_NEW} over {_REST}",
        rf"^(?!and |but |uses )(?P<new>\S+(?: (?-i:[A-Z])\S*)?) (?:replaces|will replace|instead of) {_REST}",
        rf"{_ORDER}{_REMOVE} {_OLD},? (?:in favou?r of|and use) (?P<new>[^;]+)",
        rf"{_ORDER}{_REMOVE} {_REST}",
        rf"^{_OLD} {_IS} (?:replaced (?:by|with)|renamed to|{_REMOVED} in favou?r of) (?P<new>[^;]+)",
        rf"^{_OLD} {_IS} {_REMOVED}\b(?P<scope>[^;]*)",
    )
]
_TAKES_UP = re.compile(
    rf"(?i){_ORDER}(?:use|adopt|keep|restore|reinstate|re-?introduce|allow|bring back|"
    rf"(?:return|revert|go back|stay|{_MOVE}(?: back)?) (?:to|with|on)) (?P<new>[^;]+)"
    rf"|{_ORDER}bring (?P<back>\S+) back"
)
_HEDGE = re.compile(
    r"(?i)\?$|\b(?:could|might|may|would|if|unless|whether|when(?:ever)?|once|consider\w*|except|only|"
    r"where (?:possible|practical)|(?:for|in) new|in (?:this|that) case|otherwise|"
    r"rejected|alternatives?|option \w:)(?!\w)"
)
_DENIAL = re.compile(r"(?i)\b(?:not|never|no|\w+n't)\b")
_REASON = re.compile(r"(?i),? (?:because|since|so that|which) ")

_WORD = r"(?:--|[@.])?[A-Za-z_][A-Za-z0-9_@./+-]*(?:\(\))?"
_NAME = re.compile(rf"`(?P<code>{_WORD})`|\"?(?P<bare>[A-Z]\w*(?: [A-Z]\w*){{1,2}}|{_WORD})\"?")
_PREPOSITION = re.compile(
    r"(?i) (?=(?:from|in|inside|within|on|for|as|to|at|by|with|across|after|before|until|instead|now|"
    r"entirely|completely|altogether|everywhere)\b|[-—–]+ )|: |(?=, (?:and )?(?!and )(?-i:[a-z]+ ))"
)
_LEAD_IN = re.compile(
    r"(?i)(?:all )?(?P<article>(?:the|our) )?(?:(?:legacy|old|deprecated|existing|current|unused) )*"
    r"(?:(?:uses? of|usage of|support for|dependency on|using) )?"
)
_PRODUCT = _any("librar(?:y|ies) packages? dependency framework database tool support crate gem")
_PART = _any(
    "(?:cli~)?flags? options? commands? functions? methods? class(?:es)? modules? scripts? files? folder "
    "directory resources? apis? crds? settings? keys? (?:env(?:ironment)?~)?var(?:iable)?s? domain"
)
_HEAD = re.compile(rf"(?i) (?:(?P<product>{_PRODUCT})|{_PART})$")
_PLACE = re.compile(r"(?i)(?:^| )(?:from|in|inside|within|on|for) (?!favou?r)(?P<where>[^,]*)")
_EVERYWHERE = re.compile(
    r"(?i)(?:(?:the|our|this|all|whole|entire) )*(?:project|code ?base|code|repo(?:sitory)?|stack|product|"
    r"app(?:lication)?|system|firmware|dependencies|cli|environments|good|v?\d[\d.-]*)\b"
)
_NOT_NAMES = frozenset(
    "a an and the it this that them these those all both everything one none true false".split()
)

_KO_OLD, _KO_NEW = (
    rf"(?<![\w`./-])(?P<{group}>`{_WORD}`|{_WORD}(?: [A-Z][A-Za-z]*)?)" for group in ("old", "new")
)
_KO_HEAD = r"(?: (?:라이브러리|패키지|의존성|지원|플래그|옵션|함수|사용))?"
_KO_FORMS = [
    re.compile(form)
    for form in (
        rf"{_KO_OLD}{_KO_HEAD} ?(?:[을를은는]|에서) {_KO_NEW} ?으?로 "
        r"(?:교체|대체|전환|이전|이관|마이그레이션|변경|바[꾸꾼꿨꿔]|옮[기긴겼겨])",
        rf"{_KO_OLD}{_KO_HEAD} 대신에? {_KO_NEW} ?[을를]? (?:사용|채택|도입|[쓰쓴써])",
        rf"{_KO_OLD}{_KO_HEAD} ?[을를은는]? (?:완전히 )?"
        r"(?:제거|삭제|폐기|걷어|중단|금지|(?:더 ?이상 )?(?:사용하|쓰)지 (?:않|말))",
    )
]
_KO_HEDGE = re.compile(r"않|말[자고아]|검토|고려|보류|여부|수 있|[하되다으]면|경우|[할될]까|\?$")
_KO_PLACE = re.compile(r"(\S+?)(?: 환경)?에서[는만]? ")
_KO_TAKES_UP = re.compile(
    rf"{_KO_NEW} ?(?:[을를]|으?로)? (?:다시 )?(?:사용|채택|도입|유지|복원|복귀|[되돌][돌아])"
)


def is_hedged(sentence: str) -> bool:
    return _HEDGE.search(re.sub(r"`[^`]*`", "it", _REASON.split(sentence, maxsplit=1)[0])) is not None


def swaps_in(sentence: str) -> list[Swap]:
    sentence = _REASON.split(sentence, maxsplit=1)[0]
    if is_hedged(sentence):
        return []
    swaps: dict[str, Swap] = {}
    for swap in (*_english(sentence), *_korean(sentence)):
        swaps.setdefault(swap.old, swap)
    return list(swaps.values())


def taken_up_in(sentence: str) -> Iterator[str]:
    for found in _TAKES_UP.finditer(sentence):
        if not _DENIAL.search(sentence[: found.start()]):
            yield from filter(None, [_first_name(found["new"] or found["back"])])
    if not _KO_HEDGE.search(sentence):
        yield from (found["new"].strip("`") for found in _KO_TAKES_UP.finditer(sentence))


def _english(sentence: str) -> Iterator[Swap]:
    for found in filter(None, (form.search(sentence) for form in _FORMS)):
        parts = found.groupdict()
        old, after_old = _cut(parts["old"])
        after_new = _cut(parts.get("new") or "")[1]
        places = [
            place for text in (after_old, after_new, parts.get("scope") or "") for place in _places(text)
        ]
        if _DENIAL.search(sentence[: found.start()]) or not all(place in ENVIRONMENTS for place in places):
            continue
        new = _first_name(parts.get("new") or "")
        # "Switch the log level from debug to info" gives a value, and retires no `debug`.
        names = (name for name in _names(old) if name != new and not (parts.get("object") and name.islower()))
        environment = ENVIRONMENTS[places[0]] if places else None
        is_gradual = re.search(r"(?i)\bdeprecate |(?:is|are|been?|now) deprecated", found[0]) is not None
        yield from (Swap(name, new, environment, is_gradual) for name in names)


def _korean(sentence: str) -> Iterator[Swap]:
    for found in filter(None, (form.search(sentence) for form in _KO_FORMS)):
        before, after = sentence[: found.start()], sentence[found.end() :]
        place = _KO_PLACE.search(before)
        environment = ENVIRONMENTS.get(place[1]) if place else None
        if not _KO_HEDGE.search(before + after) and (not place or environment or place[1] == "프로젝트"):
            new = found.groupdict().get("new")
            yield Swap(found["old"].strip("`").removesuffix("()"), new and new.strip("`"), environment)


def _cut(text: str) -> tuple[str, str]:
    """Split a noun phrase from what follows it."""
    head, *rest = _PREPOSITION.split(text, maxsplit=1)
    if re.search(r"(?i)\b(?:support|dependency)$", head) and re.match(r"(?:for|on) ", "".join(rest)):
        return _cut(rest[0].partition(" ")[2])
    return head, "".join(rest)


def _places(text: str) -> Iterator[str]:
    """Yield the part of the project to which the words after a name confine the order."""
    clause = re.split(r", | and ", text, maxsplit=1)[0]
    place = _PLACE.search(clause)
    if place is None or _EVERYWHERE.match(place["where"]) or re.match(r"entirely|everywhere|across", clause):
        return
    where = re.sub(r"^(?:the|our) | environment$", "", place["where"].lower())
    # "For storage" says what the thing is for, and not where it goes.
    is_a_role = place[0].lower().split()[0] == "for" and not re.search(r"`|\btests?\b|\bnew\b|\bci\b", where)
    if where in ENVIRONMENTS or not is_a_role:
        yield where


def _names(phrase: str) -> list[str]:
    """Return the names in "the `a` and `b` flags", up to where another clause begins."""
    items = re.split(r",? and |, | [+/] ", phrase)
    has_article = re.match(r"(?i)(?:the|our) ", phrase) is not None
    names = []
    for index, item in enumerate(items):
        item = _LEAD_IN.sub("", item, count=1)
        head = _HEAD.search(item)
        found = _NAME.fullmatch(item[: head.start()] if head else item)
        if index and item[:1].islower() and (found is None or item.isalpha()):
            break
        if found is None:
            return []  # "Foo and Bar handlers" retires neither Foo nor Bar
        name = (found["code"] or found["bare"]).removesuffix("()")
        is_plain = found["bare"] and re.fullmatch(r"[A-Z]?[a-z-]+(?: [A-Z][a-z]+)*|[A-Z]{1,4}s?", name)
        # A product's name takes no article: "the Environment" is a word, and "Redis" is a name.
        is_a_word = is_plain and (has_article or head) and not (head and head["product"])
        is_a_word = is_a_word or (found["bare"] and re.fullmatch(r"[a-z]{3,}(?:ing|ity|tion|ness)s?", name))
        if not is_a_word and len(name) > 1 and name.lower() not in _NOT_NAMES:
            names.append(name)
    return names


def _first_name(text: str) -> str | None:
    phrase = _cut(text)[0]
    named = re.search(rf"`({_WORD})`$", phrase) or re.match(rf"(?!(?i:an?|the) )({_WORD}) v?\d", phrase)
    return next(iter(_names(phrase)), named[1].removesuffix("()") if named else None)
