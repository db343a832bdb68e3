"""The tree-sitter query for JavaScript, and the parts that TypeScript shares."""

from looseends.consequences.declarations.languages.language import Language

# An object's key declares something only if it holds a method or accessor, or the object is a
# top-level table. Elsewhere it is as likely an option for somebody else's function.
SHARED_QUERY = """
    [(function_declaration) (generator_function_declaration) (function_expression) (arrow_function)
     (method_definition)] @function
    [(class_declaration) (class)] @type
    (class_heritage) @inherits
    (function_declaration name: (_) @symbol)
    (generator_function_declaration name: (_) @symbol)
    (class_declaration name: (_) @symbol)
    (method_definition name: (property_identifier) @symbol)
    (variable_declarator name: (identifier) @variable)
    (export_specifier alias: (identifier) @symbol)
    (assignment_expression left: (member_expression object: (this) property: (_) @member))
    (assignment_expression
      left: (member_expression property: (_) @symbol) right: [(function_expression) (arrow_function)])
    (assignment_expression
      left: (member_expression object: (_) @_owner property: (_) @symbol)
      (#match? @_owner "(^|[.])(exports|prototype)$"))
    (pair key: (property_identifier) @variable value: [(function_expression) (arrow_function)])
    (pair
      key: (property_identifier) @symbol
      value: (object (method_definition name: (_) @_get (#eq? @_get "get"))))
    (variable_declarator value: (object (pair key: (property_identifier) @variable)))

    (import_statement (import_clause (identifier) @alias) source: (_) @module)
    (import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
    (import_statement
      (import_clause (named_imports (import_specifier name: (_) @imported alias: (_)? @alias)))
      source: (_) @module)
    (export_statement (export_clause (export_specifier name: (_) @imported)) source: (_) @module)
    (variable_declarator
      name: [(identifier) @alias (object_pattern (shorthand_property_identifier_pattern) @imported)]
      value: (call_expression function: (identifier) @_call arguments: (arguments (string) @module))
      (#eq? @_call "require"))
    (export_statement "*" @wildcard)
"""
GLOBALS = frozenset(
    """AbortController AbortSignal AggregateError ArrayBuffer BigInt EventEmitter EventTarget FormData
    ReadableStream TextDecoder TextEncoder TypeError URLSearchParams WeakMap WebSocket WritableStream
    addEventListener clearTimeout globalThis hasOwnProperty isArray nextTick parseInt queueMicrotask
    requestAnimationFrame setImmediate setInterval setTimeout structuredClone toJSON toString
    forEach indexOf lastIndexOf startsWith endsWith querySelector
    valueOf __dirname __filename""".split()
)

JAVASCRIPT = Language(
    name="javascript",
    suffixes=("js", "jsx", "mjs", "cjs"),
    grammar="tree_sitter_javascript:language",
    constructors=("constructor",),
    builtins=GLOBALS,
    query=SHARED_QUERY
    + """
    (field_definition property: (property_identifier) @symbol)
    (formal_parameters
      [(identifier) @parameter
       (assignment_pattern left: (identifier) @parameter)
       (object_pattern (shorthand_property_identifier_pattern) @parameter)
       (object_pattern (object_assignment_pattern left: (_) @parameter))])
    """,
)
