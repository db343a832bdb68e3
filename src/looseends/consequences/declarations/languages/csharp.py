"""The tree-sitter query for C#."""

from looseends.consequences.declarations.languages.language import Language

CSHARP = Language(
    name="csharp",
    suffixes=("cs",),
    grammar="tree_sitter_c_sharp:language",
    builtins=frozenset(
        """CompareTo DisposeAsync GetEnumerator GetHashCode GetType IsExternalInit ToArray ToDictionary
        ToHashSet ToList ToString TryGetValue""".split()
    ),
    namespace="dotnet",
    names_arguments=True,
    marks_overrides=True,
    query="""
    (class_declaration name: (_) @symbol) @type
    (struct_declaration name: (_) @symbol) @type
    (interface_declaration name: (_) @symbol) @type
    (record_declaration name: (_) @symbol) @type
    (enum_declaration name: (_) @symbol) @type
    (base_list (_) @inherits)
    (method_declaration name: (_) @symbol) @function
    (delegate_declaration name: (_) @symbol) @function
    [(constructor_declaration) (local_function_statement) (lambda_expression)] @function
    (class_declaration (parameter_list) @function)
    (record_declaration (parameter_list) @function)
    (record_declaration (parameter_list (parameter name: (_) @member)))
    (property_declaration name: (_) @symbol)
    (event_declaration name: (_) @symbol)
    (field_declaration (variable_declaration (variable_declarator name: (_) @symbol)))
    (event_field_declaration (variable_declaration (variable_declarator name: (_) @symbol)))
    (enum_member_declaration name: (_) @symbol)
    (parameter name: (_) @parameter)

    (using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: (_) @imported))
    ; A source generator may write the other part.
    (class_declaration (modifier) @wildcard (#eq? @wildcard "partial"))
    """,
)
