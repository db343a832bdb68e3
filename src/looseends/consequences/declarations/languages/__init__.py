"""The languages whose declarations a parser confirms. To add one, write its module and list it here."""

from looseends.consequences.declarations.languages import (
    c,
    csharp,
    go,
    java,
    javascript,
    kotlin,
    php,
    python,
    ruby,
    rust,
    shell,
    swift,
    typescript,
)
from looseends.consequences.declarations.languages.language import Language

LANGUAGES = (
    python.PYTHON,
    javascript.JAVASCRIPT,
    typescript.TYPESCRIPT,
    typescript.TSX,
    go.GO,
    rust.RUST,
    java.JAVA,
    kotlin.KOTLIN,
    csharp.CSHARP,
    c.C,
    c.CPP,
    swift.SWIFT,
    ruby.RUBY,
    php.PHP,
    shell.SHELL,
)
BY_SUFFIX: dict[str, Language] = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
