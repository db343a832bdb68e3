"""The tree-sitter query for Kotlin."""

from looseends.consequences.declarations.languages.language import Language

KOTLIN = Language(
    name="kotlin",
    suffixes=("kt",),
    grammar="tree_sitter_kotlin:language",
    constructors=("secondary_constructor",),
    builtins=frozenset("compareTo hashCode isEmpty isNotEmpty toList toString".split()),
    namespace="jvm",
    names_arguments=True,
    marks_overrides=True,
    query="""
    (class_declaration name: (_) @symbol) @type
    (object_declaration name: (_) @symbol) @type
    (delegation_specifier) @inherits
    (type_alias type: (identifier) @symbol)
    (function_declaration name: (_) @variable) @function
    [(primary_constructor) (secondary_constructor) (anonymous_initializer) (lambda_literal) (getter) (setter)]
      @function
    (property_declaration (variable_declaration (identifier) @variable))
    (source_file (function_declaration (user_type) @extended . name: (_) @extension))
    (source_file
      (property_declaration (user_type) @extended . (variable_declaration (identifier) @extension)))
    (enum_entry (identifier) @symbol)
    (class_parameter ["val" "var"] . (identifier) @member)
    (class_parameter (identifier) @parameter . ":")
    (parameter . (identifier) @parameter)

    (import (qualified_identifier (identifier) @imported .) @path . (identifier)? @alias .)
    """,
)
