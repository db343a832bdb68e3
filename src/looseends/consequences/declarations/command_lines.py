"""The conventions by which libraries declare flags and subcommands."""

from looseends.consequences.declarations.convention import family
from looseends.model.scan import SubjectKind
from looseends.text.identifiers import parts

_Q = "[\"']"
_WORD = r"([a-z][\w:-]*)"
_FLAG = r"(--[a-zA-Z][\w-]*)"
_CALL_TEXT = r"(?:[^()]|\([^()]*+\)){0,600}+"


def _kebab(name: str) -> str:
    return "-".join(parts(name))


def _as_flag(name: str) -> str:
    return f"--{name}"


def _as_kebab_flag(name: str) -> str:
    return f"--{_kebab(name)}"


_flag, _subcommand = family(SubjectKind.FLAG), family(SubjectKind.SUBCOMMAND)

COMMAND_LINES = (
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
    _flag(
        "clap, commons-cli, a table of options",
        "long Long",
        rf"\b[lL]ong(?:Opt)?(?:\(|\s*[=:]\s*)\"{_WORD}\"",
        _as_flag,
    ),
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
)
