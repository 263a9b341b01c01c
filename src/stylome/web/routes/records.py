"""Case records: make one of a finished job, and run one again."""

from contextlib import ExitStack

from fastapi import APIRouter, UploadFile

from stylome.web.analyses import JOBS
from stylome.web.analyses.records import EARLIER_REQUEST, EARLIER_RESULT, RECORD, Record, Rerun
from stylome.web.guard import RERUN
from stylome.web.limits import Refusal
from stylome.web.routes.analyses import JobStatus
from stylome.web.state import State
from stylome.web.submission import Submission
from stylome.web.worker import REQUEST

router = APIRouter(tags=["records"])

_LONGEST_NAME = 200


@router.post("/api/jobs/{id}/record", status_code=202)
def start_record(id: str, state: State) -> JobStatus:
    """Start a job that makes this one's case record, which is then its result with `format=zip`."""
    job = state.jobs.done(id)
    if not (command := (analysis := JOBS[job.analysis]).command):
        raise Refusal(409, f"“{analysis.title}” has no case record. Download its report instead.")
    if command.needs_library and not job.origin.libraries:
        raise Refusal(409, "A record of this needs a library. Add the texts to one, and run it from there.")
    submission = Submission(Record(), texts={"Of": analysis.title, **job.inputs}, origin=job.origin)
    with ExitStack() as stack:
        names = {EARLIER_REQUEST: REQUEST, EARLIER_RESULT: "result.json"}
        files = {new: stack.enter_context((job.folder / old).open("rb")) for new, old in names.items()}
        return JobStatus.of(state.jobs.submit("record", submission, files))


@router.post(RERUN, status_code=202)
def start_rerun(record: UploadFile, state: State) -> JobStatus:
    """Start a job that checks a case record's hashes, runs it again and compares the results."""
    submission = Submission(Rerun(), texts={"Case record": (record.filename or "")[:_LONGEST_NAME]})
    return JobStatus.of(state.jobs.submit("rerun", submission, {RECORD: record.file}))
