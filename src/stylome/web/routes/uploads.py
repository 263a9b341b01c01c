"""Files on their way to an analysis: add them, see what was read, and correct it."""

from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Query, Request
from pydantic import Field
from starlette.datastructures import UploadFile

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.text.analysis import analyse
from stylome.web import limits, memory
from stylome.web.forms import Name, Strict
from stylome.web.sources import Listed, cleaned
from stylome.web.state import State
from stylome.web.uploads import Reading, Role

router = APIRouter(prefix="/api/uploads", tags=["uploads"])

_OPENING, _MOST_NOTICES = 100, 200
_FILES = {"type": "array", "items": {"type": "string", "format": "binary"}}
_FORM = {"multipart/form-data": {"schema": {"type": "object", "properties": {"files": _FILES}}}}

Search = Annotated[str, Query(description="Finds the documents with this in their id or author.")]


class Corrections(Strict):
    authors: dict[str, Name | None] = Field({}, description="The right author, by a document's key.")
    remove: list[str] = Field([], description="The keys of documents to leave out.")
    restore: list[str] = Field([], description="The keys of removed documents to take back.")
    author_of_found: Name | None = Field(None, description="For every document that `search` finds.")
    reading: Reading | None = None


@router.post("", status_code=201)
def start_upload(state: State) -> dict[str, str]:
    return {"id": state.uploads.new()}


@router.post("/{id}/files", status_code=204, openapi_extra={"requestBody": {"content": _FORM}})
async def add_files(id: str, request: Request, state: State) -> None:
    """Documents, tables or zip archives. A file's name may include its folders, as in Ann/letter.txt."""
    upload = state.uploads.with_room(id)
    async with request.form(max_files=limits.UPLOAD_FILES) as form:
        files = [
            (one.filename or "", one.file) for _, one in form.multi_items() if isinstance(one, UploadFile)
        ]
        if not files:
            raise StylomeError("The request holds no files. Send them as multipart/form-data.")
        await anyio.to_thread.run_sync(upload.add_files, files)


@router.post("/{id}/texts", status_code=204)
def add_texts(id: str, texts: list[Listed], state: State) -> None:
    state.uploads.with_room(id).add_texts(cleaned(texts, keep_all=True))


@router.post("/{id}/demo", status_code=204)
def add_demo(id: str, state: State, role: Role = "known") -> None:
    """The demo's known texts, or its questioned ones."""
    from stylome import demo

    known, questioned = demo.material()
    state.uploads.with_room(id).add_texts(questioned if role == "questioned" else known)


@router.patch("/{id}", status_code=204)
def correct_upload(
    id: str, corrections: Corrections, state: State, role: Role = "all", search: Search = ""
) -> None:
    upload = state.uploads.get(id)
    if corrections.reading:
        upload.read_with(corrections.reading.model_dump())
    if corrections.author_of_found:
        view = upload.view(role)
        upload.name({view.keys[row]: corrections.author_of_found for row in _found(view.corpus, search)})
    upload.name(corrections.authors)
    upload.remove(corrections.remove)
    upload.restore(corrections.restore)


@router.get("/{id}")
def show_upload(
    id: str,
    state: State,
    role: Role = "all",
    search: Search = "",
    limit: Annotated[int, Query(ge=0)] = 100,
) -> dict[str, Any]:
    """What was read, those without an author first; and what was not, with the reason."""
    upload = state.uploads.get(id)
    corpus = (view := upload.view(role)).corpus
    found = _found(corpus, search)
    rows = sorted(found, key=lambda row: corpus.authors[row] is not None)[:limit]
    shown = corpus.select(rows)
    notices = sorted(corpus.notices, key=lambda one: (one.kind != "unreadable", one.kind == "removed"))
    return {
        "texts": len(corpus),
        "authors": len(set(corpus.authors) - {None}),
        "unnamed": corpus.authors.count(None),
        "found": len(found),
        "documents": [
            {"key": key, "id": name, "author": author, "words": words, "opening": text[:_OPENING]}
            for key, name, author, text, words in zip(
                [view.keys[row] for row in rows],
                shown.ids,
                shown.authors,
                shown.texts,
                analyse(shown.texts).words.tolist(),
                strict=True,
            )
        ],
        "removed": [{"key": key, "id": name} for key, name in view.removed.items()][-_MOST_NOTICES:],
        "notices": [
            {"kind": one.kind, "source": one.source, "message": state.explained(one.message)}
            for one in notices[:_MOST_NOTICES]
        ],
        "more_notices": max(0, len(notices) - _MOST_NOTICES),
        "reading": upload.options,
    }


@router.delete("/{id}", status_code=204)
def delete_upload(id: str, state: State) -> None:
    state.uploads.delete(id)
    memory.trim()


def _found(corpus: Corpus, search: str) -> list[int]:
    names = (f"{name}\n{author or ''}" for name, author in zip(corpus.ids, corpus.authors, strict=True))
    return [row for row, name in enumerate(names) if search.casefold() in name.casefold()]
