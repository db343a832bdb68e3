"""The record that describes a language to the parser."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """A grammar, and a tree-sitter query with these captures.

    @symbol     a name that is declared wherever it stands
    @variable   a name that is declared, unless it is local to a function
    @member     a name that belongs to the nearest @type, even inside a function
    @parameter  a name that belongs to the nearest @function
    @function, @type   the nodes that open a scope
    @inherits   a node within a @type which shows that it has members from elsewhere
    @module, @imported, @alias   one import; without @imported, the module itself is bound
    @wildcard   a node through which the file gains names that it does not spell out
    """

    name: str
    suffixes: tuple[str, ...]
    grammar: str
    """`module:function`, imported when first needed."""
    query: str
    constructors: tuple[str, ...] = ()
    builtins: frozenset[str] = frozenset()
    folder_is_scope: bool = False
    """Whether files in one folder see each other's names without an import."""
