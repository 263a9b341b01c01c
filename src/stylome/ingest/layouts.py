"""Authors and titles from the names of files and folders."""

import re
import unicodedata
from collections import defaultdict

from stylome.corpus import author_name
from stylome.errors import StylomeError
from stylome.ingest.document import Document
from stylome.ingest.files import Entry
from stylome.ingest.formats import split_name
from stylome.ingest.options import Options
from stylome.ingest.signatures import PARTICLES

_SPLITS = {
    **dict.fromkeys(("primary_set", "training_set", "reference_set", "train", "known"), "train"),
    **dict.fromkeys(("secondary_set", "test_set", "test", "unknown", "questioned"), "test"),
}
_NOT_AUTHORS = frozenset({"corpus", "texts", *_SPLITS})
_KINDS_OF_TEXT = frozenset(
    "article chapter doc document draft email essay file letter mail message note page part post sample scan "
    "text untitled".split()
)
_YEAR = re.compile(r"(1[5-9]|20)\d\d")
_TITLE_STARTS = frozenset("the a an o os as der die das le la les el il on in my".split())


def name_authors(entries: list[Entry], options: Options, is_described: bool) -> None:
    """Give the files of one source the authors, titles and splits that their paths show."""
    paths = [entry.name.split("/")[:-1] for entry in entries]
    _mark_splits(entries, paths)
    paths = [[part for part in path if part.lower() not in _NOT_AUTHORS] for path in paths]
    shared = _shared_depth(paths)
    folders = [_author_folder(path, shared) for path in paths]
    stems = [split_name(entry.name)[0] for entry in entries]
    named = [_author_and_title(stem, is_sure=options.authors_from == "names") for stem in stems]
    way = options.authors_from or "contents"
    if not (options.authors_from or options.questioned):
        way = _way(folders, named, any(path[shared:] for path in paths), may_ask=not is_described)
    for entry, folder, stem, (author, title) in zip(entries, folders, stems, named, strict=True):
        if way == "contents":
            author, title = None, stem
        elif way == "folders" and folder:
            author, title = folder, title if author == folder else stem
        elif options.authors_from == "folders":
            author, title = entry.folder, stem
        entry.author, entry.title, entry.certain = author, title, bool(options.authors_from and author)


def _mark_splits(entries: list[Entry], paths: list[list[str]]) -> None:
    splits = [
        next((_SPLITS[part.lower()] for part in path if part.lower() in _SPLITS), None) for path in paths
    ]
    if {"train", "test"} <= set(splits):
        for entry, split in zip(entries, splits, strict=True):
            entry.columns["split"], entry.questioned = split, split == "test"


def _shared_depth(paths: list[list[str]]) -> int:
    """How many folders wrap all the files, as the top folder of an archive does."""
    depth = 0
    while paths and all(len(path) > depth and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return depth


def _author_folder(path: list[str], shared: int) -> str | None:
    return path[min(shared, len(path) - 1)].removesuffix(".zip") if path else None


def _author_and_title(stem: str, is_sure: bool) -> tuple[str | None, str]:
    author, found, title = stem.partition("_-_" if "_-_" in stem else "_")
    if (
        found == "_" and author in PARTICLES and title[:1].isupper() and "_" in title
    ):  # de_Quincey is not de_Vere.
        surname, _, title = title.partition("_")
        author = f"{author} {surname}"
    is_name = author.strip() and (is_sure or author.lower() not in _KINDS_OF_TEXT)
    return (author, title) if found and is_name else (None, stem)


def _way(folders: list[str | None], named: list[tuple[str | None, str]], several: bool, may_ask: bool) -> str:
    """Whether the folders or the starts of the file names are the authors."""
    pairs = [(folder, author) for folder, (author, _) in zip(folders, named, strict=True) if folder]
    homes = defaultdict(set)
    for folder, author in pairs:
        homes[author].add(folder)
    if not several:
        is_capitalised = any(author and not author.islower() for author in homes)
        return "names" if is_capitalised or (None not in homes and len(homes) > 1) else "folders"
    if None in homes:
        return "folders"
    beside_folders = {author for folder, (author, _) in zip(folders, named, strict=True) if not folder}
    if beside_folders & homes.keys() or (
        len(homes) > 1 and all(_YEAR.fullmatch(folder) for folder, _ in pairs)
    ):
        return "names"
    spread = {
        author
        for author, own in homes.items()
        if author and len(own) > 1 and author.istitle() and author.lower() not in _TITLE_STARTS
    }
    if may_ask and len(spread) > 1 and 2 * sum(author in spread for _, author in pairs) > len(pairs):
        raise StylomeError(
            f"It is unclear whether the authors are the folders ({pairs[0][0]}, ...) or the starts of the "
            f"file names ({min(spread)}, ...). Give --authors-from folders or --authors-from names."
        )
    return "folders"


def placed(document: Document, entry: Entry) -> Document:
    """The document with what the layout knows of its file."""
    columns = document.columns
    is_whole = document.place is None or "piece" in columns
    name = entry.id or entry.name
    document.table = entry.name if document.id else None
    document.id = document.id or (name if document.place is None else f"{name}:{document.place}")
    document.questioned = entry.questioned
    _settle_author(document, entry, is_whole)
    columns.update(entry.columns)
    columns.setdefault("source", entry.source)
    if is_whole and not columns.get("title"):
        columns["title"] = entry.title
    if "piece" in columns:
        columns.setdefault("work", name)
    return document


def _settle_author(document: Document, entry: Entry, is_whole: bool) -> None:
    """Between the author that a file states and the one that its path shows."""
    stated, shown = author_name(document.author), author_name(entry.author)
    if document.is_author_final:
        return
    if entry.certain:
        document.author = shown
    elif not stated:
        # `Posts_2024.csv` names no author, though `Ann/posts.csv` does.
        is_named = shown and (is_whole or entry.author == entry.folder)
        document.author = shown if is_named else document.saved_by
    elif shown and is_whole:
        # Capek_RUR.xml by "Karel Čapek" belongs with Capek_Krakatit.txt.
        if f" {_bare(shown)} " in f" {_bare(stated)} " or _bare(shown) == _bare(stated).replace(" ", ""):
            document.author = shown
        elif shown.istitle() and shown.isalpha():
            document.doubt = (
                f"its path names {shown} but it says {stated}, which was taken. Choose with --authors-from."
            )


def _bare(name: str) -> str:
    """A name's words without case or accents."""
    letters = "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))
