"""Each analysis, answered at once or as a job."""

import json
from functools import partial
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel

from stylome import progress
from stylome.web.analyses import ANALYSES
from stylome.web.analyses.base import Analysis
from stylome.web.jobs import Job, JobState
from stylome.web.limits import Refusal
from stylome.web.state import State
from stylome.web.submission import Notes
from stylome.web.worker import Stage

Format = Literal["json", "csv", "html"]
Check = Annotated[bool, Query(description="Refuse at once what would plainly fail, naming the field.")]

router = APIRouter(prefix="/api")

_TYPES = {"json": "application/json", "csv": "text/csv", "html": "text/html", "zip": "application/zip"}
_HEADER_CHARACTERS = 4000


class JobStatus(BaseModel):
    id: str
    analysis: str
    state: JobState
    inputs: dict[str, str]
    stages: list[Stage]
    error: str | None
    notes: list[str]

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(id=job.id, **vars(job))


def _saved_as(analysis: str, format: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="stylome-{analysis}.{format}"'}


def _add_routes(name: str, model: Any) -> None:
    def answer(asked: Analysis, state: State, format: Format) -> Response:
        heard, submission = Notes(), state.accept(asked)
        with progress.watched_by(heard):
            result = submission.run(state.libraries)
            if format == "json":
                content = json.dumps(result.data(), ensure_ascii=False, allow_nan=False)
            elif format == "html":
                content = submission.report(result, heard.notes).document()
            else:
                content = result.table().to_csv()
        headers = {} if format == "json" else _saved_as(name, format)
        heard.notes = list(map(state.explained, heard.notes))
        while len(json.dumps(heard.notes)) > _HEADER_CHARACTERS:
            heard.notes.pop()
        if heard.notes:
            headers["Stylome-Notes"] = json.dumps(heard.notes)
        return Response(content.encode(errors="replace"), headers=headers, media_type=_TYPES[format])

    about = {"summary": model.title, "description": model.__doc__}

    @router.post(f"/{name}", operation_id=name, tags=["analyses"], **about)
    async def at_once(asked: model, state: State, format: Format = "json") -> Response:
        return await state.in_turn(partial(answer, asked, state, format), asked.destination is not None)

    @router.post(f"/jobs/{name}", status_code=202, operation_id=f"start_{name}", tags=["jobs"], **about)
    def as_job(asked: model, state: State, check: Check = False) -> JobStatus:
        return JobStatus.of(state.jobs.submit(name, state.accept(asked, check)))


for _name, _model in ANALYSES.items():
    _add_routes(_name, _model)


@router.get("/jobs", tags=["jobs"])
def list_jobs(state: State) -> list[JobStatus]:
    return list(map(JobStatus.of, state.jobs.newest_first()))


@router.get("/jobs/{id}", tags=["jobs"])
def job_status(id: str, state: State) -> JobStatus:
    return JobStatus.of(state.jobs.get(id))


@router.get("/jobs/{id}/result", tags=["jobs"])
def job_result(id: str, state: State, format: Format | Literal["zip"] = "json") -> Response:
    """The command line's JSON or CSV, or the report; or the zip of a job that made a case record."""
    if (job := state.jobs.done(id)).analysis != "record" and format == "zip":
        raise Refusal(409, f"This job is not a case record. Make one with POST /api/jobs/{id}/record.")
    headers = _saved_as(job.analysis, format)
    return FileResponse(job.folder / f"result.{format}", headers=headers, media_type=_TYPES[format])


@router.post("/jobs/{id}/cancel", tags=["jobs"])
def cancel_job(id: str, state: State) -> JobStatus:
    """Answers once the job has stopped."""
    state.jobs.cancel(job := state.jobs.get(id))
    return JobStatus.of(job)


@router.delete("/jobs/{id}", status_code=204, tags=["jobs"])
def delete_job(id: str, state: State) -> None:
    state.jobs.delete(id)
