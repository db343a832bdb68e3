"""The tree-sitter query for Go."""

from looseends.consequences.declarations.languages.language import Language

GO = Language(
    name="go",
    suffixes=("go",),
    grammar="tree_sitter_go:language",
    folder_is_scope=True,
    query="""
    (function_declaration name: (_) @symbol) @function
    (method_declaration name: (_) @symbol) @function
    (func_literal) @function
    (type_spec name: (_) @variable) @type
    (type_alias name: (_) @variable)
    (method_elem name: (_) @symbol)
    (field_declaration name: (_) @variable)
    (const_spec name: (identifier) @variable)
    (var_spec name: (identifier) @variable)
    (parameter_declaration name: (_) @parameter)

    (import_spec name: (package_identifier)? @alias path: (_) @module)
    (import_spec name: (dot) @wildcard)
    """,
)
