"""The tree-sitter query for Ruby."""

from looseends.consequences.declarations.languages.language import Language

RUBY = Language(
    name="ruby",
    suffixes=("rb", "rake"),
    grammar="tree_sitter_ruby:language",
    constructors=("initialize",),
    builtins=frozenset(
        """as_json const_missing each_pair each_with_index initialize_copy instance_of is_a kind_of
        method_missing respond_to respond_to_missing to_ary to_hash to_json to_param to_path to_proc to_str
        to_sym ArgumentError RuntimeError StandardError""".split()
    ),
    namespace="ruby",
    names_arguments=True,
    calls_without_brackets=True,
    query="""
    (class name: (_) @symbol) @type
    (module name: (_) @symbol) @type
    (superclass (_) @inherits)
    [(method) (singleton_method)] @function
    ; Every object or class has these, whether it defines them or not.
    (method name: (_) @symbol (#not-match? @symbol "^(new|to_s|inspect|hash|dup|clone|freeze|send|class)$"))
    (singleton_method name: (_) @symbol (#not-match? @symbol "^(new|name|to_s|inspect|included|inherited)$"))
    (assignment left: [(constant) (scope_resolution)] @symbol)
    (operator_assignment left: (constant) @symbol)
    (alias name: (_) @symbol)
    (keyword_parameter name: (_) @parameter)
    (call !receiver method: (_) @_call arguments: (argument_list [(constant) (scope_resolution)] @inherits)
      (#any-of? @_call "include" "extend" "prepend"))
    (call !receiver method: (_) @_call arguments: (argument_list (simple_symbol) @member)
      (#match? @_call "^([cm]?attr(_reader|_writer|_accessor)?|class_attribute|delegate)$"))
    (call !receiver method: (_) @_call arguments: (argument_list . (simple_symbol) @member)
      (#any-of? @_call "alias_method" "alias_attribute" "define_method" "scope"))
    (call receiver: (_) @_type arguments: (argument_list (simple_symbol) @member)
      (#any-of? @_type "Struct" "Data"))

    (method name: (_) @wildcard (#eq? @wildcard "method_missing"))
    (call method: (_) @wildcard arguments: (argument_list . [(identifier) (string) (delimited_symbol) (call)])
      (#any-of? @wildcard "define_method" "define_singleton_method" "class_eval" "module_eval"))
    """,
)
