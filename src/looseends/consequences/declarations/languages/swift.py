"""The tree-sitter query for Swift."""

from looseends.consequences.declarations.languages.language import Language

SWIFT = Language(
    name="swift",
    suffixes=("swift",),
    grammar="tree_sitter_swift:language",
    constructors=("init",),
    builtins=frozenset(
        """CodingKeys allCases compactMap debugDescription errorDescription firstIndex hashValue isEmpty
        localizedDescription rawValue""".split()
    ),
    namespace="swift",
    names_arguments=True,
    marks_overrides=True,
    query="""
    ; An extension is a class_declaration whose name is a user_type: it owns members and declares no type.
    (class_declaration) @type
    (class_declaration name: (type_identifier) @symbol)
    (protocol_declaration name: (_) @symbol) @type
    (inheritance_specifier) @inherits
    (typealias_declaration name: (type_identifier) @variable)
    (associatedtype_declaration name: (type_identifier) @symbol)
    (function_declaration name: (simple_identifier) @variable) @function
    (protocol_function_declaration name: (simple_identifier) @symbol) @function
    [(init_declaration) (deinit_declaration) (computed_property) (lambda_literal) (willset_didset_block)]
      @function
    (property_declaration name: (pattern bound_identifier: (_) @variable))
    (protocol_property_declaration name: (pattern bound_identifier: (_) @symbol))
    (enum_entry name: (simple_identifier) @symbol)
    ; Callers write the label, which comes first.
    (parameter . (simple_identifier) @parameter (#not-eq? @parameter "_"))

    ((attribute) @wildcard (#eq? @wildcard "@dynamicMemberLookup"))
    """,
)
