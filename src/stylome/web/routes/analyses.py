"""Each analysis, answered at once or as a job."""

import json
from functools import partial
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from stylome import progress
from stylome.report.page import Report
from stylome.web.analyses import ANALYSES
from stylome.web.analyses.base import Analysis
from stylome.web.desk import OwnDesk
from stylome.web.jobs import Notes, Stage, State
from stylome.web.limits import Refusal

Format = Literal["json", "csv", "html"]

router = APIRouter(prefix="/api")

_TYPES = {"json": "application/json", "csv": "text/csv", "html": "text/html"}
_HEADER_CHARACTERS = 4000


class JobStatus(BaseModel):
    id: str
    analysis: str
    state: State
    stages: list[Stage]
    error: str | None
    notes: list[str]


def _saved_as(analysis: str, format: Format) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="stylome-{analysis}.{format}"'}


def _add_routes(name: str, model: Any) -> None:
    def answer(asked: Analysis, desk: OwnDesk, format: Format) -> Response:
        heard = Notes()
        with progress.watched_by(heard):
            result = asked.run(desk.holdings)
            if format == "json":
                content = json.dumps(result.data(), ensure_ascii=False, allow_nan=False)
            else:
                content = (
                    Report.of(result, heard.notes).document() if format == "html" else result.table().to_csv()
                )
        headers = {} if format == "json" else _saved_as(name, format)
        while len(json.dumps(heard.notes)) > _HEADER_CHARACTERS:
            heard.notes.pop()
        if heard.notes:
            headers["Stylome-Notes"] = json.dumps(heard.notes)
        return Response(content.encode(errors="replace"), headers=headers, media_type=_TYPES[format])

    about = {"summary": model.title, "description": model.__doc__}

    @router.post(f"/{name}", operation_id=name, tags=["analyses"], **about)
    async def at_once(asked: model, desk: OwnDesk, format: Format = "json") -> Response:
        return await desk.in_turn(partial(answer, asked, desk, format), asked.writes)

    @router.post(f"/jobs/{name}", status_code=202, operation_id=f"start_{name}", tags=["jobs"], **about)
    def as_job(asked: model, desk: OwnDesk) -> JobStatus:
        return JobStatus(**desk.jobs.submit(name, partial(asked.run, desk.holdings)).status())


for _name, _model in ANALYSES.items():
    _add_routes(_name, _model)


@router.get("/jobs", tags=["jobs"])
def list_jobs(desk: OwnDesk) -> list[JobStatus]:
    return [JobStatus(**job.status()) for job in desk.jobs.newest_first()]


@router.get("/jobs/{id}", tags=["jobs"])
def job_status(id: str, desk: OwnDesk) -> JobStatus:
    return JobStatus(**desk.jobs.get(id).status())


@router.get("/jobs/{id}/result", tags=["jobs"])
def job_result(id: str, desk: OwnDesk, format: Format = "json") -> Response:
    """The command line's JSON or CSV, or the report."""
    if (job := desk.jobs.get(id)).state != "done":
        raise Refusal(409, job.error or f"The job is {job.state}, so it has no result.")
    headers = _saved_as(job.analysis, format)
    return FileResponse(job.folder / f"result.{format}", headers=headers, media_type=_TYPES[format])


@router.post("/jobs/{id}/cancel", tags=["jobs"])
def cancel_job(id: str, desk: OwnDesk) -> JobStatus:
    """A running job stops at its next step."""
    (job := desk.jobs.get(id)).cancel()
    return JobStatus(**job.status())


@router.delete("/jobs/{id}", status_code=204, tags=["jobs"])
def delete_job(id: str, desk: OwnDesk) -> None:
    desk.jobs.delete(id)
