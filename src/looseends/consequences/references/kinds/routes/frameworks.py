"""What a single call means in the web frameworks' shared vocabulary."""

import re

from looseends.consequences.references.kinds.routes.calls import Call, path_in
from looseends.consequences.references.kinds.routes.parts import VERBS

_APPS = """FastAPI Flask Quart Starlette Litestar Sanic Application express Koa fastify Fastify Hono
    OpenAPIHono Elysia NewServeMux NewRouter""".split()
_APP_MAKERS = ("gin.New", "gin.Default", "echo.New", "fiber.New", "Router.new", "App.new")
_ROUTERS = "APIRouter Blueprint Router KoaRouter DefaultRouter SimpleRouter RouteTableDef".split()
_GROUPS = "Group group MapGroup PathPrefix basePath scope resource prefix Party Route route".split()
_ROUTES = """route api_route websocket add_route add_api_route add_url_rule add_resource add_view Route
    WebSocketRoute Handle HandleFunc Method MethodFunc resource apiResource""".split()
DJANGO = ("path", "re_path", "url")
_MOUNTS = {
    "py": ("include_router", "register_blueprint", "mount", "Mount", "add_subapp", *DJANGO),
    "js": ("use", "register", "route", "mount"),
    "go": ("Mount", "Handle"),
    "rs": ("nest", "nest_service", "merge", "service", "configure"),
}
_VERB = rf"(?i:(?:add_|map)?({'|'.join(VERBS)}|all|any|ws))"
VERB = re.compile(_VERB)
_CLIENT = re.compile(r"(?i)client|axios|^https?$|request|session|fetch|agent|cache|^\W*$|^(?:cy|ky|got)$")
_ROUTER = re.compile(r"(?i)(?:app|router?|routes|server|fastify|mux|group|web)$|^[reg]$")
_FUNCTION = re.compile(r"async\b|func(?:tion)?\b|fn\b|lambda\b|\([^()]*\)[^=\n]{0,60}=>|\w+ =>")
_NAMED_LIKE_A_PATH = re.compile(r"""["'`]|(?i:path|url|routes?\.|prefix|endpoint|root|base)|\b[A-Z_]{3,}\b""")
_MOUNTED = re.compile(
    r"""(?:require|import|include)\(\(?\s*["']([^"']+)["']|(?:include\(\(?|&)?([A-Za-z_][\w.:]*)"""
)
_STRIPPED = re.compile(r"http\.StripPrefix\([^,]+,\s*(.*)", re.DOTALL)
_METHOD_FIRST = re.compile(r"([A-Z]+) +(?=/|«)")


def names_in(language: str, code: str) -> re.Pattern[str]:
    """Return the calls worth reading. In Go, any function may be handed a router that the code makes."""
    if language == "go" and any(f"{name}(" in code for name in (*_APPS, *_APP_MAKERS, *_ROUTERS, *_GROUPS)):
        return re.compile(r"\w+")
    names = [*_APPS, *_ROUTERS, *_GROUPS, *_ROUTES, *_MOUNTS.get(language, ()), _VERB]
    return re.compile("|".join([*names, "new", "register", "middleware"]))


def makes_an_app(call: Call) -> bool:
    return call.name in _APPS or f"{call.receiver}.{call.name}" in _APP_MAKERS


def makes_a_router(call: Call) -> bool:
    return call.name in _ROUTERS or makes_an_app(call)


def path_of(call: Call) -> str | None:
    if given := call.option("prefix", "url_prefix", "path", "url", "rule"):
        return path_in(given)
    arguments = call.positional[:2]
    literals = (path for path in map(path_in, arguments) if path and path.startswith("/"))
    first = path_in(arguments[0]) if arguments and _NAMED_LIKE_A_PATH.search(arguments[0]) else None
    path = next(literals, first)
    return path and _METHOD_FIRST.sub("", path, count=1)


def methods_of(call: Call) -> str:
    first = path_in(call.positional[0]) if call.positional else None
    named = VERB.fullmatch(call.name) or _METHOD_FIRST.match(first or "")
    spelled = named[1] if named else call.option("methods", "method")
    return ",".join(verb.upper() for verb in VERBS if verb in spelled.lower())


def opens_a_group(call: Call, path: str | None, language: str) -> bool:
    if call.name not in _GROUPS or call.is_annotation or language == "py":
        return False
    if call.name == "Route":
        return language == "go"
    is_alone = len(call.arguments) == 1 and path is not None and not call.option("handler")
    return is_alone or call.name not in ("route", "resource")


def mounted_by(call: Call, path: str | None, language: str) -> list[str]:
    """Return the names that a call mounts, with a quote before a module's. Any may be a middleware."""
    if call.name not in _MOUNTS.get(language, ()) or call.is_annotation:
        return []
    given = [*call.positional, call.option("router", "app", "routes")]
    given = [one for one in given if one and one[0] != "{" and (path is None or path_in(one) != path)]
    if call.name in DJANGO:
        given = [one for one in given if re.match(r"include\(|[\w.]+\.urls$", one)]
    elif call.name == "Handle":
        given = [found[1] for one in given if (found := _STRIPPED.match(one))]
    elif (path and path[0].isalnum()) or (call.name == "route" and path is None):
        return []  # the name of a plugin or a metric, or a route given as a table
    names = (None if _FUNCTION.match(one) else _MOUNTED.match(one) for one in given)
    return [(f"'{found[1]}" if found[1] else found[2]) if found else "" for found in names]


def adds_a_route(call: Call, path: str, language: str, is_on_a_router: bool) -> bool:
    may_be_relative = call.head.receiver == "Route" or call.name.startswith("Map") or language == "go"
    if path[:1] not in ("/", "«", "") and not (may_be_relative and (is_on_a_router or language != "go")):
        return False
    if call.name not in _ROUTES and not VERB.fullmatch(call.name):
        return False
    if call.is_annotation:
        return bool(call.receiver) or (path.startswith("/") and language in ("py", "rs"))
    if len(call.arguments) < 2:
        return bool(call.option("handler"))
    is_plain = call.name in _ROUTES or call.name.startswith(("add_", "Map"))
    return is_plain or is_on_a_router or not _is_a_request(call, path, language)


def _is_a_request(call: Call, path: str, language: str) -> bool:
    """`post(path, x)` is spelled alike on both sides, but nobody waits for the result of adding a route."""
    receiver = call.head.receiver
    if language == "py" or _CLIENT.search(receiver):
        return receiver != "web"  # aiohttp's module
    if call.before.rstrip(" \t").endswith(("await", "return", "=", "=>", "(", ":")):
        return True
    has_handler = language == "go" or _FUNCTION.match(call.arguments[-1])
    return not (_ROUTER.search(receiver) or (path.startswith("/") and has_handler))
