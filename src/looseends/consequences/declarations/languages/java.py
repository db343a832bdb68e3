"""The tree-sitter query for Java."""

from looseends.consequences.declarations.languages.language import Language

JAVA = Language(
    name="java",
    suffixes=("java",),
    grammar="tree_sitter_java:language",
    folder_is_scope=True,
    builtins=frozenset("compareTo getMessage hashCode toString valueOf".split()),
    namespace="jvm",
    query="""
    (class_declaration name: (_) @symbol) @type
    (interface_declaration name: (_) @symbol) @type
    (enum_declaration name: (_) @symbol) @type
    (record_declaration name: (_) @symbol) @type
    (annotation_type_declaration name: (_) @symbol) @type
    (superclass (_) @inherits)
    (super_interfaces (type_list (_) @inherits))
    (method_declaration name: (_) @symbol) @function
    (constructor_declaration) @function
    (annotation_type_element_declaration name: (_) @symbol)
    (field_declaration declarator: (variable_declarator name: (_) @symbol))
    (constant_declaration declarator: (variable_declarator name: (_) @symbol))
    (enum_constant name: (_) @symbol)
    (formal_parameter name: (_) @parameter)

    (import_declaration (scoped_identifier scope: (_) @module name: (_) @imported))
    (import_declaration (asterisk) @wildcard)
    (import_declaration (scoped_identifier) @wildcard (#match? @wildcard "^lombok"))
    """,
)
