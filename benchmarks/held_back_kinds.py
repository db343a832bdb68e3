"""Plain heuristics for what a commit took away where it was declared, and for the lines that named it."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from held_back_history import CODE, Commit, File, setting_of

Names = Callable[[File, int, str], object]
Survives = Callable[[str, str], object]


@dataclass
class Thing:
    kind: str
    subject: str
    word: str  # every mention holds it
    names: Names  # does this line of the parent mean the thing?
    survives: Survives | None = None  # does this path and line, after the commit, show that it still exists?
    gone: Callable[[], bool] = lambda: True  # any other costly check, made only for sampled cases


def whole(name: str) -> str:
    return rf"(?<![\w-]){re.escape(name)}(?![\w-])"


def matching(pattern: str) -> Names:
    return lambda file, number, line: re.search(pattern, line)


def compound(name: str) -> bool:
    """Such a name cannot be taken for an English word."""
    return bool(re.search(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_][_.-][^\W_]", name))


def is_comment(line: str) -> bool:
    return bool(re.match(r"\s*(//|/?\*|#(?!\[|define)|<!--)", line))


def in_code(pattern: str, settings: str = "source") -> Survives:
    return lambda path, line: (
        setting_of(path) in settings.split() and not is_comment(line) and re.search(pattern, line)
    )


def used(name: str, settings: str = "source") -> Survives:
    """A name inside a sentence in quotes, such as a help text, does not keep the thing alive."""
    test = in_code(rf"(?<!\w){re.escape(name)}(?!\w)", settings)
    return lambda path, line: test(path, re.sub(r'"[A-Za-z][^"${]* \w+ \w+ [^"${]*"', "", line))


def found(pattern: str, text: str) -> set[str]:
    return {next(filter(None, m.groups()), "") for m in re.finditer(pattern, text, re.M)} - {""}


def dropped(pattern: str, file: File) -> list[str]:
    code = "\n".join(line for _, line, _ in file.removed_lines() if not is_comment(line))
    names = {name for name in found(pattern, code) if name in file.commit.followed}
    return sorted(names and names - found(pattern, file.added))


def lost(read: Callable[[str], set[str]], file: File) -> list[str]:
    return sorted(read(file.before) - read(file.after)) if file.removed else []


def nowhere(commit: Commit, files: str, read: Callable[[str], set[str]], name: str) -> Callable[[], bool]:
    return lambda: all(
        name not in read(commit.clone.text(commit.id, path))
        for path in commit.paths
        if re.search(files, path)
    )


def section(pattern: str, text: str) -> str:
    return "\n".join(re.findall(pattern, text, re.M | re.S))


def toml_keys(tables: str, text: str) -> set[str]:
    return found(r'^"?([\w-]+)"? *=', section(rf"^\[(?:{tables})\]\s*$(.*?)(?=^\[|\Z)", text))


def json_keys(objects: str, text: str) -> set[str]:
    return found(r'^\s*"([^"]+)":', section(rf'"(?:{objects})": *\{{(.*?)^\s*\}}', text))


def yaml_keys(parent: str, text: str) -> set[str]:
    keys = re.findall(r"^( +)([\w-]+):", section(rf"^{parent}:(.*?)(?=^\w|\Z)", text), re.M)
    return {key for indent, key in keys if indent == keys[0][0]}


SYMBOL = (
    r"^[ \t]*(?:[a-z]+(?:\(crate\))? )*(?:def|class|fn|fun|func|function|struct|enum|trait|interface|module"
    r"|protocol|type|object) (?:self\.|\([^)]*\) |<[^>]*> )?(?:\w+\.)?([A-Za-z_]\w+)"
    r"|^(?:export|pub) const (\w+)|^([A-Z][A-Z0-9_]+) = |^#define (\w+) |^(?:inline |static )?(\w+) ?\(\) \{"
    r"|^[ \t]*(?:public|protected|inline) (?:[\w<>\[\]?:,*&]+ ){1,4}[*&]?(\w+)(?:\(| \{ get)"
)


def owner_of(file: File, name: str) -> str:
    """The type that declares a member, or else the module."""
    number, line = next((n, text) for n, text, _ in file.removed_lines() if name in found(SYMBOL, text))
    if depth := len(line) - len(line.lstrip()):
        opening = rf"^[ \t]{{0,{depth - 1}}}(?:[a-z]+ )*(?:class|module|struct|interface|enum|impl) (\w+)"
        return ["", *re.findall(opening, file.above(number, number), re.M)][-1]
    # In other languages a file is no namespace, and the name may just have moved to its neighbour.
    return posixpath.basename(file.path).partition(".")[0] if file.path.endswith((".py", ".rs")) else ""


def symbols(file: File) -> Iterator[Thing]:
    for name in dropped(SYMBOL, file):
        if any(name in found(SYMBOL, other.added) for other in file.commit.files if name in other.added):
            if file.path.endswith(".py") and not re.search(whole(name), file.after):
                yield from moved_symbol(file, name)
            continue
        marked = rf"`{name}(\(.*\))?`|(?<!\w){name}\(|(::|new |import ){name}\b"
        pattern = whole(name) if compound(name) else marked
        users = "source" if compound(name) else "source tests examples scripts"
        yield Thing("symbol", name, name, matching(pattern), used(name, users))
        # The bare name may live on elsewhere, but its owner shows which one a line means.
        if not re.search(whole(name), file.after) and (owner := owner_of(file, name)):
            member = rf"\b{owner}(\.|::|#){name}\b"
            alive = in_code(member, "source tests examples")
            yield Thing("symbol", f"{owner}.{name}", name, matching(member), alive)


def moved_symbol(file: File, name: str) -> Iterator[Thing]:
    module = file.path.removeprefix("src/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    if re.search(rf"^(def|class) {name}\b", file.removed, re.M) and "import *" not in file.after:
        pattern = rf"(?<![\w.]){re.escape(module)}(\.| import (.*, )?){name}\b"
        yield Thing("qualified_name", f"{module}.{name}", name, matching(pattern), in_code(pattern))


def signatures(text: str) -> dict[str, set[str]]:
    """Parameter names by function, overloads together; a constructor goes by its class."""
    result: dict[str, set[str]] = {}
    owner = ""
    for m in re.finditer(r"\b(class|struct) (\w+)|\b(?:(?:def|fun|func|function) ([\w.]+)|init)\(", text):
        owner = m[2] or owner
        name = (m[3] or "__init__").rpartition(".")[2]
        if not m[2] and (inside := re.match(r"((?:[^()]|\([^()]*\))*)\)", text[m.end() : m.end() + 3000])):
            names = found(r"(?:^|,)\s*(?:va[lr] )?(\*\*|\w+)(?=\w*(?: \w+)?\s*(?:[:=,]|$))", inside[1])
            result.setdefault(owner if name in ("__init__", "initialize") else name, set()).update(names)
    return result


def called_with(function: str, name: str) -> Names:
    call = rf"\b{function}(\.new)?\((?:[^()]|\([^()]*\))*?(?<![\w\"']){name}(=| = |: )[^\n]*\Z"
    return lambda file, number, line: re.search(call, file.above(number, 12))


def parameters(file: File) -> Iterator[Thing]:
    passed = found(r"(?:[(,] ?|^ +|`)(\w{2,})(?:=| = |: |`)", file.commit.followed)
    if not file.path.endswith((".py", ".rb", ".kt", ".swift")) or not any(n in file.removed for n in passed):
        return
    after = signatures(file.after)
    for function, before in signatures(file.before).items():
        if function in after and "**" not in after[function]:
            for name in sorted((before - after[function]) & passed):
                yield Thing("parameter", f"{function}({name})", name, called_with(function, name))
                if compound(name):
                    yield Thing(
                        "parameter", f"{function}({name})", name, matching(f"`{name}[`=]"), used(name)
                    )


FLAG = (
    r"""(?:add_argument|[oO]ption\w*|\.on|Flag)\((?:["'][^"']*["'], *)?["'](?:-\w[, |]+)?--([a-z][\w-]+)"""
    r"""|^\s*(?:["']-\w["'], *)?["']--([a-z][\w-]+)["'], *(?:$|action|help)|long *[=(] *"([\w-]+)\""""
    r"|(?:[fF]lag\w*|\bfs?)(?:\(\))?\.(?:String|Bool|U?[iI]nt|Duration|Float)\w*"
    r"""\((?:&[\w.]+, *)?"([\w-]+)\""""
    r"""|^[ \t]*(?:-\w ?\| ?)?--([a-z][\w-]+)(?:=\*)? ?\)|(?:case|===?) ["']--([a-z][\w-]+)["']"""
    r"""|^[ \t]*(?:class_)?option :(\w+)"""
)
FLAG_FIELD = (
    r"(?:#\[(?:arg|clap|structopt)\([^\]]*\blong\b(?! *=)[^\]]*\]\s*(?:pub )?"
    r"|@(?:Flag|Option)\b[^@]*?var )(\w+)"
)


def flags(file: File) -> Iterator[Thing]:
    names = found(FLAG, file.removed) - found(FLAG, file.added) if "--" in file.commit.followed else set()
    if "--" in file.commit.followed and file.path.endswith((".rs", ".swift")):
        names |= set(lost(lambda text: found(FLAG_FIELD, text), file))
    for name in sorted(names):
        flag = "--" + re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()
        elsewhere = any(
            name in found(f"{FLAG}|{FLAG_FIELD}", f.added) for f in file.commit.files if name in f.added
        )
        if not elsewhere:
            # Go's flags also take one dash.
            pattern = whole(flag) + (f"|{whole(flag[1:])}" if file.path.endswith(".go") else "")
            yield Thing("flag", flag, flag[1:], matching(pattern), gone=undeclared(file.commit, name))


def undeclared(commit: Commit, name: str) -> Callable[[], bool]:
    alive = in_code(rf"""["' ]--{name}["'=)]|\.\w+\((&[\w.]+, *)?"{name}",|option :{name}\b""")
    return lambda: not any(alive(*row) for row in commit.grep(name))


ENV = (
    r"(?i:env\w*|environ\.get|env\.fetch|env::var\w*|getenvironmentvariable)"
    r"""(?:\(|\[|:| = )["']([A-Z][A-Z0-9_]{2,})["']"""
    r"""|\benv\.([A-Z][A-Z0-9_]{2,})|\$\{([A-Z][A-Z0-9_]{2,}):[-=]"""
)


def variables(file: File) -> Iterator[Thing]:
    for name in dropped(ENV, file):
        reads = in_code(rf"\$\{{?{name}\b|\benv\.{name}\b", "scripts ci config")
        alive = used(name)
        yield Thing(
            "env", name, name, matching(whole(name)), lambda p, s, a=alive, r=reads: a(p, s) or r(p, s)
        )


KEY = (
    r"""\b(?:yaml|toml|mapstructure|koanf|cfg):"([\w-]+)|Setting\(\s*"(\w+)"""
    r"""|\b(?:config|settings?|ko|viper)\.(?:[gG]et\w*|String|Bool|Int|Must\w+)\(["']([\w.-]+)["']"""
)
FIELD = (
    r"""^[ \t]*(?:pub |public |readonly |va[lr] |let )*["']?([A-Za-z][\w-]{2,})["']?\??(?:: | => )"""
    r"|^([A-Z][A-Z0-9_]+) = "
)


def keys(file: File) -> Iterator[Thing]:
    settings = re.search(r"(config|settings|options|defaults|schema)\w*(/\w+)?\.\w+$", file.path, re.I)
    for name in dropped(f"{KEY}|{FIELD}" if settings else KEY, file):
        key = re.escape(name)
        pattern = whole(name) if compound(name) else rf"""`{key}`|^\W*{key}["']? ?[:=]"""
        if not re.search(rf"\b{key}\b", file.after):
            users = "source" if compound(name) else "source config tests"
            yield Thing("config_key", name, name, matching(pattern), used(name, users))


ROUTE = (
    r"(?:\.(?i:get|post|put|patch|delete|route|handle|handlefunc|mount|path)|Mapping)"
    r"""\(["'](?:[A-Z]+ )?(/[^"' ]+)["'](?:,|\)$)"""
    r"""|\b(?:re_)?(?:path|url)\(r?["']\^?([\w-]+/[^"' $]*)\$?["'],|\br"(/[\w/-]+)(?:\(\\\..*)?\$\""""
)


def routes(file: File) -> Iterator[Thing]:
    for route in sorted(found(ROUTE, file.removed) - found(ROUTE, file.added)):
        parts = re.split(r"\(\?P[^)]*\)|\{[^}]*\}|<[^>]*>|:\w+|\*", "/" + route.strip("/"))
        word = max(parts, key=len).strip("/")
        if len(word) > 2:
            pattern = r"[^/\s]+".join(map(re.escape, parts)) + r"/?(?![\w/.-])"
            # A route that moved under a mount keeps its address, and the commit then adds its last word.
            last = whole(word.rpartition("/")[2])
            added = [r for f in file.commit.files if f.setting == "source" for r in found(ROUTE, f.added)]
            if not any(re.search(last, other) for other in added):
                alive = in_code(rf"""["'^/]{re.escape(word)}/?["'$]""")
                yield Thing("route", route, word, matching(pattern), alive)


def leads_to(old: str, commit: Commit) -> Names:
    def names(file: File, number: int, line: str) -> bool:
        line = re.sub(r"https?://\S*?/(?:blob|tree|raw)/(?:main|master)/|\$\{?\w+\}?/", " ", line)
        for token in re.findall(r"[\w.@/-]+", re.sub(r"\w+://\S+", "", line)):
            if "/" not in token and "." not in token.rstrip(".") and not token.endswith("file"):
                continue
            token = token.rstrip("./")
            readings = {
                posixpath.normpath(posixpath.join(base, token)) for base in ("", posixpath.dirname(file.path))
            }
            if old in readings and not readings & commit.paths:
                return True
            short = old.endswith("/" + token) and "." in posixpath.basename(token)
            if short and not any(f"/{path}".endswith("/" + token) for path in commit.paths):
                return True
        return False

    return names


def paths(file: File) -> Iterator[Thing]:
    commit = file.commit
    old = file.path if file.status in ("deleted", "renamed") else ""
    while old:
        word = posixpath.basename(old)
        if word in commit.followed and old not in commit.paths:
            # A file that is now ignored, or that code still writes, is made at run time.
            made = in_code(rf"(?<![\w/.-]){re.escape(old)}(?![\w.-])", "source never scripts")
            yield Thing(
                "path",
                old,
                word,
                leads_to(old, commit),
                lambda p, s, made=made: not p.endswith((".md", ".rst")) and made(p, s),
            )
        old = posixpath.dirname(old)


def modules(file: File) -> Iterator[Thing]:
    stem, suffix = posixpath.splitext(file.path)
    if file.status not in ("deleted", "renamed") or suffix not in (".py", ".java", ".kt", ".php", ".rs"):
        return
    # A Kotlin file need not be named after what it declares.
    if suffix == ".kt" and posixpath.basename(stem) not in found(SYMBOL, file.before):
        return
    stem = re.sub(r"/(__init__|mod)$", "", stem)
    parts = re.sub(r"^(.*/)?(src/main/\w+|src|lib)/", "", stem).split("/")
    if len(parts) > 1 and parts[-1] in file.commit.followed and stem not in file.commit.paths:
        start = r"(?<![\w.])" if suffix == ".py" else r"\b"
        pattern = start + r"(\.|::|\\+)".join(map(re.escape, parts)) + r"\b(?!\.(py|php)\b)"
        pattern += rf"|from {re.escape('.'.join(parts[:-1]))} import {re.escape(parts[-1])}$"
        if f"{stem}{suffix}" not in file.commit.paths:
            alive = in_code(pattern, "source tests")
            yield Thing("qualified_name", ".".join(parts), parts[-1], matching(pattern), alive)


def slugs(text: str) -> set[str]:
    prose = re.sub(r"^ *```.*?^ *```", "", text, flags=re.M | re.S)
    titles = found(r"^#{1,6} +(.+?)[ #\r]*$|^(\w.*)\n[=-]{3,}\r?$", prose)
    plain = {re.sub(r"[^\w -]", "", re.sub(r"\]\(.*?\)|<.*?>", "", t)).strip().lower() for t in titles}
    github = {title.replace(" ", "-") for title in plain}
    explicit = found(r"""(?:id|name)=["']([\w-]+)|\{ ?#([\w-]+)|^\.\. _([\w.-]+):$""", prose)
    return github | {re.sub("-+", "-", slug) for slug in github} | explicit


def links_to(page: str, slug: str) -> Names:
    def stem(path: str) -> str:
        return re.sub(r"/?(readme|index)$", "", re.sub(r"\.(mdx?|html)$", "", path.lower())).strip("/.")

    def names(file: File, number: int, line: str) -> bool:
        for target in re.findall(rf"([\w:./-]+)#{re.escape(slug)}(?![\w-])", line):
            if stem(posixpath.normpath(posixpath.join(posixpath.dirname(file.path), target))) == stem(page):
                return True
            if stem(page) and posixpath.basename(stem(target)) == posixpath.basename(stem(page)):
                return True
        return page.endswith(".rst") and bool(re.search(rf":ref:`([^`]*<)?{re.escape(slug)}>?`", line))

    return names


def anchors(file: File) -> Iterator[Thing]:
    if (
        file.status == "modified"
        and re.search(r"\.(mdx?|rst)$", file.path)
        and re.search(r"#\w|:ref:", file.commit.followed)
    ):
        for slug in lost(slugs, file):
            if not any(f".. _{slug}:" in other.added for other in file.commit.files):
                yield Thing("anchor", f"{file.path}#{slug}", slug, links_to(file.path, slug))


def requirements(text: str) -> set[str]:
    lists = section(r"(?:dependencies|requires?|dev|test|docs|lint)\w* ?= ?\[(.*?)\],?$", text)
    return found(r"""["']([A-Za-z][\w.-]+)(?:\[\w+\])? ?(?:[<>=~;][^"']*)?["']""", lists) | toml_keys(
        r"[\w.-]*dependencies", text
    )


def extras(text: str) -> set[str]:
    in_setup = found(r"""["']([\w-]+)["']: ?\[""", section(r"extras_require ?= ?\{(.*?)\}", text))
    return in_setup | toml_keys(r"project\.optional-dependencies|dependency-groups", text)


COMPOSE = r"compose[\w.-]*\.ya?ml$"
PYTHON = r"(pyproject\.toml|setup\.py)$"
# Kind, declaring files, the names that such a file declares, and a mention with NAME in it.
DECLARED: list[tuple[str, str, Callable[[str], set[str]], str]] = [
    (
        "script",
        r"(package|composer)\.json$",
        lambda t: json_keys("scripts", t),
        r"\b((npm|pnpm|yarn|bun|composer) (.* )?run(-script)?|pnpm|yarn|composer) NAME(?!:)",
    ),
    (
        "script",
        r"(?i)makefile$",
        lambda t: found(r"^(\w[\w/-]*) *:(?!=)", t),
        r"(^|[`$:@&] ?|^\s+)make ([\w=-]+ )*NAME",
    ),
    (
        "script",
        r"(?i)justfile$",
        lambda t: found(r"^@?(\w[\w-]*)[^:\n]*:(?!=)", t),
        r"(^|[`$:@&] ?|^\s+)just NAME",
    ),
    ("script", r"Rakefile$", lambda t: found(r"^\s*task :?(\w+)", t), r"\brake NAME"),
    ("script", r"noxfile\.py$", lambda t: found(r"^def (\w+)\(session", t), r"(-s|--session) NAME"),
    ("script", PYTHON, lambda t: toml_keys(r"[\w.]+\.scripts", t), r"(run |^\$ )NAME"),
    ("extra", PYTHON, extras, r"[\w.]\[([\w-]+, ?)*NAME(, ?[\w-]+)*\]|--(extra|group)[ =]NAME"),
    (
        "extra",
        r"Cargo\.toml$",
        lambda t: toml_keys(r"features|dependencies", t),
        r"""--features[ ="]+([\w-]+[, ])*NAME|feature = "NAME"|`NAME` feature""",
    ),
    (
        "service",
        COMPOSE,
        lambda t: yaml_keys("services", t),
        r"compose .*\b(up|run|exec|logs|build|restart|stop)( -\S+)* NAME|(://|@)NAME(:\d|/)"
        r"|(HOST|SERVER|host)\w*\W+NAME\W*$|`NAME` (service|container)",
    ),
    ("service", r"Dockerfile[^/]*$", lambda t: found(r"(?i)^FROM .* AS ([\w-]+)", t), r"target[:= ] ?NAME"),
    (
        "ci_job",
        r"^\.github/workflows/",
        lambda t: yaml_keys("jobs", t),
        r"[`\"]NAME[`\"] (CI )?job|job:? [`\"]NAME|(status|check)-success=NAME",
    ),
    (
        "ci_job",
        r"^\.github/workflows/",
        lambda t: found(r"""^name: ["']?([^"'\r\n]+)""", t),
        r"workflows/NAME/badge|workflows: .*NAME|workflow(%3A|:)NAME",
    ),
    (
        "dependency",
        r"(package|composer)\.json$",
        lambda t: json_keys(r"\w*[dD]ependencies|require(?:-dev)?", t),
        "NAME",
    ),
    ("dependency", PYTHON + r"|Cargo\.toml$", requirements, "NAME"),
    ("dependency", r"requirements[^/]*\.(txt|in)$", lambda t: found(r"^([A-Za-z][\w.-]+)", t), "NAME"),
    ("dependency", r"go\.mod$", lambda t: found(r"^\t(\S+) v\S+$", t), "NAME(?!/v[0-9])"),
    (
        "dependency",
        r"Gemfile$|\.gemspec$",
        lambda t: found(r"""(?:gem|dependency)[ (]["']([\w-]+)""", t),
        "NAME",
    ),
    (
        "dependency",
        r"pom\.xml$|\.csproj$",
        lambda t: found(r'<artifactId>([\w.-]+)|PackageReference Include="([\w.]+)', t),
        "NAME",
    ),
]


def listed(file: File) -> Iterator[Thing]:
    for kind, files, read, mention in DECLARED:
        if file.status == "renamed" or not re.search(files, file.path):
            continue
        for name in lost(read, file):
            names = matching(mention.replace("NAME", whole(name)))
            thing = Thing(kind, name, name, names, gone=nowhere(file.commit, files, read, name))
            if kind == "dependency":
                # It may be installed some other way now, or be an English word.
                users = "source tests config ci scripts" + ("" if compound(name) else " docs")
                thing.survives = in_code(whole(name), users)
                thing.names = outside_manifests(names)
            yield thing


def outside_manifests(names: Names) -> Names:
    manifests = "|".join(files for kind, files, _, _ in DECLARED if kind == "dependency")

    def means(file: File, number: int, line: str) -> object:
        # In a test, only an import surely means the package; a path into one is pasted output.
        data = file.setting == "tests" and not re.search(r"\b(import|from|require|use|using)\b", line)
        pasted = re.search(r"^\s*(at|File) ", line)
        return not (data or pasted or re.search(manifests, file.path)) and names(file, number, line)

    return means


MINIMUM = {
    "python": r"""(?:requires-python|python_requires|^python) ?= ?["'](?:>= ?|\^)(\d\.\d+)""",
    "node": r'"node": "(?:>= ?|\^)v?(\d+)',
    "rust|msrv": r'^rust-version = "(\d\.\d+)',
    "go|golang": r"^go (\d\.\d+)",
    "php": r'"php": "(?:>= ?|\^)(\d\.\d+)',
    "ruby|rvm": r"required_ruby_version.*?(\d\.\d+)",
    "swift": r"swift-tools-version: ?(\d\.\d+)",
    "java|jdk|openjdk|temurin": r"<(?:java\.version|maven\.compiler\.(?:source|release))>(\d\d)<",
}


def states_version(language: str, version: str) -> Names:
    def names(file: File, number: int, line: str) -> object:
        if not re.search(rf"(?<![\d.]){re.escape(version)}(?!\d)", line) or (
            is_comment(line) and file.setting != "docs"
        ):
            return False
        # An entry of a CI matrix has the language on a line above.
        context = file.above(number, 4) if re.fullmatch(r"[\s\d.x'\"-]+", line) else line
        declares = any(re.search(pattern, line) for pattern in MINIMUM.values())
        return not declares and re.search(
            rf"(?i)(?<![a-z])({language})(js)?(?![a-z])", f"{file.path} {context}"
        )

    return names


def minimums(file: File) -> Iterator[Thing]:
    # The manifest of a docs site or a front end does not speak for the project.
    ours = file.setting in ("config", "source") and not re.match(r"(docs?|website|frontend)/", file.path)
    for language, pattern in MINIMUM.items() if ours else ():
        old, new = found(pattern, file.removed), found(pattern, file.added)
        if len(old) == len(new) == 1:
            [was], [now] = old, new
            if [*map(int, was.split("."))] < [*map(int, now.split("."))]:
                yield Thing(
                    "value", f"{language.partition('|')[0]} {was}", was, states_version(language, was)
                )


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def states_default(name: str, old: str, new: str) -> Names:
    def names(file: File, number: int, line: str) -> object:
        if file.setting == "tests" or not re.search(rf"(?<![\w.-]){re.escape(old)}(?!\w|[.-]\w)", line):
            return False
        hunk = next(hunk for n, _, hunk in file.removed_lines() if n == number)
        says_default = "default" in line.lower()
        near = letters(file.above(number, 6) if says_default else line)
        stated = says_default or file.setting in ("docs", "agent")
        return stated and name in near and any(re.search(whole(new), added) for added in hunk.added)

    return names


def defaults(file: File) -> Iterator[Thing]:
    token = r"\w(?:[\w./:-]*\w)?"
    for hunk in file.hunks:
        for before, after in zip(hunk.removed, hunk.added, strict=False):
            if is_comment(before) or not re.search(
                r"(?i:default|getenv|environ|flag|config|setting|option)", before + file.path
            ):
                continue
            old, new = re.findall(token, before), re.findall(token, after)
            changed = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
            if len(old) != len(new) or len(changed) != 1 or "version" in before.lower():
                continue
            [(was, now)] = changed
            if was.lower() == now.lower():
                continue
            value = re.escape(was)
            literal = (
                rf"""[=:,(] ?["']{value}["']"""
                if was[0].isalpha() and was.lower() not in ("true", "false")
                else rf"""[=:,(] ?["']?{value}\b"""
            )
            for name in old if re.search(literal, before) else ():
                key = letters(name.rpartition(".")[2]).replace("default", "")
                if (
                    name != was
                    and len(key) > 5
                    and (compound(name) or name == old[0])
                    and key not in letters(was)
                ):
                    yield Thing("value", f"{name} = {was}", was, states_default(key, was, now))


def things(file: File) -> Iterator[Thing]:
    """What the commit may have taken away in this file, the more specific kinds first."""
    readers = [listed, minimums, anchors, paths]
    if file.setting == "source" and re.search(CODE, file.path):
        readers += [flags, variables, routes, keys, parameters, modules, symbols, defaults]
    elif file.setting == "scripts":
        readers += [flags]
    for reader in readers if file.removed or file.status == "renamed" else ():
        yield from (thing for thing in reader(file) if thing.word in file.commit.followed)
