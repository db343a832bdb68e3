"""What CI and git's hooks run, down through make targets, package scripts and shell scripts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from looseends.audit.graph import SHELL
from looseends.audit.hosts.host import settings_in
from looseends.audit.tree import Tree

_STARTS = re.compile(
    r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml|\.github/actions/.+/action\.ya?ml"
    r"|\.(?:circleci|buildkite|woodpecker)/[^/]+\.ya?ml|Jenkinsfile"
    r"|(?:\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|\.pre-commit-config|\.?lefthook)\.ya?ml"
    r"|\.(?:husky|githooks)/[a-z-]+"
)
_RECIPES = ("Makefile", "GNUmakefile", "makefile", "justfile", "Justfile")
_RECIPE = re.compile(r"^([\w./-]+)[^:=\n]*:(?!=)(.*)((?:\n[ \t].*)*)", re.MULTILINE)
_RUNNER = re.compile(r"(?:\b(?:make|just|npm|pnpm|yarn|bun|turbo|run-[sp])|\$\(MAKE\)) ([^\n;&|]*)")
# A comment, a step's title and a filter on paths run nothing.
_NOT_RUN = re.compile(
    r"(?:^|[ \t])#.*|^[ \t-]*(?:name|description):.*|^[ \t]*paths(?:-ignore)?:.*(?:\n[ \t]*- .*)*",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Step:
    chain: tuple[str, ...]
    text: str
    task: str | None = None
    """The make target or package script that it is the body of."""


def steps_in(tree: Tree, git_hooks: Mapping[str, str]) -> list[Step]:
    starts = {path: tree.text(path) for path in tree.files if _STARTS.fullmatch(path)} | dict(git_hooks)
    steps = [Step((path,), _NOT_RUN.sub("", text)) for path, text in starts.items()]
    waiting = list(_tasks(tree)) if steps else []
    seen = set(starts)
    for step in steps:  # the list grows during the loop
        called = _called_in(step.text)
        for task in [task for task in waiting if task.task in called]:
            waiting.remove(task)
            steps.append(Step(tuple(dict.fromkeys(step.chain + task.chain)), task.text, task.task))
        for word in re.findall(r"[\w./-]+", step.text):
            path = word.removeprefix("./")
            if path in tree.files and path not in seen and _is_shell(tree, path):
                seen.add(path)
                steps.append(Step((*step.chain, path), _NOT_RUN.sub("", tree.text(path))))
    return steps


def running(check: str, steps: list[Step]) -> Step | None:
    """Find a check by its command, or by the name of its target or script."""
    command = re.compile(r"(?<![\w:-])" + r"\s+".join(map(re.escape, check.split())) + r"(?![\w:-])")
    words = check.split()
    task = words[-1] if len(words) == 1 or _RUNNER.match(check) else None
    return next((step for step in steps if (task and step.task == task) or command.search(step.text)), None)


def _called_in(text: str) -> set[str]:
    names = {word.strip("\"'") for arguments in _RUNNER.findall(text) for word in arguments.split()}
    return names | {when + name for name in names for when in ("pre", "post")}


def _tasks(tree: Tree) -> Iterator[Step]:
    for path in (path for name in _RECIPES for path in tree.named(name)):
        for name, needs, body in _RECIPE.findall(_NOT_RUN.sub("", tree.text(path))):
            yield Step((path,), f"make {needs}{body}", name)
    for path in tree.named("package.json"):
        scripts = settings_in(tree, path, quietly=True).get("scripts")
        for name, body in scripts.items() if isinstance(scripts, dict) else ():
            yield Step((path,), str(body), name)


def _is_shell(tree: Tree, path: str) -> bool:
    return path.endswith(SHELL) or re.match(r"#!.*sh\b", tree.text(path)) is not None
