"""The workbench's pages. Their scripts act through the API."""

import json
import re
import time
from copy import copy
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup

from stylome.errors import StylomeError
from stylome.report.templating import TEMPLATES
from stylome.web import limits
from stylome.web.analyses import ANALYSES, GROUPS, JOBS, MENU
from stylome.web.forms import controls
from stylome.web.guard import SESSION_COOKIE, SIGN_IN, SIGN_OUT
from stylome.web.limits import Refusal
from stylome.web.routes.libraries import list_libraries
from stylome.web.state import AppState, State
from stylome.web.uploads import Reading
from stylome.web.worker import BODY

router = APIRouter(include_in_schema=False)

_TEMPLATES = TEMPLATES.overlay(
    loader=ChoiceLoader([PackageLoader("stylome.web"), PackageLoader("stylome.report")])
)
_COMMON = {"analyses": JOBS, "menu": MENU, "groups": GROUPS, "limits": limits, "reading": controls(Reading)}
_SHOWN_AUTHORS = 200
# Browsers read two slashes, of either kind, as the start of another site's address.
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")


def page(state: AppState, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    context["has_token"] = state.access.token is not None
    return HTMLResponse(_TEMPLATES.get_template(f"{template}.html").render(_COMMON | context), status)


@router.get("/")
def home(state: State) -> Response:
    return page(state, "home", controls=controls(ANALYSES["verify"]), libraries=state.libraries.names())


@router.get("/analyse/{name}")
def analysis_form(name: str, state: State) -> Response:
    if name not in MENU:
        raise Refusal(404, "There is no such analysis.")
    return page(
        state, "analysis", name=name, controls=controls(ANALYSES[name]), libraries=state.libraries.names()
    )


@router.get("/results")
def results(state: State) -> Response:
    return page(state, "results", jobs=state.jobs.newest_first(), now=time.time())


@router.get("/results/{id}")
def result(id: str, state: State) -> Response:
    job = copy(state.jobs.get(id))  # It must not finish halfway through the page.
    body = Markup((job.folder / BODY).read_text(encoding="utf-8")) if job.state == "done" else None
    checkup = (
        json.loads((job.folder / "result.json").read_bytes()) if body and job.analysis == "check" else {}
    )
    is_mendable = checkup.get("repairable") and not checkup["sound"]
    return page(state, "result", job=job, body=body, is_mendable=is_mendable)


@router.get("/libraries")
def libraries(state: State) -> Response:
    return page(
        state, "libraries", listed=list_libraries(state), controls=controls(ANALYSES["add"]), libraries=[]
    )


@router.get("/libraries/{name}")
def library(name: str, state: State, search: str = "") -> Response:
    state.libraries.existing(name)
    try:
        authors = state.libraries.get(name).listing().data()
    except StylomeError as error:
        return page(state, "damaged", name=name, message=state.explained(error))
    found = [one for one in authors if search.strip().casefold() in one["author"].casefold()]
    shown: dict[str, Any] = {
        "authors": authors,
        "found": len(found),
        "shown": found[:_SHOWN_AUTHORS],
        "search": search,
    }
    return page(state, "library", name=name, controls=controls(ANALYSES["add"]), libraries=[], **shown)


@router.get(SIGN_IN)
def sign_in_form(state: State) -> Response:
    return page(state, "sign_in", is_wrong=False)


@router.post(SIGN_IN)
def sign_in(request: Request, state: State, token: Annotated[str, Form()] = "", next: str = "/") -> Response:
    if not state.access.is_token(token.strip()):
        return page(state, "sign_in", 401, is_wrong=True)
    response = RedirectResponse(next if _OWN_PAGE.fullmatch(next) else "/", 303)
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        SESSION_COOKIE, state.access.new_session(), httponly=True, samesite="strict", secure=is_secure
    )
    return response


@router.post(SIGN_OUT)
def sign_out(request: Request, state: State) -> Response:
    state.access.end_session(request)
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(SESSION_COOKIE, httponly=True, samesite="strict")
    return response
