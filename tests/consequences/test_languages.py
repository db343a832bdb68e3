"""What each grammar declares, and which callers of a removed name are listed."""

import subprocess
import sys

import pytest

from looseends.consequences.declarations import parser
from looseends.consequences.declarations.languages import BY_SUFFIX
from looseends.consequences.files.lexer import lex, syntax_of
from looseends.consequences.files.roles import role_of

# Symbols are written `Owner.name`, parameters `owner(name)` and environment variables `$NAME`.
OUTLINES = {
    "rb": (
        """module Acme::Core
          class Store < Base
            LIMIT = 1
            attr_reader :size, :path
            alias full? ready?
            alias_method :wipe!, :clear
            def initialize(file, mode: 1); local = 1; end
            def self.open!(wait:); end
            def name=(value); end
          end
        end""",
        """Acme.Core Core.Store Store.LIMIT Store.size Store.path Store.full Store.wipe Store.initialize
        Store(mode) Store.open open(wait) Store.name""",
    ),
    "php": (
        """<?php
        define('LIMIT', 2);
        function helper($text) { $local = 1; }
        class Store extends Base {
            const MODE = OTHER;
            public int $size = 1;
            function __construct(private int $path) {}
        }
        enum Level { case Low; }""",
        """LIMIT helper helper(text) Store Store.MODE Store.size Store.__construct Store.path Store(path)
        Level Level.Low""",
    ),
    "cs": (
        """namespace Acme;
        record Point(int Left);
        class Store(int seed) : Base {
            int size = 1;
            event Handler Changed;
            string Path { get; }
            Store(int mode) {}
            void Load(int wait) { var local = 1; }
        }
        enum Level { Low }""",
        """Point Point.Left Point(Left) Store Store(seed) Store.size Store.Changed Store.Path Store(mode)
        Store.Load Load(wait) Level Level.Low""",
    ),
    "c": (
        """#define LIMIT 1
        #define MAX(a, b) a
        typedef struct { int size; char *path[2]; } store_t;
        typedef int (*handler)(int code);
        enum level { LOW };
        struct other *shared = 0;
        ACME_API const char **load(int wait);
        static void save(void) { int local = 1; }""",
        "LIMIT MAX store_t store_t.size store_t.path handler level LOW shared load save",
    ),
    "hpp": (
        """#define ACME_API
        namespace acme {
        class Forward;
        class ACME_API Store : public Base {
            int size = 1;
            int &load(int wait) const ACME_NOEXCEPT;
        };
        using Handle = int;
        template <class T> ACME_INLINE void acme::Box<T>::save() { Lock local(mutex); }
        }""",
        "ACME_API Store Store.size Store.load Handle Box.save",
    ),
    "kt": (
        """typealias Handle = Int
        class Store(val path: String, mode: Int = other) : Base() {
            constructor(seed: Int) : this("")
            companion object {
                const val LIMIT = 1
            }
            fun load(wait: Int) { val local = 1 }
        }
        fun String.shout() = 1
        enum class Level { LOW }
        """,
        """Handle Store Store.path Store(path) Store(mode) Store(seed) Store.LIMIT Store.load load(wait) shout
        String.shout Level Level.LOW""",
    ),
    "swift": (
        """struct Store: Base {
            var size: Int { let local = 1 }
            init(at path: String, _ mode: Int) {}
        }
        extension Acme.Box { func load(wait: Int) -> Int {} }
        enum Level { case low, high(Int) }
        protocol Source { var name: String { get } }""",
        "Store Store.size Store(at) Box.load load(wait) Level Level.low Level.high Source Source.name",
    ),
    "sh": (
        """function load-all { local OWN_NAME=1; echo "$OWN_NAME ${ACME_TOKEN}"; }
        log::warn() { read -r A_LINE; echo $A_LINE $ACME_LEVEL; }""",
        "load-all log.warn $ACME_TOKEN $ACME_LEVEL",
    ),
}


def written(declaration):
    name, kind, owner, *_ = declaration
    spellings = {"env": f"${name}", "parameter": f"{owner}({name})"}
    return spellings.get(kind, f"{owner}.{name}" if owner else name)


@pytest.mark.parametrize("suffix", OUTLINES)
def test_outline(suffix):
    code, expected = OUTLINES[suffix]
    assert set(map(written, parser.parse(code, BY_SUFFIX[suffix]).declarations)) == set(expected.split())


@pytest.mark.parametrize(
    ("suffix", "code", "expected"),
    [
        ("kt", "import a.b.C as D\nimport a.b.e\n", [("D", "a.b", "C"), ("e", "a.b", "e")]),
        ("php", r"<?php use A\B\C as D; use A\{E};", [("D", r"A\B", "C"), ("E", "A", "E")]),
        ("cs", "using A.B; using D = A.C;", [("D", "A", "C")]),
        ("cpp", "using std::swap;", [("swap", "std", "swap")]),
    ],
)
def test_imports(suffix, code, expected):
    assert parser.parse(code, BY_SUFFIX[suffix]).imports == expected


def test_a_grammar_is_imported_only_to_parse_its_language():
    code = """
import sys
from looseends.consequences.declarations import outline
outline.parser.parse("", outline.BY_SUFFIX["rb"])
print(*{name.partition(".")[0] for name in sys.modules if name.startswith("tree_sitter_")})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["tree_sitter_ruby"]


@pytest.mark.parametrize(
    ("path", "code", "comments", "strings"),
    [
        ("a.rb", "=begin\none\n=end\nx = <<~SQL\n # two\nSQL\ncode # three", "one three", "two"),
        ("a.php", "#[code]\n# one\n$x = <<<EOT\n// two\nEOT;\ncode", "one", "two"),
        ("a.cs", 'x = @"two\\"; code // one', "one", "two"),
        ("a.cpp", 'x = R"x(\n// two )" )x"; code // one', "one", "two"),
    ],
)
def test_comments_and_strings(path, code, comments, strings):
    spans = list(lex(code, syntax_of(path, code)))
    for region, words in (("COMMENT", comments), ("STRING", strings)):
        text = " ".join(code[span.start : span.end] for span in spans if span.region.name == region)
        assert [word for word in ("one", "two", "three", "code") if word in text] == words.split()


ROLES = {
    "TEST": """lib/a_spec.rb src/StoreTests.cs Acme.Tests/Helper.cs AcmeTests.Lib/Helper.cs Tests/A/B.swift
        AppUITests/A.swift a/src/commonTest/kotlin/A.kt ci/smoke.bats src/StoreTest.php""",
    "CONFIG": """Package.swift src/Acme.csproj A.Tests/A.csproj Directory.Build.props meson.build
        cmake/flags.cmake a.podspec build.gradle.kts phpunit.xml.dist Gemfile pom.xml""",
    "CI": "Rakefile fastlane/Fastfile Makefile.am",
    "FOREIGN": """external/zlib/zlib.c deps/lua/src/a.lua src/3rdparty/a.cpp include/acme/bundled/core.h
        Pods/Kit/A.swift App/wwwroot/lib/jquery/a.js acme/extern/six.py Form.Designer.cs""",
    "SOURCE": """src/Latest.cs Sources/Spec2/ProjectSpec.swift src/main/kotlin/com/example/SpeedTest.kt
        app/api/deps/auth.py src/external/stripe.ts src/main/java/a/extern/b/C.java internal/pods/a.go""",
    "DOCS": "docs/external/guide.md",
}


@pytest.mark.parametrize("role", ROLES)
def test_roles(role):
    assert [path for path in ROLES[role].split() if role_of(path).name != role] == []


# The declaring file, with the lines that go marked `-`, and the files whose last line still uses them.
CALLERS = {
    "ruby": (
        "lib/store.rb",
        "class Store\n-  def self.load_corpus?; end\nend",
        {"lib/app.rb": "Store.load_corpus?", "spec/store_spec.rb": "expect(subject.load_corpus?)"},
    ),
    "php": (
        "src/Store.php",
        "<?php\nnamespace Acme;\nclass Store {\n-  function loadCorpus() {}\n}",
        {"src/Web/App.php": "<?php\nuse Acme\\Store;\n$store->loadCorpus();"},
    ),
    "csharp": (
        "Acme/Store.cs",
        "class Store : IDisposable {\n-  public void LoadCorpus() {}\n}",
        {"Acme.Tests/Checks.cs": "class Checks { void Run(Store store) {\nstore.LoadCorpus(); } }"},
    ),
    "c": (
        "include/acme.h",
        "int stay(void);\n-#define LOAD_CORPUS(x) x",
        {"src/main.c": "int main(void) {\nreturn LOAD_CORPUS(1); }"},
    ),
    "cpp": (
        "include/acme.h",
        "namespace acme {\n-inline void load_corpus() {}\n}",
        {"tests/all.cpp": "void run() {\nacme::load_corpus(); }"},
    ),
    "kotlin": (
        "src/main/kotlin/Store.kt",
        "package io.acme\nfun stay() = 1\n-fun String.loadCorpus() = 1",
        {"src/main/kotlin/App.kt": "package io.acme\nval size = name.loadCorpus()"},
    ),
    "swift label": (
        "Sources/Store.swift",
        "struct Store {\n  init(\n-    maxWait: Int,\n    size: Int) {}\n}",
        {"Tests/All.swift": "let store = Store(maxWait: 1, size: 2)"},
    ),
    "shell": (
        "lib/store.sh",
        "stay() { :; }\n-load_corpus() { :; }",
        {"bin/run": "#!/bin/bash\nif load_corpus; then :; fi", "test/a.bats": "run load_corpus"},
    ),
}
NOT_CALLERS = {
    "the definition stays": (
        "store.h",
        "int stay(void);\n-int load_corpus(void);",
        {"store.c": "int load_corpus(void) { return 1; }", "README.md": "Call `load_corpus()`."},
    ),
    "a dependency's parent": (
        "app/store.rb",
        "class Store < Rails::Record\n-  def load_corpus; end\nend",
        {"app/run.rb": "Store.new.load_corpus"},
    ),
    "an override": (
        "Store.kt",
        "class Store : Base() {\n-  override fun loadCorpus() {}\n}",
        {"App.kt": "val size = Store().loadCorpus()"},
    ),
    "imported from a dependency": (
        "src/Store.php",
        "<?php\nnamespace Acme;\n-class CorpusLoader {}",
        {"src/App.php": "<?php\nuse Other\\CorpusLoader;\nnew CorpusLoader();"},
    ),
    "another class's member": (
        "Store.cs",
        "class Store {\n-  void LoadCorpus() {}\n}",
        {"App.cs": "class App { void Run() { client.LoadCorpus(); Other.LoadCorpus(); } }"},
    ),
    "a module of that name": (
        "Sources/Spec.swift",
        "struct Stay {}\n-struct CorpusLoader {}",
        {"Sources/App.swift": "import CorpusLoader"},
    ),
    "what every class has": (
        "lib/store.rb",
        "class Store\n-  def self.new; end\nend",
        {"lib/app.rb": "Store.new"},
    ),
    "a wrapper": (
        "store.hpp",
        "int stay();\n-int load_corpus() { return other::load_corpus(); }",
        {"main.cpp": "using namespace other;\nint main() { return load_corpus(); }"},
    ),
    "made up on demand": (
        "src/Store.php",
        "<?php\nclass Store {\n  function __call($a, $b) {}\n-  function loadCorpus() {}\n}",
        {"src/App.php": "<?php\n(new Store)->loadCorpus();"},
    ),
}


def remove_marked_lines(repo, path, code, others):
    lines = code.split("\n")
    before = "".join(f"{line.removeprefix('-')}\n" for line in lines)
    repo.change({path: before} | others, {path: "".join(f"{line}\n" for line in lines if line[0] != "-")})


@pytest.mark.parametrize("case", CALLERS)
def test_callers_are_listed(repo, case):
    path, code, callers = CALLERS[case]
    remove_marked_lines(repo, path, code, callers)
    [places] = repo.listed().values()
    assert sorted(places) == sorted(f"{file}:{len(text.splitlines())}" for file, text in callers.items())


@pytest.mark.parametrize("case", NOT_CALLERS)
def test_a_name_that_something_else_supplies(repo, case):
    remove_marked_lines(repo, *NOT_CALLERS[case])
    assert repo.listed() == {}


def test_a_caller_that_outlasts_many_commits_works(repo):
    remove_marked_lines(repo, *CALLERS["c"])
    for _ in range(11):
        repo.commit({})
    assert repo.listed() == {}


def test_a_file_that_makes_way_for_a_dependency(repo):
    before = {"Sources/Loader.swift": "class CorpusLoader {}\n", "Sources/App.swift": "CorpusLoader()\n"}
    repo.change(before, {"Sources/Loader.swift": None, "Package.swift": '.package(url: "loader")\n'})
    assert repo.listed() == {}


SHIMS = {
    "a.cs": "class A {\n[Obsolete]\nvoid NAME() {}\n}",
    "a.kt": '@Deprecated(\n  "Gone",\n  ReplaceWith("other()"),\n)\nfun NAME() {}',
    "a.swift": '@available(*, unavailable, renamed: "other")\nfunc NAME() {}',
    "a.hpp": "[[deprecated]]\nvoid NAME();",
    "a.c": "ACME_DEPRECATED void NAME(void);",
    "a.rb": "def NAME; end\ndeprecate :NAME, :other, 2030, 1",
}


def test_a_deprecated_declaration_does_not_keep_its_name_alive(repo):
    names = {path: f"load_{path[2:]}_corpus" for path in SHIMS}
    readme = "".join(f"Call `{name}()`.\n\n" for name in names.values())
    old = "".join(f"def {name}(): pass\n" for name in names.values())
    shims = {path: code.replace("NAME", names[path]) + "\n" for path, code in SHIMS.items()}
    repo.change({"core.py": old, "README.md": readme}, {"core.py": "\n"} | shims)
    assert set(repo.listed()) == set(names.values())


FLAGS = {
    "thor.rb": ("method_option :dry_thor, type: :boolean", "--dry-thor"),
    "bare.rb": ('o.on "-d", "--dry-bare" do end', "--dry-bare"),
    "switch.rb": ('o.on("--[no-]dry-switch")', "--dry-switch"),
    "a.php": ("<?php $this->addOption('dry-symfony', null);", "--dry-symfony"),
    "b.php": ("<?php $signature = 'sync {--dry-laravel=}';", "--dry-laravel"),
    "a.cs": ('var o = new Option<bool>(new[] { "-d", "--dry-net" });', "--dry-net"),
    "b.cs": ("[Option('d', \"dry-verb\")] bool D;", "--dry-verb"),
    "a.cpp": ('app.add_flag("-d,--dry-eleven", d);', "--dry-eleven"),
    "b.cpp": ('o.add_options()("d,dry-opts", "Help");', "--dry-opts"),
    "a.kt": ('val d by option("-d", "--dry-clikt")', "--dry-clikt"),
    "a.swift": ('@Flag(name: .customLong("dry-swift")) var d = false', "--dry-swift"),
    "a.sh": ("case $1 in\n  ( '-d' | '--dry-shell' ) d=1 ;;\nesac", "--dry-shell"),
}
VARIABLES = {
    "env.rb": ('ENV.key?("ACME_RUBY")', "ACME_RUBY"),
    "env.php": ("<?php $_SERVER['ACME_PHP'];", "ACME_PHP"),
    "env.cs": ('Environment.GetEnvironmentVariable("ACME_NET");', "ACME_NET"),
    "env.swift": ('ProcessInfo.processInfo.environment["ACME_SWIFT"]', "ACME_SWIFT"),
    "env.sh": ('echo "$ACME_SHELL"', "ACME_SHELL"),
}


@pytest.mark.parametrize(("cases", "sentence"), [(FLAGS, "Run `acme {}`."), (VARIABLES, "Set `{}`.")])
def test_conventions(repo, cases, sentence):
    names = {name for _, name in cases.values()}
    pages = {f"docs/page{at}.md": sentence.format(name) for at, name in enumerate(sorted(names))}
    files = {path: f"{code}\n" for path, (code, _) in cases.items()}
    repo.change(files | pages | {"README.md": "# acme\n"}, dict.fromkeys(cases, "\n"))
    assert set(repo.listed()) == names
