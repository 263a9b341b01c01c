"""The web application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from stylome.errors import StylomeError
from stylome.version import VERSION
from stylome.web.guard import Access, Guard, error_response
from stylome.web.limits import Refusal
from stylome.web.routes import analyses, libraries, pages, records, uploads
from stylome.web.state import AppState
from stylome.web.worker import FAULT

_SHOWN_MISTAKES = 3
_REMEDIES = {
    "greater_than_equal": "Give at least {ge}",
    "less_than_equal": "Give at most {le}",
    "less_than": "Give less than {lt}",
    "int_parsing": "Give a whole number",
    "int_from_float": "Give a whole number",
}


class Error(BaseModel):
    error: str
    field: str | None = None


def create_app(library_folder: Path, access: Access) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.stylome = state = AppState(library_folder, access)
        try:
            yield
        finally:
            state.close()

    app = FastAPI(
        title="Stylome",
        version=VERSION,
        summary="Who wrote this text, how sure is that, and why.",
        lifespan=lifespan,
        docs_url=None,  # Both viewers load their scripts from the network.
        redoc_url=None,
        responses={"4XX": {"model": Error, "description": "The cause and the remedy."}},
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys(
            (StylomeError, HTTPException, RequestValidationError, 500), _declined
        ),
    )
    for module in (analyses, libraries, records, uploads, pages):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(packages=[("stylome.web", "static"), ("stylome.report", "static")]))
    app.add_middleware(Guard, access=access)
    if access.token:
        _declare_token(app.openapi())
    return app


def _declare_token(schema: dict[str, Any]) -> None:
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{"token": []}]


async def _declined(request: Request, error: Exception) -> Response:
    state, status, message, field = request.app.state.stylome, 500, FAULT, None
    if isinstance(error, StylomeError):
        status, field = (error.status, error.field) if isinstance(error, Refusal) else (400, None)
        message = state.explained(error)
    elif isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        mistakes = error.errors()[:_SHOWN_MISTAKES]
        status, message = 422, " ".join(map(_mistake, mistakes))
        field = next((step[:80] for step in mistakes[0]["loc"][1:2] if isinstance(step, str)), None)
    if request.scope["path"].startswith("/api/"):
        return error_response(status, message, field)
    return pages.page(state, "declined", status, message=message)


def _mistake(error: dict[str, Any]) -> str:
    """Where the request is wrong, without the tags of unions and without repeating a user's text."""
    if error["type"] == "json_invalid" or error["loc"] == ("body",):
        return "The body is not what this address takes. Send it as application/json; see /openapi.json."
    place = ".".join(str(step)[:80] for step in error["loc"][1:] if not str(step).startswith("<"))
    remedy = _REMEDIES.get(error["type"], "").format_map(error.get("ctx", {}))
    return f"{place}: {remedy or error['msg']}."
