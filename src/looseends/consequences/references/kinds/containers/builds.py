"""Finding where an image is built, and with which Dockerfile, target and arguments."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.files.document import Document, Occurrence
from looseends.consequences.files.structure import SUFFIXES
from looseends.consequences.references.key_paths import Entries
from looseends.consequences.references.kinds.containers.commands import files_among, words_around

TARGET, ARGUMENT = "target", "argument"
_OPTION = r"--(?:(target)|build-arg)[ =]+[\"']?(\w[\w.-]*)"
_BUILDER = r"(?i)docker|podman|buildah|buildx|nerdctl|kaniko|depot|compose|container"
_ACTION = r"build-push-action|buildah-build"
# Compose, a dev container and Fly say `build`; Skaffold says `docker`; Bake in JSON, `target.NAME`.
_TABLES = ("**.build|docker|kaniko", "target.*")
_BAKE_BLOCK = r"(?m)^target\s[^\n{]*\{((?:\n(?!\}|target\s).*)*)"


class Setting(NamedTuple):
    """A target or an argument that a build asks for."""

    what: str
    name: Occurrence
    dockerfiles: list[str]
    """As written, the likeliest first. None of them may exist, if a variable stands in the way."""


def settings_in(document: Document) -> Iterator[Setting]:
    if "--target" in document.text or "--build-arg" in document.text:
        yield from _of_commands(document)
    if document.suffix == "hcl":
        yield from _of_bake(document)
    elif document.suffix in SUFFIXES and re.search(r"target|[aA]rgs", document.text):
        file = Entries(document)
        yield from _of_tables(file)
        yield from _of_actions(file)


def _of_commands(document: Document) -> Iterator[Setting]:
    for option in re.finditer(_OPTION, document.text):
        name = Occurrence(document, *option.span(2))
        before, after = words_around(name)
        command = " ".join(before)
        if option[1] and not (re.search(_BUILDER, command) and re.search(r"build|bud|executor", command)):
            continue  # Cargo, CMake and many more have a --target
        contexts = [word for word in (*after[::-1], *before[::-1]) if not word.startswith("-")]
        files = files_among([*before, name.text, *after]) or [f"{word}/Dockerfile" for word in contexts]
        yield Setting(TARGET if option[1] else ARGUMENT, name, [] if "compose" in command.lower() else files)


def _of_tables(file: Entries) -> Iterator[Setting]:
    document = file.document
    for table in (entry.keys for entry in file.keys(*_TABLES) if entry.value is None):
        is_for_docker = table[0] in ("services", "target") or table[-1] != "build"
        if not (is_for_docker or document.name.endswith(("devcontainer.json", "fly.toml"))):
            continue
        context, name = file.text_at(*table, "context"), file.text_at(*table, "dockerfile") or "Dockerfile"
        is_beside = document.name.endswith("devcontainer.json")
        files = [name if is_beside else posixpath.join(context, name)]
        for target in filter(None, (file.at(*table, key) for key in ("target", "build-target"))):
            yield Setting(TARGET, target.value_in(document), files)
        for entry in (*file.under(*table, "args"), *file.under(*table, "buildArgs")):
            listed = entry.value_in(document, str(entry.value).partition("=")[0])
            yield Setting(
                ARGUMENT, listed if entry.keys[-1].startswith("#") else entry.key_in(document), files
            )


def _of_actions(file: Entries) -> Iterator[Setting]:
    for uses in file.values("**.steps.uses"):
        if re.search(_ACTION, str(uses.value)):
            given = (*uses.keys[:-1], "with")
            written = file.text_at(*given, "file") or file.text_at(*given, "containerfiles").strip()
            files = [written or posixpath.join(file.text_at(*given, "context"), "Dockerfile")]
            if target := file.at(*given, "target"):
                yield Setting(TARGET, target.value_in(file.document), files)
            if arguments := file.at(*given, "build-args"):
                for name in re.findall(r"(?:^|[\n,])[ \"']*(\w+)=", arguments.value or ""):
                    found = arguments.value_in(file.document, f"{name}=")
                    yield Setting(ARGUMENT, Occurrence(file.document, found.start, found.end - 1), files)


def _of_bake(document: Document) -> Iterator[Setting]:
    for block in re.finditer(_BAKE_BLOCK, document.code):
        pairs = list(
            re.compile(r'(?<![\w-])"?(\w+)"? *= *(?:"([^"\n]*)")?').finditer(document.code, *block.span(1))
        )
        given = {pair[1]: pair[2] or "" for pair in pairs}
        path = posixpath.join(given.get("context", ""), given.get("dockerfile", "Dockerfile"))
        files = [] if "inherits" in given and "dockerfile" not in given else [path]
        for pair in pairs:
            since_arguments = document.code[block.start() : pair.start()].rpartition("args")
            if since_arguments[1] and since_arguments[2].count("{") > since_arguments[2].count("}"):
                yield Setting(ARGUMENT, Occurrence(document, *pair.span(1)), files)
            elif pair[1] == "target" and pair[2]:
                yield Setting(TARGET, Occurrence(document, *pair.span(2)), files)
