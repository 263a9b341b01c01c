"""Sources into a corpus, whole or in batches."""

import os
from collections.abc import Iterable, Iterator
from typing import IO, Any

from stylome import progress
from stylome.corpus import Corpus, Notice, joined
from stylome.errors import StylomeError
from stylome.ingest.batches import batches
from stylome.ingest.chats.export import Export
from stylome.ingest.chats.reader import CHAT_FORMATS, platform_for, read_chat
from stylome.ingest.document import COLUMNS, Document
from stylome.ingest.files import Entry, Opener, blaming, unreadable
from stylome.ingest.formats import FORMATS, reader
from stylome.ingest.formats.refusals import refusal
from stylome.ingest.formats.sniffing import format_of, start_of
from stylome.ingest.layouts import placed
from stylome.ingest.listing import Source, list_files
from stylome.ingest.options import Options


def read(*sources: Source | Iterable[Source], **options: Any) -> Corpus:
    """Read files, folders, archives or "-" (standard input) into a clean corpus.

    Args:
        sources: Paths, or lists of them.
        options: The fields of `Options`. With `questioned=True` nothing is dropped, and an unreadable file
            is an error.

    Returns:
        The documents. Its `notices` say what was skipped or removed, and why.

    Example:
        >>> known = stylome.read("known/")
    """
    return joined(stream(*sources, **options), COLUMNS)


def stream(*sources: Source | Iterable[Source], **options: Any) -> Iterator[Corpus]:
    """What `read` gives, as batches of a bounded size. No batch is empty."""
    paths, chosen = _paths(sources), Options.of(options)
    listing = list_files(paths, chosen)
    pending, last = listing.notices, None
    for batch in read_entries(listing.entries, chosen):
        if len(batch):
            if last is not None:
                yield last
            batch.notices, pending, last = pending + batch.notices, [], batch
        else:
            pending += batch.notices
    if last is None:
        raise _nothing_read(paths, pending)
    last.notices += pending
    yield last


def read_entries(entries: list[Entry], options: Options) -> Iterator[Corpus]:
    """Read any share of what `list_files` gave. A batch may hold notices alone."""
    return batches(_documents(entries, options), options)


def _paths(sources: Iterable[Any]) -> list[str]:
    paths = []
    for source in sources:
        for path in source if isinstance(source, Iterable) and not isinstance(source, str) else [source]:
            if not isinstance(path, str | os.PathLike):
                raise StylomeError(f"Expected the path of a file or folder, not {type(path).__name__}.")
            paths.append(os.path.expanduser(path))  # noqa: PTH111
    if not paths:
        raise StylomeError("There is nothing to read. Give a file or a folder.")
    return paths


def _nothing_read(paths: list[str], notices: list[Notice]) -> StylomeError:
    causes = [notice.message for notice in notices if notice.kind in ("unreadable", "empty")]
    if not causes:
        return StylomeError(f"There are no texts in {', '.join(paths[:5])}. Give a file or folder of texts.")
    more = f"\n... and {len(causes) - 5:,} more." if len(causes) > 5 else ""
    remedy = "\nNo text is left. Check the source, and a table's --text-column." * any(
        notice.kind == "empty" for notice in notices
    )
    return StylomeError("\n".join(causes[:5]) + more + remedy)


def _documents(entries: list[Entry], options: Options) -> Iterator[Document | Notice]:
    with Opener() as opener, progress.stage("Reading", len(entries)) as advance:
        for entry in entries:
            try:
                for document in _file_documents(entry, opener, options):
                    if isinstance(document, Notice):
                        yield document
                    elif document.fault is None:
                        yield placed(document, entry)
                    else:
                        message = f"Cannot read {entry.source}:{document.place}: {document.fault}"
                        yield unreadable(entry.source, StylomeError(message), options)
                    advance(0)
            except StylomeError as error:
                yield unreadable(entry.source, error, options)
            advance(1)


def _file_documents(entry: Entry, opener: Opener, options: Options) -> Iterator[Document | Notice]:
    count = 0
    try:
        with blaming(entry.source), opener.open(entry) as file:
            for document in _contents(file, entry, opener, options):
                count += 1
                yield document
            if not count:
                raise StylomeError("it holds no texts. Check that it is the right file.")
    except StylomeError as error:
        if not count or options.questioned:
            raise
        raise StylomeError(f"{error} Only its first {count:,} texts were read.") from error


def _contents(file: IO[bytes], entry: Entry, opener: Opener, options: Options) -> Iterator[Document | Notice]:
    format = format_of(file, entry, options)
    if format in CHAT_FORMATS and format != options.input_format:
        start = start_of(file, options)
        if platform := platform_for(format, start):
            return read_chat(Export(file, start, entry, opener, options), platform)
    if format not in FORMATS:
        raise refusal(format)
    return reader(format)(file, options)
