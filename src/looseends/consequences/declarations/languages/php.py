"""The tree-sitter query for PHP."""

from looseends.consequences.declarations.languages.language import Language

PHP = Language(
    name="php",
    suffixes=("php",),
    grammar="tree_sitter_php:language_php",
    constructors=("__construct",),
    builtins=frozenset(
        """__call __callStatic __clone __construct __destruct __get __invoke __isset __set __toString __unset
        getIterator getMessage jsonSerialize offsetExists offsetGet offsetSet offsetUnset
        BadMethodCallException InvalidArgumentException JsonException LogicException OutOfBoundsException
        RuntimeException UnexpectedValueException""".split()
    ),
    namespace="php",
    names_arguments=True,
    query="""
    (class_declaration name: (_) @symbol) @type
    (interface_declaration name: (_) @symbol) @type
    (trait_declaration name: (_) @symbol) @type
    (enum_declaration name: (_) @symbol) @type
    (base_clause (_) @inherits)
    (use_declaration [(name) (qualified_name)] @inherits)
    (function_definition name: (_) @symbol) @function
    (method_declaration name: (_) @symbol) @function
    [(anonymous_function) (arrow_function)] @function
    (const_element . (name) @symbol)
    (enum_case name: (_) @symbol)
    (property_element name: (variable_name (name) @symbol))
    (property_promotion_parameter name: (variable_name (name) @member @parameter))
    (simple_parameter name: (variable_name (name) @parameter))
    (function_call_expression
      function: (name) @_call arguments: (arguments . (argument (_ (string_content) @symbol)))
      (#eq? @_call "define"))

    (namespace_use_clause (qualified_name (namespace_name) @module (name) @imported) alias: (_)? @alias)
    (namespace_use_declaration
      (namespace_name) @module body: (_ (namespace_use_clause . (name) @imported alias: (_)? @alias)))
    (method_declaration name: (_) @wildcard (#any-of? @wildcard "__call" "__callStatic" "__get"))
    """,
)
