"""What the libraries hold. Adding to one is among the analyses, since it can be a job."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from stylome.errors import StylomeError
from stylome.web.desk import OwnDesk

router = APIRouter(prefix="/api/libraries", tags=["libraries"])


@router.get("")
def list_libraries(desk: OwnDesk) -> list[dict[str, Any]]:
    """One that cannot be opened has an `error` in place of its counts."""
    listed: list[dict[str, Any]] = []
    for name in desk.libraries.names():
        try:
            store = desk.libraries.get(name).snapshot()
        except StylomeError as error:
            listed.append({"name": name, "error": desk.explained(error)})
        else:
            counts = {"documents": int(store.document_counts.sum()), "words": int(store.words.sum())}
            listed.append({"name": name, "authors": len(store.authors), **counts})
    return listed


@router.get("/{name}")
def list_authors(name: str, desk: OwnDesk) -> Any:
    """The JSON of `stylome library list`."""
    return desk.libraries.get(name).listing().data()


@router.delete("/{name}/authors")
def remove_authors(name: str, author: Annotated[list[str], Query()], desk: OwnDesk) -> Any:
    """Remove authors, and everything of theirs."""
    return desk.libraries.get(name).remove(*author).data()


@router.delete("/{name}", status_code=204)
def delete_library(name: str, desk: OwnDesk) -> None:
    desk.libraries.delete(name)
