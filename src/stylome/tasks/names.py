"""Names of authors and accounts: where questioned texts give them, and which may be one person's."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PurePath
from typing import Any

from stylome.corpus import Corpus, author_name
from stylome.errors import StylomeError

_FOLDERS, _FILES = ("folder", "folders"), ("name", "names", "file", "files", "filename")


def values_of(corpus: Corpus, column: str | Iterable[Any], known: Collection[Any] = ()) -> list[Any]:
    """A name for each text, or None.

    Args:
        corpus: The texts.
        column: The names themselves, or a column by its header. "folders" and "names" take them from the
            texts' paths, and so does "author" where a text states none.
        known: Names to look for in a path.

    Returns:
        A list as long as the corpus.

    Example:
        >>> values_of(stylome.read("essays/", questioned=True), "folders")
    """
    from stylome.ingest.columns import column_names
    from stylome.ingest.options import Options

    if not isinstance(column, str):
        if len(values := list(map(author_name, column))) != len(corpus):
            raise StylomeError(f"The numbers of texts ({len(corpus)}) and names ({len(values)}) differ.")
        return values
    header = column.strip().casefold()
    sources = corpus.columns.get("source") or [None] * len(corpus)
    paths = (_names_in(id, source, header, known) for id, source in zip(corpus.ids, sources, strict=True))
    if header in map(str.casefold, corpus.columns):
        values = corpus.column(header)
    elif header in _FOLDERS + _FILES:
        values = list(paths)
    # Reading calls a column such as "account" or "username" by its role.
    elif (role := column_names([column], Options())[0]) == "author":
        # A word processor's own idea of the author is often a login, so a known name in the path wins.
        values = [
            shown if own is None or (shown in known and own not in known) else own
            for own, shown in zip(corpus.authors, paths, strict=True)
        ]
    else:
        values = corpus.column(role)
    if len(corpus) and all(author_name(value) is None for value in values):
        raise StylomeError(
            f"No questioned text has a value for {column!r}. Name a column of the table, keep a folder for "
            "each person, or name the files Person_Title.txt."
        )
    return list(map(author_name, values))


def case_questions(names: Iterable[Any]) -> list[str]:
    """A question for each set of names that differ only in case."""
    spellings = defaultdict(set)
    for name in names:
        if isinstance(name, str):
            spellings[name.casefold()].add(name)
    return [
        f"Are {' and '.join(f'“{name}”' for name in sorted(own))} one person? They differ only in case, and "
        "were taken as different people."
        for own in spellings.values()
        if len(own) > 1
    ]


def _names_in(id: str, source: Any, way: str, known: Collection[Any]) -> str | None:
    """The name that a text's path shows: a known one, or else its top folder or the start of its file."""
    below, whole = PurePath(id), PurePath(str(source or id))
    if below.name != whole.name:  # A row of a table.
        return None
    folders = (
        [] if way in _FILES else [*below.parts[:-1], *whole.parts[-2:-1] * (way in _FOLDERS or bool(known))]
    )
    start, *rest = below.stem.split("_-_" if "_-_" in below.stem else "_")
    files = [] if way in _FOLDERS else [start, below.stem]
    if own := [name for name in map(author_name, folders + files) if name in known]:
        return own[0]
    if way in _FOLDERS or (folders and len(below.parts) > 1):
        return next(iter(folders), None)
    return start if rest or way in _FILES else None
