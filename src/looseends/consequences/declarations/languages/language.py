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
    @extension, @extended   a name that is declared outside a type and used as its member, and the type
    @inherits   the name of a type from which the nearest @type has members
    @module, @imported, @alias   one import; without @imported, the module itself is bound
    @path       in place of @module, where the grammar has one node for the module and the name
    @read, @assigned   a variable that is read and never assigned comes from the environment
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
    namespace: str = ""
    """Set where code can use a name without importing it. Languages that call each other have the same."""
    names_arguments: bool = False
    """Whether a caller can write a parameter's name."""
    marks_overrides: bool = False
    """Whether a member that replaces an inherited one says so."""
    calls_without_brackets: bool = False
    unparsed: str = ""
    """A pattern for text that would mislead the grammar, and is blanked first."""
