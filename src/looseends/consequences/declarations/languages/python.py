"""The tree-sitter query for Python."""

import builtins

from looseends.consequences.declarations.languages.language import Language

PYTHON = Language(
    name="python",
    suffixes=("py", "pyi"),
    grammar="tree_sitter_python:language",
    constructors=("__init__", "__new__"),
    builtins=frozenset(dir(builtins)),
    names_arguments=True,
    query="""
    (function_definition name: (identifier) @symbol) @function
    (class_definition name: (identifier) @symbol) @type
    (class_definition superclasses: (argument_list (_) @inherits (#not-eq? @inherits "object")))
    (assignment left: (identifier) @variable)
    (assignment left: (attribute object: (identifier) @_self attribute: (_) @member) (#eq? @_self "self"))
    (parameters (identifier) @parameter)
    (typed_parameter . (identifier) @parameter)
    (default_parameter name: (identifier) @parameter)
    (typed_default_parameter name: (identifier) @parameter)

    (import_statement name: (dotted_name) @module)
    (import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
    (import_from_statement module_name: (_) @module name: (dotted_name) @imported)
    (import_from_statement
      module_name: (_) @module name: (aliased_import name: (_) @imported alias: (_) @alias))
    (wildcard_import) @wildcard
    (function_definition name: (identifier) @wildcard (#eq? @wildcard "__getattr__"))
    """,
)
