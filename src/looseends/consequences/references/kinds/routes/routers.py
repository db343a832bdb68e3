"""Routes that are registered by calls: on a router, in a group, or by mounting one router on another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.references.kinds.routes.calls import Call, Source, path_in
from looseends.consequences.references.kinds.routes.parts import SITE, VERBS, Part, Sort, joined

_APPS = """FastAPI Flask Quart Starlette Litestar Sanic Application express Koa fastify Fastify Hono Elysia
    NewServeMux NewRouter""".split()
_APP_MAKERS = ("gin", "echo", "fiber", "Router", "App")  # as in `gin.Default()` and `Router::new()`
_ROUTERS = "APIRouter Blueprint Router KoaRouter DefaultRouter SimpleRouter RouteTableDef".split()
_GROUPS = "Group group MapGroup PathPrefix basePath scope resource prefix Party Route route".split()
_MOUNTS = """include_router register_blueprint register use Use mount Mount nest merge add_subapp route
    service configure Handle path re_path url""".split()
_ROUTES = """route api_route websocket add_route add_api_route add_url_rule add_resource add_view Route
    WebSocketRoute Handle HandleFunc Method MethodFunc Path resource apiResource""".split()
_DJANGO = ("path", "re_path", "url")
_VERB = re.compile(rf"(?i)(?:add_|map)?({'|'.join(VERBS)}|all|any|ws)")
_CLIENT = re.compile(r"(?i)client|axios|^https?$|request|session|fetch|agent|cache|^\W*$|^(?:cy|ky|got)$")
_ROUTER = re.compile(r"(?i)(?:app|router?|routes|server|fastify|mux|group|web)$|^[reg]$")
_FUNCTION = re.compile(r"(?:async\b|func(?:tion)?\b|fn\b|lambda\b|\([^()]*\)[^=\n]{0,60}=>|\w+ =>)")
_NAME = re.compile(
    r"""(?:(?:require|import|include)\(\(?\s*["']([^"']+)["']|(?:include\(\(?|&)?([A-Za-z_][\w.:]*))"""
)
_STRIPPED = re.compile(r"http\.StripPrefix\(([^,]+),\s*(.*)", re.DOTALL)
_METHOD_FIRST = re.compile(r"([A-Z]+) +(?=/|«)")


class _Place(NamedTuple):
    owner: str
    prefix: str = ""

    def under(self, path: str | None) -> "_Place":
        return _Place(self.owner, joined(self.prefix, path or ""))


class Routers:
    def __init__(self, source: Source, suffix: str) -> None:
        self._source, self._suffix = source, suffix
        self._is_django = "urlpatterns" in source.code or "django.urls" in source.code
        self._variables: dict[str, tuple[int, _Place]] = {}
        self._results: dict[Call, _Place] = {}
        self._insides: dict[Call, tuple[int, _Place]] = {}
        """For a call, the group in which its arguments stand, and where that group opens."""

    def parts(self) -> Iterator[Part]:
        names = "|".join([*_APPS, *_ROUTERS, *_GROUPS, *_MOUNTS, *_ROUTES, "new|New|Default|middleware"])
        names = r"\w+" if self._suffix == "go" else rf"{names}|(?i:{_VERB.pattern[4:]})"
        for call in self._source.calls(re.compile(names)):
            if call.parent in self._insides:
                self._insides[call] = self._insides[call.parent]
            self._results[call] = self._place(call)
            for sort, path, methods, target in self._read(call, self._results[call]):
                owner = self._results[call].owner
                yield Part(sort, path, self._source.line_at(call.start), owner, methods, target)

    def _read(self, call: Call, place: _Place) -> Iterator[tuple[Sort, str, str, str]]:
        is_app = call.name in _APPS or (
            call.receiver in _APP_MAKERS and call.name in ("new", "New", "Default")
        )
        path = self._path(call)
        if is_app or call.name in _ROUTERS:
            yield from [(Sort.APP, "", "", "")] * is_app
            if own := path_in(call.option("prefix", "url_prefix", "path")):
                yield Sort.PREFIX, own, "", ""
            self._insides.setdefault(call, (call.start, place))
            self._bind(call, place)
        elif call.name == "prefix" and path and call.receiver not in ("", "Route"):
            yield Sort.PREFIX, path, "", ""
        elif call.name == "register" and self._suffix == "py" and path is not None:
            yield from [(Sort.RESOURCE, joined(path), "", "")] * ("outer" in call.receiver)  # a view set
        elif self._is_group(call, path):
            self._open(call, place.under(path), is_chained=True)
        elif targets := self._targets(call, path):
            sort = Sort.REMOUNT if call.option("url_prefix") else Sort.MOUNT
            self._open(call, inner := place.under(path), is_chained=False)
            yield from ((sort, inner.prefix, "", target) for target in targets)
        elif path is not None and self._is_route(call, path):
            sort = Sort.RESOURCE if call.name in ("resource", "apiResource") else Sort.ROUTE
            yield sort, joined(place.prefix, path), self._methods(call), ""
        elif call.previous and place.prefix and _VERB.fullmatch(call.name):  # `route("/a").get(handler)`
            yield Sort.ROUTE, place.prefix, self._methods(call), ""
        elif call.previous and place.prefix and call.name in ("route", "to", "Handler", "HandlerFunc"):
            yield Sort.ROUTE, joined(place.prefix, "*" * call.name.startswith("H")), "", ""
        elif self._suffix == "go":
            yield from self._handed_over(call)

    def _place(self, call: Call) -> _Place:
        if call.previous:
            return self._results[call.previous]
        opened, group = self._insides.get(call, (-1, None))
        bound, variable = self._variable(call.receiver, call.start)
        if variable and bound > opened:
            return variable
        if group:
            return group
        if call.receiver == "Route":
            return _Place(SITE)
        if self._is_django and call.name in _DJANGO:
            top = self._source.declaration_at(call.start)
            return _Place(top if top.islower() and "url" in top else "urlpatterns")
        is_maker = call.name in (*_APPS, *_ROUTERS, "new", "New", "Default") or not call.receiver
        name = call.assigned_to if is_maker else call.receiver
        return _Place(self._qualified(name, call))

    def _qualified(self, name: str, call: Call) -> str:
        is_top_level = call.is_annotation and call.before.endswith("\n@")
        top = "" if is_top_level else self._source.declaration_at(call.start)
        return ".".join(dict.fromkeys(filter(None, (top, name))))

    def _variable(self, name: str, offset: int) -> tuple[int, _Place | None]:
        local = f"{self._source.declaration_at(offset)}.{name}"
        return self._variables.get(local) or self._variables.get(name) or (-1, None)

    def _bind(self, call: Call, place: _Place) -> None:
        if call.assigned_to:
            self._variables[self._qualified(call.assigned_to, call)] = (call.start, place)

    def _open(self, call: Call, place: _Place, is_chained: bool) -> None:
        self._insides[call] = (call.start, place)
        if is_chained:
            self._results[call] = place
            self._bind(call, place)

    def _path(self, call: Call) -> str | None:
        given = call.option("prefix", "url_prefix", "path", "url", "rule")
        if given or call.name in ("include_router", "register_blueprint", "merge", "service", "configure"):
            return path_in(given)
        if (
            self._suffix != "py"
            and call.name in ("register", "use")
            and call.code[call.bounds[0] + 1].isalpha()
        ):
            return None  # a plugin or a middleware, and no path
        paths = [path_in(argument) for argument in call.positional[:2]]
        path = next((one for one in paths if one and one.startswith("/")), paths[0] if paths else None)
        return path and _METHOD_FIRST.sub("", path, count=1)

    def _is_group(self, call: Call, path: str | None) -> bool:
        if call.name not in _GROUPS or call.is_annotation or self._suffix == "py":
            return False
        if call.name == "Route":
            return self._suffix == "go"
        is_alone = len(call.arguments) == 1 and path is not None and not call.option("handler")
        return is_alone if call.name in ("route", "resource") else True

    def _targets(self, call: Call, path: str | None) -> list[str]:
        """Return the names that a call mounts. Any may turn out to be a middleware."""
        if call.name not in _MOUNTS or call.is_annotation:
            return []
        given = [*call.positional, call.option("router", "app", "routes")]
        given = [one for one in given if one and one[0] != "{" and not (path_in(one) == path is not None)]
        if call.name in _DJANGO:
            given = [one for one in given if self._is_django and re.match(r"include\(|[\w.]+\.urls$", one)]
        elif call.name == "Handle":
            given = [found[2] for one in given if (found := _STRIPPED.match(one))]
        elif call.name == "route" and (self._suffix in ("rs", "py") or path is None):
            return []
        names = (_NAME.match(one) if not _FUNCTION.match(one) else None for one in given)
        return [(found[1] and f"'{found[1]}") or found[2] if found else "" for found in names]

    def _is_route(self, call: Call, path: str) -> bool:
        """Tell a route from a request: it has a handler, and nobody waits for its result."""
        if call.name in _DJANGO:
            return self._is_django and len(call.arguments) > 1
        is_known = bool(self._variable(call.receiver, call.start)[1]) or call.receiver == "Route"
        is_free = call.receiver == "Route" or call.name.startswith("Map") or bool(call.previous and path)
        is_path = (
            path[:1] in ("/", "«", "") or (is_free and "«" not in path) or (is_known and self._suffix == "go")
        )
        if not is_path or not (call.name in _ROUTES or _VERB.fullmatch(call.name)):
            return False
        if call.is_annotation:
            return bool(call.receiver) or (path.startswith("/") and self._suffix in ("py", "rs"))
        if len(call.arguments) < 2:
            return bool(call.option("handler")) or (call.name == "Path" and is_known)
        if call.name in _ROUTES or call.name.startswith(("add_", "Map")):
            return call.name != "Path"
        head = call
        while head.previous:
            head = head.previous
        if head.name in (*_APPS, *_ROUTERS) or is_known or head.receiver == "Route":
            return True
        if self._suffix == "py" or _CLIENT.search(head.receiver):
            return head.receiver == "web"
        is_used = call.before.rstrip(" \t").endswith(("await", "return", "=", "=>", "(", ":"))
        is_router = _ROUTER.search(head.receiver) or (self._suffix == "go" and not path.startswith("«"))
        return not is_used and bool(is_router or (path[:1] == "/" and _FUNCTION.match(call.arguments[-1])))

    def _methods(self, call: Call) -> str:
        first = path_in(call.positional[0]) if call.positional else None
        named = _VERB.fullmatch(call.name) or _METHOD_FIRST.match(first or "")
        spelled = named[1] if named else call.option("methods", "method")
        return ",".join(verb.upper() for verb in VERBS if verb in spelled.lower())

    def _handed_over(self, call: Call) -> Iterator[tuple[Sort, str, str, str]]:
        """In Go, a group is passed to the function that fills it."""
        for argument in call.arguments:
            name, _, group = argument.partition(".Group(")
            place = self._variable(name, call.start)[1] if name.isidentifier() else None
            if place or group:
                prefix = joined(place.prefix if place else "", path_in(re.split("[,)]", group)[0]) or "")
                self._results[call] = place or _Place(self._qualified(name, call))
                yield Sort.MOUNT, prefix, "", f"{call.receiver}.{call.name}".lstrip(".?")
