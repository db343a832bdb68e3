"""The tree-sitter query for shell scripts."""

from looseends.consequences.declarations.languages.language import Language

SHELL = Language(
    name="shell",
    suffixes=("sh", "bash", "zsh", "bats"),
    grammar="tree_sitter_bash:language",
    builtins=frozenset("BASH_REMATCH BASH_SOURCE BASH_VERSINFO BASH_VERSION ZSH_VERSION".split()),
    namespace="shell",
    calls_without_brackets=True,
    query="""
    (function_definition name: (_) @symbol) @function
    (simple_expansion (variable_name) @read (#match? @read "^[A-Z][A-Z0-9]*_[A-Z0-9_]+$"))
    (expansion (variable_name) @read (#match? @read "^[A-Z][A-Z0-9]*_[A-Z0-9_]+$"))
    (variable_assignment name: (variable_name) @assigned)
    (declaration_command (variable_name) @assigned)
    (for_statement variable: (_) @assigned)
    (command name: (_) @_command argument: (word) @assigned
      (#any-of? @_command "read" "readarray" "mapfile" "getopts"))
    """,
)
