"""How each runtime's minimum version is declared, and how its versions are written elsewhere."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.references.kinds.packages.package_kind import cues


class Runtime(NamedTuple):
    name: str
    manifests: str
    minimum: str
    """A pattern for the declaration, whose group is the version."""
    labels: str
    """A pattern for what stands before its versions: its name, its images and its keys in CI."""
    version: str
    version_files: tuple[str, ...]


_POINT = r"\d\.\d{1,2}"
RUNTIMES = (
    Runtime(
        "Python",
        r"pyproject\.toml|setup\.(?:cfg|py)",
        r"""(?:python_requires|requires-python|^python)["']?\s*[=:]\s*["']?"""
        r"(?:<[\d. ]+,)?\s*(?:>=|\^|~=?|==)\s*(\d\.\d+)",
        r"c?pythons?|pypy|pyenv (?:install|local|global)|py",
        _POINT,
        (".python-version", ".python-versions"),
    ),
    Runtime(
        "Node.js",
        r"package\.json",
        r'"engines"\s*:\s*\{[^{}]{0,400}?"node"\s*:\s*"(?:>=|\^|~)?\s*v?(\d+)',
        r"node(?:[._]?js)?|nvm (?:install|use)|nodesource\.com/setup",
        r"\d{1,2}",
        (".nvmrc", ".node-version"),
    ),
    Runtime(
        "Rust",
        r"Cargo\.toml",
        r"""rust-version\s*=\s*["'](\d\.\d+)""",
        r"rustc?|msrv|(?:rust-)?toolchain(?: install)?|cargo(?= \+)|rustup (?:default|install|override set)",
        r"1\.\d{2,3}",
        ("rust-toolchain", "rust-toolchain.toml"),
    ),
    Runtime("Go", r"go\.mod", r"^go (\d\.\d+)", r"go(?:lang)?", r"1\.\d{1,2}", (".go-version",)),
    Runtime(
        "Ruby",
        r".+\.gemspec",
        r"required_ruby_version\s*=\D{1,40}(\d\.\d+)",
        r"(?:target|mri )?ruby|rvm|mri",
        _POINT,
        (".ruby-version",),
    ),
    Runtime(
        "PHP", r"composer\.json", r'"php"\s*:\s*"(?:>=|\^|~)\s*(\d\.\d+)', r"php", _POINT, (".php-version",)
    ),
    Runtime(
        "Java",
        r"pom\.xml|build\.gradle(?:\.kts)?",
        r"(?:<(?:maven\.compiler\.(?:release|source)|java\.version)>|(?:JavaLanguageVersion\.of|jvmToolchain)\("
        r"""|sourceCompatibility\s*=?\s*(?:JavaVersion\.VERSION_(?:1_)?|["'])?)(\d[\d.]*)""",
        r"java|(?:open|oracle)?jdk|jre|temurin|(?:amazon)?corretto",
        r"1\.[5-8]|\d{1,2}",
        (".java-version",),
    ),
)
_SUFFIX = r"(?:\]\([^()\s]{1,200}\))?(?:[-_. ]?(?:versions?|ver|image|tag|matrix))?"
_GAP = r"""(?:[ \t:?=@+_*`"'|(\[\]≥^~-]|>=|&gt;=|%[23][0-9A-F]|%E2%89%A5){0,10}v?"""
_LIST = (
    r"""["']?[ \t]*[:=][ \t]*(?:[\[(][^\])]{0,400}|"""
    r"\|?(?:[ \t]*\r?\n[ \t]*[-#\d][^\n:]{0,80}(?=\n|\Z)){1,40})"
)
# As tox, wheels and formatters write them: py39, cp310, py{39,310}.
_TAGS = r"(?<![a-z\d])(?:py|cp|pypy|python)(?:3\d{1,2}(?![\d.])|3?\{[\w,. ]{1,80}\})"


def is_below(runtime: str, version: str, minimum: str) -> bool:
    if runtime == "Java":  # 1.8 is 8
        version, minimum = version.removeprefix("1."), minimum.removeprefix("1.")
    return _numbers(version) < _numbers(minimum)


def versions_in(document: Document, runtime: Runtime) -> Iterator[tuple[Occurrence, str]]:
    """Yield each version of the runtime that the file names, without its patch level."""
    text = document.text
    whole = [(0, len(text))] if document.name in runtime.version_files else []
    stretches = whole or [found.span("versions") for found in _labelled(runtime).finditer(text)]
    if "matrix." in text:  # a matrix may call its versions anything
        chosen = rf"(?:{runtime.labels}){_SUFFIX}: *\W{{3,5}}matrix\.([\w-]+)"
        for key in set(re.findall(chosen, text)):
            stretches += [found.span(1) for found in re.finditer(rf"(?<![\w-]){key}({_LIST})", text)]
    for start, end in dict.fromkeys(stretches):
        for found in _version(runtime).finditer(text[start:end]):
            word = _word(document, start + found.start(1), start + found.end())
            if not word.follows(r"\w\.\w+/\S+ $"):  # a module's own version: example.com/sdk-go v1.20.0
                yield word, found[1]
    for tags in re.finditer(_TAGS, text) if runtime.name == "Python" else ():
        is_factored = "3{" in tags[0]
        for found in re.finditer(r"(\d{1,2})" if is_factored else r"3\.?(\d{1,2})", tags[0]):
            if not (is_factored and tags[0][found.end()] == "{"):
                yield (
                    _word(document, tags.start() + found.start(), tags.start() + found.end()),
                    f"3.{found[1]}",
                )


def _word(document: Document, start: int, end: int) -> Occurrence:
    """Widen a number to the word that holds it, such as `v18` or `py39`."""
    number = Occurrence(document, start, end)
    before, after = (re.split(r"(?a)\W", side, maxsplit=1)[0] for side in (number.before[::-1], number.after))
    return Occurrence(document, start - len(before), end + len(after))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version))


@cache
def _version(runtime: Runtime) -> re.Pattern[str]:
    return re.compile(rf"(?:(?<=%20)|(?<=%7C)|(?<![\d.%]))({runtime.version})(?:\.\d+)*(?!\d)")


@cache
def _labelled(runtime: Runtime) -> re.Pattern[str]:
    one = rf"(?:{runtime.version})(?:\.[\dx]+)*(?!\d)"
    joint = rf"""(?:[ ,/|`"'*–-]|%20|%7C|{cues.source("version_joint")}){{1,8}}v?"""
    run = rf"(?:{cues.source('version_link')}| = \{{ ?version)?{_GAP}{one}(?:{joint}{one}){{0,12}}"
    return re.compile(rf"(?<![a-z\d])(?:{runtime.labels}){_SUFFIX}(?P<versions>{_LIST}|{run})", re.IGNORECASE)
