"""Declarations that are made by calling a library: flags, subcommands, variables, keys and registered names.

These read the same in every language, so they need no grammar. Each pattern sees code without its
comments, and its first group is the name.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

from looseends.consequences.declarations import Declaration
from looseends.consequences.files.document import Document
from looseends.model.scan import SubjectKind
from looseends.text.identifiers import occurrences, parts

_Q = "[\"']"
_VARIABLE = r"([A-Z][A-Z0-9_]{2,})"
_KEY = r"([A-Za-z][\w.-]{2,})"
_WORD = r"([a-z][\w:-]*)"
_FLAG = r"(--[a-zA-Z][\w-]*)"
_SETTINGS = r"(?:[cC]onfig|[sS]ettings?|[oO]ptions|opts|conf|cfg|viper|prefs|CONFIG|SETTINGS)"
_CALL_TEXT = r"(?:[^()]|\([^()]*+\)){0,600}+"
_BEFORE, _AFTER = 80, 60  # characters around a name that its declaration may take up
_WINDOWS = 20


def _kebab(name: str) -> str:
    return "-".join(parts(name))


def _as_flag(name: str) -> str:
    return f"--{name}"


def _as_kebab_flag(name: str) -> str:
    return f"--{_kebab(name)}"


@dataclass(frozen=True)
class Convention:
    name: str
    kind: SubjectKind
    hints: tuple[str, ...]
    """The pattern is tried only on files that hold one of these."""
    source: str
    spell: Callable[[str], str] = str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)


def _family(kind: SubjectKind) -> Callable[..., Convention]:
    return lambda name, hints, source, spell=str: Convention(name, kind, tuple(hints.split()), source, spell)


_flag, _subcommand = _family(SubjectKind.FLAG), _family(SubjectKind.SUBCOMMAND)
_env, _key, _symbol = _family(SubjectKind.ENV), _family(SubjectKind.CONFIG_KEY), _family(SubjectKind.SYMBOL)

CONVENTIONS = (
    _flag(
        "option call: argparse, click, commander, picocli, OptionParser",
        "--",
        rf"(?:_argument|[oO]ption|[fF]lag|Parameter|\.on|\.opt)\(\s*(?:names\s*=\s*\{{?\s*)?"
        rf"(?:{_Q}-[\w -]+{_Q},\s*){{0,3}}{_Q}(?:-\w[, |]+)?{_FLAG}",
    ),
    _flag(
        "second spelling in an option call",
        "--",
        rf"(?:_argument|[oO]ption)\(\s*{_Q}--[\w-]+(?:{_Q},\s*{_Q}|/){_FLAG}",
    ),
    _flag("parsing by hand", "--", rf"(?:==\s*|case\s+|argv\S{{0,12}}\(|args\.\w{{1,10}}\(){_Q}{_FLAG}{_Q}"),
    _flag("looking in argv", "--", rf"{_Q}{_FLAG}{_Q}(?:\s+in\s+(?:sys\.)?arg[sv]|\s*=>)"),
    _flag(
        "shell case label",
        "esac",
        rf"(?m)^[ \t]*(?:\( ?)?(?:{_Q}?-\w+{_Q}? ?\| ?)*{_Q}?{_FLAG}[\"'=*]*+(?: ?\| ?[\w=*\"'-]+)* ?\)",
    ),
    _flag(
        "Ruby's when, C's strcmp",
        "when strcmp",
        rf"(?:\bwhen (?:{_Q}-\w{_Q}, )?|strcmp\([\w\[\]*]+, ?){_Q}{_FLAG}{_Q}",
    ),
    _flag(
        "OptionParser without brackets",
        ".on",
        rf"\.on(?:_tail|_head)?[ (](?:{_Q}-[\w -]+{_Q},\s*)?{_Q}{_FLAG}",
    ),
    _flag("OptionParser switch", "--[no-]", rf"{_Q}--\[no-\]{_WORD}", _as_flag),
    _flag(
        "Go flag sets",
        "flag Flag",
        r"(?:[fF]lag\w*(?:\(\))?|\bfs|\bf)\.(?:String|Bool|U?[iI]nt|Float|Duration|Var|Count)\w*"
        rf"\((?:[&\w.]+(?:\([^()]*\))?,\s*)?\"{_WORD}\",",
        _as_flag,
    ),
    _flag("urfave/cli", "Flag{", rf"Flag\{{\s*Name:\s*\"{_WORD}", _as_flag),
    _flag("clap, commons-cli", "long", rf"\blong(?:Opt)?(?:\(|\s*=\s*)\"{_WORD}\"", _as_flag),
    _flag("getopt_long", "_argument", rf"\{{\s*\"{_WORD}\",\s*(?:no|required|optional)_argument", _as_flag),
    _flag(
        "C++ option call: CLI11, cxxopts, Boost",
        "add_option add_flag",
        r"(?:add_(?:option|flag)\w*\(\s*\"(?:-\w, ?)*--|(?:add_options\([^()]{0,40}|\))\)?\s*\(\"(?:\w,)?)"
        r"([a-z][\w-]+)(?=[,{]|\"\s*[,)])",
        _as_flag,
    ),
    _flag(
        "Thor",
        "option",
        r"(?m)^[ \t]*(?:method_|class_)?option[ (][:\"']([a-z][\w-]*)[\"']?(?:,|\)|$)",
        _as_kebab_flag,
    ),
    _flag(
        "Symfony Console",
        "addOption InputOption",
        rf"(?:>addOption|new InputOption)\(\s*{_Q}{_WORD}{_Q}",
        _as_flag,
    ),
    _flag("Laravel signature", "$signature", r"\{--(?:\w\|)?([a-z][\w-]*)", _as_flag),
    _flag(
        ".NET option: System.CommandLine, Spectre, McMaster",
        "Option",
        rf"(?:Option(?:<[^()\n]{{1,60}}>)?(?: \w+ = new)?)\(\s*(?:\w+:\s*)?(?:new ?\[\] ?\{{\s*|\[)?"
        rf"(?:\"-\w+\",\s*)?\"(?:-\w+\|)?{_FLAG}",
    ),
    _flag("CommandLineParser", "[Option(", rf"\[Option\((?:'\w',\s*)?\"{_WORD}\"", _as_flag),
    _flag(
        "clikt property",
        "option(",
        r"\bva[lr] (\w+)(?::[^=\n]{1,60}?)?\s+by\s+option\((?!\s*\"-)",
        _as_kebab_flag,
    ),
    _flag("swift-argument-parser name", "customLong", rf"\.customLong\(\"{_WORD}\"", _as_flag),
    _flag(
        "swift-argument-parser property",
        "@Option @Flag",
        rf"@(?:Option|Flag)\b(?:\((?![^@]{{0,100}}?customLong|name: \.short\b){_CALL_TEXT}\))?"
        r"\s*(?:\w+ )?var (\w+)",
        _as_kebab_flag,
    ),
    _flag("yargs", "yargs", rf"\.option\(\s*{_Q}{_WORD}{_Q}", _as_flag),
    _flag(
        "clap field",
        "long",
        rf"#\[(?:arg|clap|structopt)\((?=[^\]]{{0,300}}?\blong\s*[,)]){_CALL_TEXT}\)\]\s*(?:pub\S*\s+)?(\w+):",
        _as_kebab_flag,
    ),
    _flag(
        "typer parameter",
        "typer",
        rf"\b(\w+):\s*(?:[^=\n:]{{1,60}}=\s*|Annotated\[[^=:]{{1,80}}?)(?:typer\.)?Option\((?![^()]{{0,80}}{_Q}--)",
        _as_kebab_flag,
    ),
    _subcommand(
        "named command: argparse, click, commander, clap, picocli",
        "add_parser ommand",
        rf"(?:add_parser|\.command|\.group|Command::with_name|subcommand\(\s*\w+::new|@Command)"
        rf"\(\s*(?:name\s*=\s*)?{_Q}{_WORD}",
    ),
    _subcommand(
        "decorated function: click, typer",
        ".command",
        rf"\.command(?:\(\s*(?!{_Q}|name\b){_CALL_TEXT}\))?\s*\n"
        rf"(?:\s*@[\w.]+(?:\({_CALL_TEXT}\))?)*+\s*(?:async )?def (\w+)",
        _kebab,
    ),
    _subcommand(
        "named command: CLI11, Symfony Console, swift-argument-parser, clikt",
        "add_subcommand AsCommand defaultName commandName CliktCommand",
        rf"(?:add_subcommand\(|AsCommand\(\s*(?:name: )?|\$defaultName = |commandName: "
        rf"|CliktCommand\((?:name = )?){_Q}{_WORD}{_Q}",
    ),
    _subcommand("cobra", "cobra", rf"\bUse:\s*[\"`]{_WORD}"),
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
