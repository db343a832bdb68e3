"""Under which prefixes each router is served, following mounts from file to file."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from looseends.consequences.files.tree import folders_of
from looseends.consequences.references.kinds.routes.parts import SITE, Part, Sort, joined
from looseends.consequences.references.kinds.routes.patterns import GAP

_MOST_PREFIXES = 16
_DEEPEST = 8
_NAME = re.compile("«([^»]*)»")
_FRONT = re.compile(r"/(?:__init__|index|mod)$")


class Router(NamedTuple):
    file: str
    name: str


class Mounts:
    def __init__(self, parts: Sequence[tuple[str, Part]]) -> None:
        self._parts: dict[tuple[Router, Sort], list[Part]] = defaultdict(list)
        self._constants: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._routers: dict[str, dict[Router, None]] = defaultdict(dict)
        """By each name that may stand for them: their own, their function's, their module's."""
        self._parents: dict[Router, list[tuple[Router, Part]]] = defaultdict(list)
        self._known: dict[Router, list[str]] = {}
        self.opaque: list[tuple[str, Part]] = []
        """The mounts of what is not known, such as static files or another package's app."""
        for file, part in parts:
            router = Router("" if part.owner == SITE else file, part.owner)
            self._parts[router, part.sort].append(part)
            if part.sort is Sort.CONSTANT:
                self._constants[part.owner].append((file, part.path))
            elif part.sort is not Sort.ALIAS:
                for name in (*part.owner.split("."), _module(file).rpartition("/")[2]):
                    self._routers[name][router] = None
        for file, part in parts:
            if part.target:
                self._link(Router(file, part.owner), part)

    def paths(self, file: str, part: Part) -> list[str]:
        """Return the whole paths of a route or a mount."""
        prefixes = self._prefixes(Router("" if part.owner == SITE else file, part.owner), ())
        return [joined(prefix, self._spelled(part.path, file)) for prefix in prefixes]

    def _link(self, owner: Router, part: Part) -> None:
        targets = [one for one in self._named(part.target, owner) if one != owner]
        if part.sort is Sort.ALIAS:
            self._parents[owner] += [(target, part) for target in targets]
            return
        for target in targets:
            self._parents[target].append((owner, part))
        if not targets:
            self.opaque.append((owner.file, part))

    def _prefixes(self, router: Router, below: tuple[Router, ...]) -> list[str]:
        if router not in self._known:
            given = [one.path for one in self._parts[router, Sort.PREFIX] if one.path]
            own = [self._spelled(path, router.file) for path in given] or [""]
            mounted = [
                joined(
                    prefix, self._spelled(mount.path, parent.file), "" if mount.sort is Sort.REMOUNT else one
                )
                for parent, mount in self._parents[router]
                if parent not in below and len(below) < _DEEPEST
                for prefix in self._prefixes(parent, (*below, router))
                for one in own
            ]
            # A router that nothing is seen to mount may be mounted anywhere.
            root = "" if self._is_app(router) else GAP
            self._known[router] = mounted[:_MOST_PREFIXES] or [joined(root, one) for one in own]
        return self._known[router]

    def _is_app(self, router: Router) -> bool:
        is_root_urls = router.name == "urlpatterns" and self._parts[router, Sort.MOUNT]
        return bool(router.name == SITE or is_root_urls or self._parts[router, Sort.APP])

    def _spelled(self, path: str, file: str) -> str:
        def value(name: re.Match[str]) -> str:
            known = self._constants.get(name[1], [])
            values = {path for home, path in known if home == file} or {path for _, path in known}
            return values.pop() if len(values) == 1 else f"/{GAP}/"

        return re.sub("//+", "/", _NAME.sub(value, path))

    def _named(self, target: str, parent: Router) -> list[Router]:
        """Return the routers that `folder/module/name` means. A last `.routes` or `.urls` is dropped."""
        names = target.split("/")
        for end in range(len(names), max(0, len(names) - 2), -1):
            module, name = "/".join(names[: end - 1]), names[end - 1]
            candidates = list(self._routers.get(name, ())) if name else []
            named = [one for one in candidates if name in one.name.split(".")]
            here = [one for one in named if one.file == parent.file and not module]
            local = [one for one in here if one.name == f"{parent.name.partition('.')[0]}.{name}"]
            imported = [one for one in named if module and _is_in(one.file, module)]
            whole = [one for one in candidates if _is_in(one.file, "/".join(names[:end]))]
            if found := local or here or imported or whole:
                return self._outermost(_nearest(found, parent.file))
        # It was exported again, or is a method, so only its name tells.
        named = [one for one in self._routers.get(names[-1], ()) if names[-1] in one.name.split(".")]
        is_one = len({one.file for one in named}) == 1 and named[0].file != parent.file
        return self._outermost(named) if is_one and names[-1] else []

    def _outermost(self, routers: list[Router]) -> list[Router]:
        """Leave out those that another of them mounts."""
        mounts = (part for router in routers for part in self._parts[router, Sort.MOUNT])
        inner = {part.target.partition("/")[0] for part in mounts} - {""}
        return [one for one in routers if inner.isdisjoint(one.name.split("."))] or routers


@cache
def _module(file: str) -> str:
    return _FRONT.sub("", "/" + posixpath.splitext(file)[0])


def _is_in(file: str, module: str) -> bool:
    if file.endswith(".go"):  # a package is a folder, and its name starts with the repository's address
        return "/" in file and f"/{module}".endswith(f"/{'/'.join(file.split('/')[:-1][-2:])}")
    return _module(file) == module if module.startswith("/") else _module(file).endswith(f"/{module}")


def _nearest(routers: list[Router], file: str) -> list[Router]:
    """Two services of one repository may have modules of the same name."""
    shared = {one: len(set(folders_of(one.file)) & set(folders_of(file))) for one in routers}
    return [one for one in routers if shared[one] == max(shared.values())]
