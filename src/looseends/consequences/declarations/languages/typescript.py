"""The tree-sitter query for TypeScript and TSX."""

from dataclasses import replace

from looseends.consequences.declarations.languages.javascript import GLOBALS, SHARED_QUERY
from looseends.consequences.declarations.languages.language import Language

TYPESCRIPT = Language(
    name="typescript",
    suffixes=("ts", "mts", "cts"),
    grammar="tree_sitter_typescript:language_typescript",
    constructors=("constructor",),
    builtins=GLOBALS,
    query=SHARED_QUERY
    + """
    (interface_declaration name: (_) @symbol) @type
    (type_alias_declaration name: (_) @symbol) @type
    (enum_declaration name: (_) @symbol) @type
    (abstract_class_declaration name: (_) @symbol) @type
    (function_signature name: (_) @symbol) @function
    (method_signature name: (property_identifier) @symbol) @function
    (abstract_method_signature name: (property_identifier) @symbol) @function
    (property_signature name: (property_identifier) @variable)
    (public_field_definition name: (property_identifier) @symbol)
    (enum_body [(property_identifier) @symbol (enum_assignment name: (property_identifier) @symbol)])
    (required_parameter pattern: (identifier) @parameter)
    (optional_parameter pattern: (identifier) @parameter)
    (required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @parameter))
    """,
)
TSX = replace(TYPESCRIPT, name="tsx", suffixes=("tsx",), grammar="tree_sitter_typescript:language_tsx")
