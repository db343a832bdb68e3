"""The tree-sitter queries for C and C++. Callers never name a parameter, so none is declared."""

from looseends.consequences.declarations.languages.language import Language

_SHARED_QUERY = """
    (function_definition declarator: (_) @symbol) @function
    (declaration declarator: (_) @variable)
    (field_declaration declarator: (_) @variable)
    (type_definition declarator: (_) @variable)
    (struct_specifier name: (_) @variable body: (_)) @type
    (union_specifier name: (_) @variable body: (_)) @type
    (type_definition type: (struct_specifier !name body: (_))) @type
    (enum_specifier name: (_) @variable body: (_))
    (enumerator name: (_) @variable)
    (preproc_def name: (_) @symbol)
    (preproc_function_def name: (_) @symbol)

    ((preproc_arg) @wildcard (#match? @wildcard "##"))
"""
# The grammars cannot expand macros, and misread `class ACME_API Store` or `ACME_INLINE void load()`.
_DECORATING_MACRO = (
    r"(?<!define )\b(?:[A-Z][A-Z0-9]*+_){0,4}"
    r"(?:API|EXPORTS?|EXTERN|PUBLIC|INLINE|CONSTEXPR\d*|NOEXCEPT|NODISCARD|NORETURN|DEPRECATED|OVERRIDE|FINAL"
    r"|(?:BEGIN|END)_(?:NAMESPACE|DECLS)|NAMESPACE_(?:BEGIN|END))\b(?:\([^()\n]{0,200}\))?(?=\s++[\w{~#}]|;)"
)
# What projects define for themselves until the platform has it.
_STANDARD = frozenset(
    """_GNU_SOURCE _POSIX_C_SOURCE _XOPEN_SOURCE _CRT_SECURE_NO_WARNINGS WIN32_LEAN_AND_MEAN PATH_MAX SIZE_MAX
    c_str clock_gettime const_iterator emplace_back int32_t int64_t make_shared make_unique push_back
    size_t size_type ssize_t static_assert string_view thread_local to_string uint8_t uint16_t uint32_t
    uint64_t va_copy value_type""".split()
)

C = Language(
    name="c",
    suffixes=("c",),
    grammar="tree_sitter_c:language",
    builtins=_STANDARD,
    namespace="c",
    unparsed=_DECORATING_MACRO,
    query=_SHARED_QUERY,
)
CPP = Language(
    name="cpp",
    suffixes=("h", "cc", "cpp", "cxx", "hh", "hpp", "hxx", "inl", "ipp", "ino"),
    grammar="tree_sitter_cpp:language",
    builtins=_STANDARD,
    namespace="c",
    unparsed=_DECORATING_MACRO,
    query=_SHARED_QUERY
    + """
    (class_specifier name: (_) @variable body: (_)) @type
    (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherits)
    (lambda_expression) @function
    (alias_declaration name: (_) @variable)
    (concept_definition name: (_) @variable)

    (using_declaration (qualified_identifier scope: (_) @module name: (identifier) @imported))
    """,
)
