"""What package manifests and task files declare. They are read as data; `setup.py` is never run."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from looseends.consequences.declarations import Declaration
from looseends.consequences.files.document import Document
from looseends.consequences.files.roles import Role, role_of
from looseends.model.scan import SubjectKind
from looseends.text import identifiers

_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)\s*(?:$|[\[<>=!~;@ (])")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


@dataclass(slots=True)
class Manifest:
    packages: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)
    scripts: list[str] = field(default_factory=list)
    runner: str = ""
    """The program that runs the scripts."""
    readable: bool = True


def is_manifest(path: str) -> bool:
    return _reader_for(path) is not None


@cache
def is_own(path: str) -> bool:
    """Whether this is a manifest of the project or its docs, as opposed to an example's."""
    in_source = role_of(f"{path.rpartition('/')[0]}/main.py") is Role.SOURCE
    return is_manifest(path) and (in_source or path.startswith(("docs/req", "requirements/")))


def read(document: Document) -> Manifest:
    reader = _reader_for(document.path)
    try:
        return reader(document) if reader else Manifest()
    except (ValueError, AttributeError, TypeError, RecursionError):  # broken, or not the shape it should have
        return Manifest(readable=False)


def declared(document: Document) -> Iterator[Declaration]:
    manifest = read(document)
    groups = (
        (manifest.dependencies, SubjectKind.DEPENDENCY, ""),
        (manifest.scripts, SubjectKind.SCRIPT, manifest.runner),
    )
    for names, kind, scope in groups:
        for name in filter(None, dict.fromkeys(names)):
            offsets = list(identifiers.occurrences(document.code, name)) or [0]
            at_line_start = (at for at in offsets if document.text[at - 1 : at] in ("", "\n"))
            line = document.index_at(next(at_line_start, offsets[0]))
            yield Declaration(name, kind, scope, line, line)


def _package_json(document: Document) -> Manifest:
    data = json.loads(document.text)
    name, commands = str(data.get("name", "")), data.get("bin", {})
    groups = [value for key, value in data.items() if re.fullmatch(r"\w*[dD]ependencies|require(-dev)?", key)]
    return Manifest(
        packages=[name],
        commands=list(commands) if isinstance(commands, dict) else [name.rpartition("/")[2]],
        dependencies=[str(package) for group in groups for package in group],
        scripts=[str(script) for script in data.get("scripts", ())],
        runner="composer" if document.name == "composer.json" else "npm",
    )


def _pyproject(document: Document) -> Manifest:
    data = tomllib.loads(document.text)
    project, poetry = data.get("project", {}), data.get("tool", {}).get("poetry", {})
    lists = [value for key, value in _walk(data) if key in ("dependencies", "dev-dependencies", "requires")]
    lists += [*project.get("optional-dependencies", {}).values(), *data.get("dependency-groups", {}).values()]
    lists += [data.get("packages", ()), data.get("dev-packages", ())]  # Pipfile
    return Manifest(
        packages=[str(project.get("name") or poetry.get("name", ""))],
        commands=[*project.get("scripts", ()), *poetry.get("scripts", ())],
        dependencies=_requirements(item for listed in lists for item in listed if isinstance(item, str)),
    )


def _setup_py(document: Document) -> Manifest:
    code = document.code
    blocks = re.findall(r"(?i)require\w*\s*=\s*(\[(?:[^\[\]]|\[[^\]]*+\])*+\]|\{[^}]*+\})", code)
    values = (re.sub(r"""["'][^"'\n]*["']\s*:""", "", block) for block in blocks)  # not the names of extras
    return Manifest(
        packages=re.findall(r"""\bname\s*=\s*["']([\w.-]+)""", code)[:1],
        commands=re.findall(r"([\w-]++)\s*=\s*[\w.]+:\w+", code),
        dependencies=_requirements(item for block in values for item in _QUOTED.findall(block)),
    )


def _setup_cfg(document: Document) -> Manifest:
    blocks = re.findall(r"(?m)^\w*requires? *=((?:.*\n)(?:[ \t]+.*\n)*)", document.code)
    return Manifest(
        packages=re.findall(r"(?m)^name *= *(\S+)", document.code)[:1],
        commands=re.findall(r"(?m)^[ \t]+([\w-]+) *= *[\w.]+:\w+", document.code),
        dependencies=_requirements(line for block in blocks for line in block.splitlines()),
    )


def _requirements_txt(document: Document) -> Manifest:
    if "pip-compile" in document.text[:400] or "# via" in document.text:
        return Manifest()  # compiled: mostly the dependencies of dependencies
    return Manifest(dependencies=_requirements(document.lines))


def _cargo(document: Document) -> Manifest:
    data = tomllib.loads(document.text)
    name = str(data.get("package", {}).get("name", ""))
    return Manifest(
        packages=[name],
        commands=[name, *(str(binary.get("name", "")) for binary in data.get("bin", ()))],
        dependencies=[crate for key, table in _walk(data) if key.endswith("dependencies") for crate in table],
    )


def _go_mod(document: Document) -> Manifest:
    modules = re.findall(r"(?m)^module\s+(\S+)", document.text)
    return Manifest(
        packages=modules,
        dependencies=re.findall(r"(?m)^(?:require)?[ \t]+(\S+/\S+) v\S+$", document.text),
    )


def _listed_by(pattern: str) -> Callable[[Document], Manifest]:
    return lambda document: Manifest(dependencies=re.findall(pattern, document.code))


def _tasks(runner: str, pattern: str) -> Callable[[Document], Manifest]:
    def read_tasks(document: Document) -> Manifest:
        rules = re.findall(pattern, document.code)
        return Manifest(scripts=[name for rule in rules for name in rule.split()], runner=runner)

    return read_tasks


_READERS: dict[str, Callable[[Document], Manifest]] = {
    r"(?:package|composer)\.json": _package_json,
    r"pyproject\.toml|Pipfile": _pyproject,
    r"setup\.py": _setup_py,
    r"setup\.cfg": _setup_cfg,
    r"[\w-]*requirements[\w-]*(?:/[\w-]+)?\.(?:txt|in)": _requirements_txt,
    r"Cargo\.toml": _cargo,
    r"go\.mod": _go_mod,
    r"Gemfile|[\w-]+\.gemspec": _listed_by(r"""(?:\bgem|_dependency)[ (]+["']([\w-]+)"""),
    r"pom\.xml": _listed_by(r"<dependency>\s*<groupId>[^<]*</groupId>\s*<artifactId>([\w.-]+)<"),
    r"build\.gradle(?:\.kts)?": _listed_by(r"""["'][\w.-]+:([\w.-]+):[^"'\n]*["']"""),
    r"(?:GNUm|[mM])akefile|[\w-]+\.mk": _tasks("make", r"(?m)^([A-Za-z%$][\w ./%$(){}-]*+)::?(?![:=])"),
    r"\.?[jJ]ustfile": _tasks("just", r"(?m)^@?([A-Za-z][\w-]*+)[^:\n]*+:(?!=)"),
}
_ANY_NAME = re.compile(f"/(?:{'|'.join(_READERS)})$")


@cache
def _reader_for(path: str) -> Callable[[Document], Manifest] | None:
    if not _ANY_NAME.search(f"/{path}") or role_of(path) in (Role.DATA, Role.FOREIGN, Role.TEST):
        return None
    return next((read for name, read in _READERS.items() if re.search(rf"(?:^|/)(?:{name})$", path)), None)


def _requirements(lines: Iterable[str]) -> list[str]:
    return [match[1] for line in lines if (match := _REQUIREMENT.match(line)) and match[1] != "python"]


def _walk(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield key, value
        if isinstance(value, dict):
            yield from _walk(value)
