"""The tree-sitter query for Rust."""

from looseends.consequences.declarations.languages.language import Language

RUST = Language(
    name="rust",
    suffixes=("rs",),
    grammar="tree_sitter_rust:language",
    query="""
    (function_item name: (_) @symbol) @function
    (function_signature_item name: (_) @symbol) @function
    (struct_item name: (_) @variable) @type
    (enum_item name: (_) @variable) @type
    (trait_item name: (_) @variable) @type
    (impl_item) @type
    (impl_item trait: (_) @inherits)
    (type_item name: (_) @variable)
    (const_item name: (_) @variable)
    (static_item name: (_) @variable)
    (mod_item name: (_) @variable)
    (macro_definition name: (_) @variable)
    (enum_variant name: (_) @variable)
    (field_declaration name: (_) @variable)
    (parameter pattern: (identifier) @parameter)

    (use_declaration argument: (scoped_identifier path: (_) @module name: (_) @imported))
    (use_declaration
      argument: (use_as_clause
        path: (scoped_identifier path: (_) @module name: (_) @imported) alias: (_) @alias))
    (use_declaration argument: (scoped_use_list path: (_) @module list: (use_list (identifier) @imported)))
    (use_wildcard) @wildcard
    """,
)
