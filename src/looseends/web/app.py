"""The routes. A GET only reads. A POST records one verdict, and leads back to the page that sent it."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from urllib.parse import parse_qsl, urlencode

from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from looseends.audit.project import audit
from looseends.errors import LooseEndsError
from looseends.evaluation.effects.summary import effects_of
from looseends.services.context.retriever import open_retriever
from looseends.services.workspace import open_workspace
from looseends.web import pages, views
from looseends.web.project import Project
from looseends.web.verdicts import Form, RefusedError, StaleError, VerdictRecorder

_LARGEST_FORM = 2**16
_TRANSIENT = ("receipt", "at")  # query parameters that links leave out


def app_for(project: Project, token: str) -> Starlette:
    site = _Site(project, f"/{token}/")
    routes = [
        Route("/", site.inbox),
        Route("/", site.verdict, methods=["POST"]),
        Route("/consequences", site.findings),
        Route("/consequences", site.verdict, methods=["POST"]),
        Route("/withheld", site.withheld),
        Route("/timeline", site.timeline),
        Route("/delivery", site.delivery),
        Route("/effects", site.effects),
        Mount("/static", StaticFiles(directory=pages.STATIC)),
    ]
    handlers = dict.fromkeys((LooseEndsError, OSError, HTTPException), site.problem)
    return Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)


class _Site:
    def __init__(self, project: Project, base: str) -> None:
        self._project = project
        self._base = base
        self._recorder = VerdictRecorder(project)

    def inbox(self, request: Request) -> Response:
        asked = request.query_params
        receipt = self._recorder.receipts.get(asked.get("receipt", ""))
        cached = self._project.cached_reading() if receipt and receipt.undo else None
        reading = cached or self._project.reading()
        with open_workspace(self._project.root) as workspace:
            shown = views.inbox(
                workspace, reading, _number(request), asked.get("show", ""), asked.get("q", "")
            )
        response = self._page(request, "inbox", shown | {"warnings": reading.overview.warnings})
        response.background = BackgroundTask(self._catch_up) if cached else None
        return response

    def findings(self, request: Request) -> Response:
        reading = self._project.reading()
        warnings = reading.report.warnings if reading.report else ()
        shown = views.findings(reading, _number(request))
        return self._page(request, "findings", shown | {"warnings": warnings})

    def withheld(self, request: Request) -> Response:
        return self._page(request, "withheld", views.withheld(self._project.explained(), _number(request)))

    def timeline(self, request: Request) -> Response:
        asked = request.query_params
        found = self._project.timeline(asked.get("q", "").strip(), _day(asked.get("as-of", "")))
        shown = views.timeline(found, _number(request), _number(request, "rejected"))
        return self._page(request, "timeline", shown)

    def delivery(self, request: Request) -> Response:
        with open_workspace(self._project.root) as workspace:
            found = audit(workspace)
        shown = views.delivery(found, _number(request), _number(request, "faults"))
        return self._page(request, "delivery", shown | {"warnings": found.warnings})

    def effects(self, request: Request) -> Response:
        with open_retriever(self._project.root) as retriever:
            shown = views.effects(effects_of(retriever), _number(request), _number(request, "demotions"))
            shown |= views.trials(retriever.workspace, _number(request, "tried"))
        return self._page(request, "effects", shown)

    async def verdict(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_FORM:
                raise HTTPException(413, "That reason is too long; give a sentence or two")
        return await run_in_threadpool(self._record, request, dict(parse_qsl(body.decode(errors="replace"))))

    def problem(self, request: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return self._page(request, "problem", {"message": error.detail}, error.status_code)
        return self._page(request, "problem", {"message": str(error)}, 400)

    def _record(self, request: Request, form: Form) -> Response:
        try:
            receipt = self._recorder.record(form)
        except RefusedError as error:
            shown = {
                "message": str(error),
                "entry": error.entry,
                "typed": form,
                "today": date.today(),
                "report": self._project.reading().report if form.get("about") == "finding" else None,
            }
            return self._page(request, "refused", shown, 409 if isinstance(error, StaleError) else 400)
        return RedirectResponse(_link(request, {"receipt": receipt, "at": form.get("at")}), 303)

    def _catch_up(self) -> None:
        with suppress(LooseEndsError, OSError):  # the next request reports it
            self._project.reading()

    def _page(self, request: Request, view: str, shown: Mapping[str, object], status: int = 200) -> Response:
        asked = request.query_params
        frame = {
            "view": view,
            "titles": views.TITLES,
            "routes": views.ROUTES,
            "base": self._base,
            "project": self._project.root.name,
            "is_live": True,
            "asked": asked,
            "link": lambda **changes: _link(request, changes),
            "at": _number(request, "at"),
            "receipt": self._recorder.receipts.get(asked.get("receipt", "")),
            "warnings": (),
        }
        return HTMLResponse(pages.render("page.html", **{**frame, **shown}), status)


def _link(request: Request, changes: Mapping[str, object]) -> str:
    kept = {key: value for key, value in request.query_params.items() if key not in _TRANSIENT}
    query = urlencode({key: value for key, value in {**kept, **changes}.items() if value})
    return request.url.path + (f"?{query}" if query else "")


def _number(request: Request, name: str = "page") -> int:
    try:
        return max(1, int(request.query_params.get(name, "1")))
    except ValueError:
        return 1


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise LooseEndsError(f"{text!r} is not a date; write YYYY-MM-DD") from None
