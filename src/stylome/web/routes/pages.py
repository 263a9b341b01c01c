"""The workbench's pages. Their scripts act through the API."""

import time
from copy import copy
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from stylome.report.templating import TEMPLATES
from stylome.web import limits
from stylome.web.analyses import ANALYSES, MENU
from stylome.web.desk import OwnDesk
from stylome.web.forms import controls
from stylome.web.guard import SESSION_COOKIE, SIGN_IN
from stylome.web.jobs import BODY
from stylome.web.limits import Refusal
from stylome.web.routes.libraries import list_libraries
from stylome.web.routes.uploads import Reading

router = APIRouter(include_in_schema=False)

_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader("stylome.web"), PackageLoader("stylome.report")])
)
_COMMON = {"analyses": ANALYSES, "menu": MENU, "limits": limits, "reading": controls(Reading)}
_SHOWN_AUTHORS = 200


def page(template: str, status: int = 200, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(_COMMON | context), status)


@router.get("/")
def home() -> Response:
    return page("home", controls=controls(ANALYSES["verify"]), libraries=[])


@router.get("/analyse/{name}")
def analysis_form(name: str, desk: OwnDesk) -> Response:
    if name not in MENU:
        raise Refusal(404, "There is no such analysis.")
    return page("analysis", name=name, controls=controls(ANALYSES[name]), libraries=desk.libraries.names())


@router.get("/results")
def results(desk: OwnDesk) -> Response:
    return page("results", jobs=desk.jobs.newest_first(), now=time.time())


@router.get("/results/{id}")
def result(id: str, desk: OwnDesk) -> Response:
    job = copy(desk.jobs.get(id))  # It must not finish halfway through the page.
    body = Markup((job.folder / BODY).read_text(encoding="utf-8")) if job.state == "done" else None
    return page("result", job=job, body=body)


@router.get("/libraries")
def libraries(desk: OwnDesk) -> Response:
    return page("libraries", listed=list_libraries(desk), controls=controls(ANALYSES["add"]), libraries=[])


@router.get("/libraries/{name}")
def library(name: str, desk: OwnDesk, search: str = "") -> Response:
    authors = desk.libraries.get(name).listing().data()
    found = [one for one in authors if search.strip().casefold() in one["author"].casefold()]
    shown: dict[str, Any] = {
        "authors": authors,
        "found": len(found),
        "shown": found[:_SHOWN_AUTHORS],
        "search": search,
    }
    return page("library", name=name, controls=controls(ANALYSES["add"]), libraries=[], **shown)


@router.get(SIGN_IN)
def sign_in_form() -> Response:
    return page("sign_in", is_wrong=False)


@router.post(SIGN_IN)
def sign_in(request: Request, desk: OwnDesk, token: Annotated[str, Form()] = "") -> Response:
    if not desk.access.is_token(token.strip()):
        return page("sign_in", 401, is_wrong=True)
    response = RedirectResponse("/", 303)
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        SESSION_COOKIE, desk.access.session, httponly=True, samesite="strict", secure=is_secure
    )
    return response
