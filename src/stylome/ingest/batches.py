"""Extracted documents into clean corpora."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from stylome.corpus import Corpus, Notice, author_name, joined
from stylome.errors import StylomeError
from stylome.ingest import limits
from stylome.ingest.cleaning import clean
from stylome.ingest.document import COLUMNS, Document
from stylome.ingest.duplicates import Duplicates
from stylome.ingest.files import blaming, unreadable
from stylome.ingest.notices import Removal
from stylome.ingest.options import Options
from stylome.text.language import languages

_BLANKS = re.compile(r"[\s\0\ufeff\u200b]+")
_LANGUAGE_CODE = re.compile(r"(?!und)([a-z]{2})(?:[-_]\w+)*", re.IGNORECASE)


def corpus_of(documents: Iterable[Document], **options: Any) -> Corpus:
    """Clean documents that came from elsewhere than files, as `read` would."""
    return joined(batches(documents, Options.of(options)), COLUMNS)


def batches(items: Iterable[Document | Notice], options: Options) -> Iterator[Corpus]:
    documents: list[Document] = []
    notices: list[Notice] = []
    size = 0
    duplicates = None if options.keep_duplicates or options.questioned else Duplicates()
    for item in items:
        if isinstance(item, Notice):
            notices.append(item)
        elif _is_kept(item, options, notices):
            documents.append(item)
            size += len(item.text)
        if size >= limits.BATCH_CHARACTERS or len(documents) >= limits.BATCH_DOCUMENTS:
            yield _corpus(documents, notices, duplicates)
            documents, notices, size = [], [], 0
    yield _corpus(documents, notices, duplicates)


@lru_cache(maxsize=1 << 14)  # A million messages then share a few names.
def _author(name: str) -> str | None:
    return author_name(_BLANKS.sub(" ", name))


def _is_kept(document: Document, options: Options, notices: list[Notice]) -> bool:
    document.author = _author(document.author or "")
    document.questioned |= options.questioned
    name = document.label
    try:
        with blaming(name):
            clean(document, options)
    except StylomeError as error:
        notices.append(unreadable(name, error, options))
        return False
    if document.doubt:
        notices.append(Notice("unclear", name, f"{name}: {document.doubt}"))
    notices += (Removal.of(name, what, words) for what, words in document.removed.items())
    if document.text or document.questioned:
        return True
    why = (
        f"nothing is left without its {' and '.join(document.removed)}" if document.removed else "it is empty"
    )
    notices.append(Notice("empty", name, f"Left out {name}: {why}."))
    return False


def _corpus(documents: list[Document], notices: list[Notice], duplicates: Duplicates | None) -> Corpus:
    if duplicates:
        documents = duplicates.without(documents, notices)
    _identify_languages(documents)
    names = dict.fromkeys(COLUMNS) | {name: None for document in documents for name in document.columns}
    return Corpus(
        [document.id for document in documents],
        [document.text for document in documents],
        [document.author for document in documents],
        {name: [document.columns.get(name) for document in documents] for name in names},
        notices,
    )


def _identify_languages(documents: list[Document]) -> None:
    """A table's own language codes stand; anything else in that column is kept beside what is found."""
    unknown = []
    for document in documents:
        stated = document.columns.get("language")
        if code := stated and _LANGUAGE_CODE.fullmatch(stated):
            document.columns["language"] = code[1].lower()
            continue
        if stated:
            document.columns["language_as_written"] = stated
        unknown.append(document)
    for document, language in zip(unknown, languages(document.text for document in unknown), strict=True):
        document.columns["language"] = language
