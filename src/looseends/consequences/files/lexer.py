"""Finding the comments and strings in code of any language.

This is deliberately not a parser: it has to work on every file of the tree, in languages that
have no grammar here. Most quotes end with their line, which bounds the harm of a misreading.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple


class Region(Enum):
    CODE = auto()
    STRING = auto()
    COMMENT = auto()
    PROSE = auto()
    SAMPLE = auto()
    """A block of code within prose."""


class Span(NamedTuple):
    start: int
    end: int
    region: Region


def _quoted(quote: str, barred: str = r"\n") -> str:
    return rf"{quote}[^{quote}\\{barred}]*+(?:\\[\s\S][^{quote}\\{barred}]*+)*+{quote}"


def _triple(quote: str) -> str:
    return rf"{quote * 3}(?:[^{quote}\\]++|\\[\s\S]|{quote}(?!{quote * 2}))*+(?:{quote * 3})?"


def _heredoc(opener: str) -> str:
    return rf"""{opener}["']?(?P<end>[A-Z][A-Z_]++)[^\n]*+(?:\n(?![ \t]*+(?P=end)\b)[^\n]*+)*+"""


# Each alternative starts with a literal, which lets the regex engine skip ahead to those characters.
_QUOTED = _quoted('"') + "|" + _quoted("'")
_BLOCK = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_SLASHES = rf"//[^\n]*|{_BLOCK}"
_REGEX = r"/(?:(?<=[(,=:!\[]/)|(?<=[,=:&|?] /))(?![/*>])(?:[^/\\\n]|\\.){1,200}+/"  # it may hold a quote
_COMMENT_OPENERS = ("#", "//", "/*", "-", "<!", "{", "=")


class Syntax(Enum):
    """The patterns of a comment and of a string."""

    PYTHON = (r"#[^\n]*", _triple('"'), _triple("'"), _QUOTED)
    C = (_SLASHES, _triple('"'), _QUOTED)
    CPP = (_SLASHES, r'R"(?P<end>\w{0,16})\((?:[^)]++|\)(?!(?P=end)"))*+(?:\)(?P=end)")?', _QUOTED)
    CSHARP = (_SLASHES, _triple('"'), r'@\$?"(?:[^"]++|"")*+"?', _QUOTED)
    PHP = (rf"{_SLASHES}|#(?!\[)(?<!\S#)[^\n]*", _heredoc("<<<"), _QUOTED)
    RUBY = (r"#(?<!\S#)(?!\{)[^\n]*|=begin(?<!.=begin)(?:.*+\n(?!=end))*+.*", _heredoc("<<[~-]"), _QUOTED)
    JAVASCRIPT = (_SLASHES, _quoted("`", ""), _QUOTED, _REGEX, r"\\.")  # \/ in a regex opens no comment
    GO = (_SLASHES, r"`[^`]*+`", _QUOTED)
    RUST = (_SLASHES, r'r#"(?:[^"]++|"(?!#))*+"#', r"""'\\?"'""", _quoted('"', ""))
    HASH = (r"#(?<!\S#)[^\n]*", _QUOTED)
    SHELL = (r"#(?<!\S#)(?!!)[^\n]*", _QUOTED)
    DASHES = (r"--[^\n]*", _BLOCK, _QUOTED)
    STYLES = (_BLOCK, _QUOTED)
    MARKUP = (r"<!--(?:[^-]++|-(?!->))*+(?:-->)?", r"\{#[^\n]{0,500}?#\}")


def _table(**suffixes: str) -> dict[str, Syntax]:
    return {suffix: Syntax[name] for name, listed in suffixes.items() for suffix in listed.split()}


CODE_SYNTAX = _table(
    PYTHON="py pyi pyx",
    C="c java kt scala swift dart groovy m mm zig proto scss less sol",
    CPP="h cc cpp cxx hh hpp hxx inl ipp ino",
    CSHARP="cs",
    PHP="php",
    RUBY="rb rake",
    JAVASCRIPT="js jsx mjs cjs ts tsx mts cts vue svelte astro",
    GO="go",
    RUST="rs",
    HASH="pl pm r ex exs jl nim cr tf nix cmake graphql",
    SHELL="sh bash bats zsh fish ps1 bat cmd",
    DASHES="sql lua hs elm",
    STYLES="css",
    MARKUP="html htm jinja jinja2 j2 tmpl tpl hbs ejs erb twig njk",
)
_CONFIG_SYNTAX = _table(
    C="json jsonc gradle kts mod xcconfig",
    MARKUP="xml csproj fsproj vcxproj props targets nuspec slnx",
    RUBY="gemspec podspec ru",
)
_INTERPRETERS = {"python": Syntax.PYTHON, "node": Syntax.JAVASCRIPT, "ruby": Syntax.RUBY, "php": Syntax.PHP}
PROSE_SUFFIXES = frozenset("md mdx mdc mdown markdown rst txt adoc asciidoc org pod rdoc texi 1 5 8".split())


def suffix_of(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


def syntax_of(path: str, text: str) -> Syntax:
    suffix = suffix_of(path)
    if known := CODE_SYNTAX.get(suffix) or _CONFIG_SYNTAX.get(suffix):
        return known
    if not text.startswith("#!"):
        return Syntax.HASH
    shebang = text[:100].partition("\n")[0]
    return next((syntax for name, syntax in _INTERPRETERS.items() if name in shebang), Syntax.SHELL)


def lex(text: str, syntax: Syntax) -> Iterator[Span]:
    for match in _lexer(syntax).finditer(text):
        start, end = match.span()
        is_comment = text.startswith(_COMMENT_OPENERS, start) or (
            syntax is Syntax.PYTHON and _is_docstring(text, start)
        )
        yield Span(start, end, Region.COMMENT if is_comment else Region.STRING)


@cache
def _lexer(syntax: Syntax) -> re.Pattern[str]:
    return re.compile("|".join(syntax.value))


def _is_docstring(text: str, start: int) -> bool:
    if not text.startswith(('"""', "'''"), start):
        return False
    before = text[max(0, start - 200) : start].removesuffix("r").rstrip(" \t")
    return not before or (before.endswith("\n") and not before.rstrip().endswith(tuple("([{,=+%\\")))
