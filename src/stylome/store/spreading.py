"""Reading files on a cluster's workers, with the same result as reading them here."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from stylome import progress
from stylome.corpus import Corpus, Notice
from stylome.errors import StylomeError
from stylome.fingerprint.tally import runs
from stylome.ingest import limits
from stylome.ingest.document import Document
from stylome.ingest.duplicates import Duplicates
from stylome.ingest.files import Entry
from stylome.ingest.listing import list_files
from stylome.ingest.options import Options
from stylome.ingest.reading import read_entries, stream
from stylome.store.workers import Workers

_SHARE_BYTES, _SHARE_FILES = 16 * limits.MB, 500
# A worker returns its share at once, so a larger file is streamed here instead.
_LARGEST_SENT = 256 * limits.MB


def known_batches(
    paths: list[str], options: dict[str, Any], on_notices: Callable[[list[Notice]], None], workers: Workers
) -> Iterator[Corpus]:
    options, is_empty = options | {"known": True}, True
    for batch in (
        stream(paths, **options) if workers.is_local else _spread(paths, Options.of(options), workers)
    ):
        on_notices(batch.notices)
        if len(batch):
            is_empty = False
            yield batch
    if is_empty:
        raise StylomeError(f"There are no texts in {', '.join(paths[:5])}. Give a file or folder of texts.")


def _spread(paths: list[str], options: Options, workers: Workers) -> Iterator[Corpus]:
    """Batches in the order of the files. Repeats are found here, so that they are found across shares."""
    listing = list_files(paths, options)
    yield Corpus([], [], [], notices=listing.notices)
    duplicates = None if options.keep_duplicates else Duplicates()
    for batch in _batches(listing.entries, replace(options, keep_duplicates=True), workers):
        yield batch if duplicates is None else _without_repeats(batch, duplicates)


def _batches(entries: list[Entry], options: Options, workers: Workers) -> Iterator[Corpus]:
    files = min(_SHARE_FILES, max(1, len(entries) // (4 * workers.count)))
    sized = ((entry, _size(entry)) for entry in entries)
    with progress.stage("Reading on the workers", len(entries)) as advance:
        for is_sent, group in groupby(sized, lambda pair: pair[1] <= _LARGEST_SENT):
            if not is_sent:
                yield from read_entries([entry for entry, _ in group], options)
                continue
            shares = runs(group, lambda pair: max(pair[1] / _SHARE_BYTES, 1 / files), 1)
            sent = (
                [replace(entry, path=str(Path(entry.path).absolute())) for entry, _ in run] for run in shares
            )
            for share, batches in workers.map(partial(_read, options=options), sent):
                yield from read_entries(share, options) if batches is None else batches
                advance(len(share))


def _size(entry: Entry) -> float:
    path = Path(entry.path)
    if not path.is_file():  # Standard input, or a pipe.
        return float("inf")
    return path.stat().st_size if entry.member is None else 0


def _read(entries: list[Entry], options: Options) -> tuple[list[Entry], list[Corpus] | None]:
    """No batches if this machine cannot see the files."""
    is_seen = all(os.access(entry.path, os.R_OK) for entry in entries)
    return entries, list(read_entries(entries, options)) if is_seen else None


def _without_repeats(batch: Corpus, duplicates: Duplicates) -> Corpus:
    documents = [
        Document(
            batch.texts[row],
            batch.authors[row],
            batch.ids[row],
            {name: values[row] for name, values in batch.columns.items() if values[row] is not None},
            place=row,
        )
        for row in range(len(batch))
    ]
    return batch.select(document.place or 0 for document in duplicates.without(documents, batch.notices))
