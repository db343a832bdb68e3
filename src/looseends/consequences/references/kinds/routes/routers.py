"""Routes that are registered by calls: on a router, in a group, or by mounting one router on another."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from looseends.consequences.references.kinds.routes import frameworks
from looseends.consequences.references.kinds.routes.calls import Call, Source, path_in
from looseends.consequences.references.kinds.routes.parts import SITE, Part, Sort, joined

_LONGEST_PREFIX = 300


class _Place(NamedTuple):
    owner: str
    prefix: str = ""

    def under(self, path: str | None) -> "_Place":
        return _Place(self.owner, joined(self.prefix, path or "")[:_LONGEST_PREFIX])


class Routers:
    """Follows one file's routers through variables, chains of calls and nested groups."""

    def __init__(self, source: Source, language: str) -> None:
        self._source, self._language = source, language
        self._is_django = "urlpatterns" in source.code or "django.urls" in source.code
        self._variables: dict[str, tuple[int, _Place]] = {}
        self._results: dict[Call, _Place] = {}
        self._groups: dict[Call, tuple[int, _Place]] = {}
        """For a call, where the group that holds its arguments opens, and that group."""

    def parts(self) -> Iterator[Part]:
        for call in self._source.calls(frameworks.names_in(self._language, self._source.code)):
            if call.parent in self._groups:
                self._groups[call] = self._groups[call.parent]
            self._results[call] = self._place_of(call)
            if self._is_django or call.name not in frameworks.DJANGO:
                yield from self._read(call, self._results[call])

    def _read(self, call: Call, place: _Place) -> Iterator[Part]:
        path, line = frameworks.path_of(call), self._source.line_at(call.start)
        if frameworks.makes_a_router(call):
            if frameworks.makes_an_app(call):
                yield Part(Sort.APP, "", line, place.owner)
            prefix = path_in(call.option("prefix", "url_prefix", "path"))
            yield Part(Sort.PREFIX, prefix or "", line, place.owner)
            self._groups.setdefault(call, (call.start, place))
            self._give(call, place)
        elif call.name == "prefix" and path and call.receiver not in ("", "Route"):  # Koa
            yield Part(Sort.PREFIX, path, line, place.owner)
        elif frameworks.opens_a_group(call, path, self._language):
            self._groups[call] = (call.start, place.under(path))
            self._give(call, place.under(path))
        elif targets := frameworks.mounted_by(call, path, self._language):
            self._groups[call] = (call.start, place.under(path))
            sort = Sort.REMOUNT if call.option("url_prefix") else Sort.MOUNT
            yield from (Part(sort, place.under(path).prefix, line, place.owner, "", one) for one in targets)
        elif route := self._route(call, path, place):
            sort, tail = route
            yield Part(sort, joined(place.prefix, tail), line, place.owner, frameworks.methods_of(call))
        elif self._language == "go":
            yield from self._handed_over(call, line)

    def _route(self, call: Call, path: str | None, place: _Place) -> tuple[Sort, str] | None:
        if path is None:  # an earlier call may have given it, as in `route("/a").get(handler)`
            is_handler = frameworks.VERB.fullmatch(call.name) or call.name in ("route", "to", "Handler")
            is_route = call.previous and place.prefix and is_handler
            return (Sort.ROUTE, "*" if call.name == "Handler" else "") if is_route else None
        if call.name in frameworks.DJANGO:
            return (Sort.ROUTE, path) if len(call.arguments) > 1 else None
        if call.name == "register":  # a view set of Django REST framework
            return (Sort.RESOURCE, path) if "router" in call.receiver.lower() else None
        _, variable = self._variable(call.head.receiver, call.start)
        is_on_a_router = bool(variable) or frameworks.makes_a_router(call.head)
        if not frameworks.adds_a_route(call, path, self._language, is_on_a_router):
            return None
        if call.name.startswith("Handle") and path.endswith("/"):  # net/http serves all that is under it
            return Sort.ROUTE, joined(path, "*")
        return Sort.RESOURCE if call.name in ("resource", "apiResource") else Sort.ROUTE, path

    def _handed_over(self, call: Call, line: int) -> Iterator[Part]:
        """In Go, a group is passed to the function that fills it."""
        for argument in call.arguments:
            name, _, group = argument.partition(".Group(")
            _, known = self._variable(name, call.start)
            if name.isidentifier() and (known or group):
                place = known or _Place(self._qualified(name, call))
                prefix = place.under(path_in(re.split("[,)]", group)[0])).prefix
                function = f"{call.receiver}.{call.name}".lstrip(".?")
                yield Part(Sort.MOUNT, prefix, line, place.owner, "", function)

    def _place_of(self, call: Call) -> _Place:
        if call.previous:
            return self._results[call.previous]
        opened, group = self._groups.get(call, (-1, None))
        assigned, variable = self._variable(call.receiver, call.start)
        if variable and assigned > opened:  # or else the group's parameter hides it
            return variable
        if group:
            return group
        if call.receiver == "Route":  # Laravel
            return _Place(SITE)
        if call.name in frameworks.DJANGO:
            variable_name = self._source.declaration_at(call.start)
            return _Place(variable_name if variable_name.islower() else "urlpatterns")
        is_maker = frameworks.makes_a_router(call) or not call.receiver
        return _Place(self._qualified(call.assigned_to if is_maker else call.receiver, call))

    def _give(self, call: Call, place: _Place) -> None:
        """Note the call's result, for the calls that are chained to it and the variable that takes it."""
        self._results[call] = place
        if call.assigned_to:
            self._variables[self._qualified(call.assigned_to, call)] = (call.start, place)

    def _variable(self, name: str, offset: int) -> tuple[int, _Place | None]:
        local = f"{self._source.declaration_at(offset)}.{name}"
        return self._variables.get(local) or self._variables.get(name) or (-1, None)

    def _qualified(self, name: str, call: Call) -> str:
        function = "" if call.before.endswith("\n@") else self._source.declaration_at(call.start)
        return ".".join(dict.fromkeys(filter(None, (function, name))))
