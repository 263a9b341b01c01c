"""What the libraries hold. Adding to one is among the analyses, since it can be a job."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from stylome.errors import StylomeError
from stylome.web.state import State

router = APIRouter(prefix="/api/libraries", tags=["libraries"])


@router.get("")
def list_libraries(state: State) -> list[dict[str, Any]]:
    """One that cannot be opened has an `error` in place of its counts."""
    listed: list[dict[str, Any]] = []
    for name in state.libraries.names():
        try:
            store = state.libraries.get(name).snapshot()
        except StylomeError as error:
            listed.append({"name": name, "error": state.explained(error)})
        else:
            counts = {"documents": int(store.document_counts.sum()), "words": int(store.words.sum())}
            listed.append({"name": name, "authors": len(store.authors), **counts})
    return listed


@router.get("/{name}")
def list_authors(name: str, state: State) -> Any:
    """The JSON of `stylome library list`."""
    return state.libraries.get(name).listing().data()


@router.delete("/{name}/authors")
def remove_authors(name: str, author: Annotated[list[str], Query()], state: State) -> Any:
    """Remove authors, with every upload and result that could quote them."""
    return state.remove_authors(name, author).data()


@router.delete("/{name}", status_code=204)
def delete_library(name: str, state: State) -> None:
    """Delete it, with the uploads that filled it and the results that used it."""
    state.delete_library(name)
