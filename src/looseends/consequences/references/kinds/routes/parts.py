"""What one file says about routes. A whole path is put together from the parts of several files."""

import re
from enum import StrEnum
from typing import NamedTuple

from looseends.consequences.references.kind import Definition

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
SITE = "<site>"
"""The owner of routes that are registered with no router: by an annotation, or by a file's place."""
ROUTING_FOLDER = re.compile(r"(?:^|/)(?:app|pages|routes|server)/.*\.(?:[jt]sx?|svelte)$")


class Sort(StrEnum):
    ROUTE = "route"
    RESOURCE = "resource"
    """The framework derives routes under the path, as for a view set."""
    MOUNT = "mount"
    """The owner serves the target's routes under the path."""
    REMOUNT = "remount"
    """A mount whose path takes the place of the target's own prefix, as in Flask."""
    ALIAS = "alias"
    """The owner is imported, and is the target under another name."""
    PREFIX = "prefix"
    """The owner's own prefix."""
    APP = "app"
    """The owner is served at the root, unless something mounts it."""
    CONSTANT = "constant"
    """The owner is a name for the path. Other paths spell it `«name»`."""


class Part(NamedTuple):
    sort: Sort
    path: str
    line: int
    owner: str
    """A router: `name`, or `function.name` if it is local to a function."""
    methods: str = ""
    """Joined by commas. Empty stands for any."""
    target: str = ""
    """What is mounted, as `folder/module/name`."""

    def to_definition(self) -> Definition:
        return Definition(self.path, self.line, "\t".join((self.sort, self.owner, self.methods, self.target)))

    @classmethod
    def of(cls, definition: Definition) -> "Part":
        sort, *rest = definition.detail.split("\t", 3)
        return cls(Sort(sort), definition.name, definition.line, *rest)


def joined(*paths: str) -> str:
    pieces = (path.removeprefix("^").removesuffix("$").strip("/") for path in paths)
    return "/" + "/".join(filter(None, pieces))
