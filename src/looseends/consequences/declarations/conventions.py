"""Declarations that are made by calling a library: flags, subcommands, variables, keys and registered names.

These read the same in every language, so they need no grammar. Each pattern sees code without its
comments, and its first group is the name.
"""

from collections.abc import Collection, Iterator

from looseends.consequences.declarations import Declaration
from looseends.consequences.declarations.command_lines import COMMAND_LINES
from looseends.consequences.declarations.convention import family
from looseends.consequences.files.document import Document
from looseends.model.scan import SubjectKind
from looseends.text.identifiers import occurrences

_Q = "[\"']"
_VARIABLE = r"([A-Z][A-Z0-9_]{2,})"
_KEY = r"([A-Za-z][\w.-]{2,})"
_SETTINGS = r"(?:[cC]onfig|[sS]ettings?|[oO]ptions|opts|conf|cfg|viper|prefs|CONFIG|SETTINGS)"
_BEFORE, _AFTER = 80, 60  # characters around a name that its declaration may take up
_WINDOWS = 20

_env, _key, _symbol = family(SubjectKind.ENV), family(SubjectKind.CONFIG_KEY), family(SubjectKind.SYMBOL)

CONVENTIONS = (
    *COMMAND_LINES,
    _env(
        "reading the environment",
        "nv NV",
        rf"(?:(?:[eE]nv|ENV)\w*+(?:\.\w+|::var(?:_os)?)?!?\s*[(\[]|\benv(?:var)?\s*[=:])\s*{_Q}{_VARIABLE}{_Q}",
    ),
    _env("testing the environment", "environ", rf"{_Q}{_VARIABLE}{_Q}\s+(?:not )?in\s+(?:os\.)?environ"),
    _env(
        "reading the environment in Ruby, PHP, Kotlin and Swift",
        "ENV $_SERVER environment Environment getenv",
        rf"(?:\bENV\.(?:fetch |\w+\?[ (])|\$_SERVER\[|[eE]nvironment\.get\(|getenv\(\)\[){_Q}{_VARIABLE}{_Q}",
    ),
    _env("process.env", "env.", rf"\benv\.{_VARIABLE}\b(?!\s*=[^=])"),
    _env("shell default", ":- :? :=", rf"\$\{{{_VARIABLE}:[-?=]"),
    _key(
        "reading a key",
        "onf etting ptions opts cfg viper prefs CONFIG SETTINGS",
        rf"{_SETTINGS}(?:\.(?:[gG]et\w*|pop|setdefault|fetch)\(|\[|\()\s*{_Q}{_KEY}{_Q}(?!\]\s*=[^=])",
    ),
    _key(
        "reading an attribute",
        "onfig. ettings. ptions. opts. cfg.",
        r"(?<![\w/\"'-])(?:config|settings|options|opts|cfg)\.(?![A-Z][a-z])([A-Za-z]\w{2,}+)(?!\s*(?:\(|=[^=]))",
    ),
    _key("registering a key", "add_config_value addini", rf"(?:add_config_value|addini)\(\s*{_Q}{_KEY}{_Q}"),
    _key("struct tag", ':"', rf"\b(?:yaml|toml|mapstructure|cfg|ini|koanf):\"{_KEY}[\",]"),
    _key("Java property", "getProperty @Value", rf"(?:getProperty\(\"|@Value\(\"\$\{{){_KEY}[\":}}]"),
    _symbol(
        "registered under a name",
        "egister .tool( .prompt( Error( decorate",
        rf"(?:\b[rR]egister\w*|\.tool|\.prompt|createError|\.decorate\w*)\(\s*(?:name\s*=\s*)?{_Q}{_KEY}{_Q}\s*[,)]",
    ),
    _symbol("tool description", "description", rf"\bname\s*[:=]\s*{_Q}{_KEY}{_Q},\s*description\s*[:=]"),
)


def declared_by_convention(document: Document, kind: SubjectKind) -> list[Declaration]:
    return list(_declared(document, [kind], 0, len(document.text)))


def declared_near(document: Document, name: str, kinds: Collection[SubjectKind]) -> list[Declaration]:
    """Return the declarations of one name, reading only the text around it."""
    offsets = occurrences(document.code, name)
    # Such a name is quoted, an attribute, or a shell variable.
    starts = (at for at in offsets if document.code[at - 1] in "\"'.{")
    windows = {(max(0, at - _BEFORE), at + len(name) + _AFTER) for at in starts}
    found = (one for window in sorted(windows)[:_WINDOWS] for one in _declared(document, kinds, *window))
    return list(dict.fromkeys(one for one in found if one.name == name))


def _declared(
    document: Document, kinds: Collection[SubjectKind], start: int, end: int
) -> Iterator[Declaration]:
    text = document.text[start:end]
    for convention in CONVENTIONS:
        if convention.kind in kinds and any(map(text.__contains__, convention.hints)):
            for match in convention.pattern.finditer(document.code, start, end):
                line = document.index_at(match.start(1))
                yield Declaration(convention.spell(match[1]), convention.kind, "", line, line)
