"""Adding documents: shelve each batch as it comes, then index every author who got any."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from stylome import progress
from stylome.corpus import Corpus, as_known
from stylome.fingerprint.cohort import name_hashes
from stylome.fingerprint.postings import MOST_ROWS
from stylome.fingerprint.tally import MOST_RECOUNTED, Tally, runs
from stylome.fingerprint.views import TEXT_VIEWS
from stylome.store import packs, segments
from stylome.store.contents import Kind
from stylome.store.files import ArrayFile
from stylome.store.packs import Bundle, Record, Shelved
from stylome.store.transaction import Transaction
from stylome.store.workers import Workers
from stylome.text.normal import normalized

_BUNDLE_CHARACTERS = 1 << 18
_BATCH_BYTES = {Kind.texts: 80 << 20, Kind.sketches: 1 << 23}
_DOCUMENT_BYTES = 400  # What a document costs in memory besides its text.
# What one segment is built from, which bounds the memory that building takes.
_SEGMENT_POSTINGS, _SEGMENT_BYTES = 90_000_000, 1 << 28
_MOST_POSTINGS = sum(view.k for view in TEXT_VIEWS)


@dataclass
class Intake:
    """What one write has taken in."""

    added: int = 0
    duplicates: int = 0
    empty: int = 0
    authors: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Arrival:
    """An author to index: what they weigh in a segment, and how to get all that is known of them."""

    name: str
    documents: int
    share: float
    fetch: Callable[[], segments.Packed]


def add_documents(
    transaction: Transaction, corpora: Iterable[Corpus], workers: Workers, intake: Intake
) -> None:
    contents, grown = transaction.contents, set[str]()
    assert contents.kind is not None
    first_new = len(contents.packs)
    documents = (document for corpus in corpora for document in _documents(corpus, intake))
    limit = _BATCH_BYTES[contents.kind]
    for batch in runs(documents, lambda document: sys.getsizeof(document[1].text) + _DOCUMENT_BYTES, limit):
        fresh = _shelve(transaction, batch, intake)
        batch.clear()
        if contents.kind is Kind.sketches:
            texts = ([record.text for record in records] for records in fresh.values())
            tallies = workers.map(_tallies, runs(texts, lambda own: sum(map(len, own)), _BUNDLE_CHARACTERS))
            news = zip(fresh, (tally for run in tallies for tally in run), strict=True)
            add_tallies(transaction, {name: (tally, len(fresh[name])) for name, tally in news}, workers)
            transaction.tidy_packs()
        else:
            grown.update(fresh)
        fresh.clear()
    index_texts(transaction, sorted(grown), first_new, workers)


def index_texts(transaction: Transaction, names: list[str], first_new: int, workers: Workers) -> None:
    """Index these authors from the packs. Any sketches that they have lack those from `first_new` on."""
    _index(transaction, _shelved_arrivals(transaction, names, first_new, workers), len(names), workers)


def add_tallies(transaction: Transaction, news: Mapping[str, tuple[Tally, int]], workers: Workers) -> None:
    """Join each author's sketches, and number of documents, to what the library has of them."""
    contents = transaction.contents

    def arrivals() -> Iterator[Arrival]:
        for name in sorted(news):
            (tally, documents), number = news[name], contents.roster.number(name)
            if number is not None and (earlier := contents.tally(number)):
                tally, documents = earlier.merged(tally), documents + int(contents.roster.documents[number])
            data = tally.to_bytes()
            transaction.depends_on(data)
            yield Arrival(name, documents, len(data) / _SEGMENT_BYTES, partial(lambda own: own, tally))

    _index(transaction, arrivals(), len(news), workers)


def _documents(corpus: Corpus, intake: Intake) -> Iterator[tuple[str, Record]]:
    """Each text that is not blank, with its author's name."""
    if not len(corpus):
        return
    names = list(map(str, as_known(corpus).authors))
    columns = {name: values for name, values in corpus.columns.items() if values.count(None) < len(values)}
    owners = name_hashes(names).tolist()
    for row, text in enumerate(corpus.texts):
        if normal := normalized(text):
            own = {column: values[row] for column, values in columns.items() if values[row] is not None}
            digest = xxhash.xxh3_64_intdigest(normal.encode(), owners[row])
            yield names[row], Record(digest, corpus.ids[row], text, own)
        else:
            intake.empty += 1


def _shelve(
    transaction: Transaction, batch: list[tuple[str, Record]], intake: Intake
) -> dict[str, list[Record]]:
    """Write a pack of the documents that the library lacks, and return them by author."""
    contents = transaction.contents
    digests = np.array([record.digest for _, record in batch], np.uint64)
    firsts = np.unique(digests, return_index=True)[1]
    firsts = firsts[~packs.held(contents.packs, digests[firsts])]
    fresh: dict[str, list[Record]] = {}
    for name, record in map(batch.__getitem__, firsts.tolist()):
        fresh.setdefault(name, []).append(record)
    intake.added += len(firsts)
    intake.duplicates += len(batch) - len(firsts)
    intake.authors.update(fresh)
    if fresh:
        arrays = packs.pack_arrays(
            Bundle.of(owner, run, contents.kind is Kind.texts)
            for owner, records in zip(name_hashes(list(fresh)).tolist(), fresh.values(), strict=True)
            for run in runs(records, lambda record: len(record.text), _BUNDLE_CHARACTERS)
        )
        path = transaction.next_path(".texts", arrays["digests"].tobytes(), arrays["blobs"].data)
        contents.packs.append(ArrayFile.left_at(path) or ArrayFile.written(path, arrays))
    return fresh


def _shelved_arrivals(
    transaction: Transaction, names: list[str], first_new: int, workers: Workers
) -> Iterator[Arrival]:
    contents = transaction.contents
    new_packs = set(contents.packs[first_new:])

    def fetched(shelf: list[Shelved]) -> list[Bundle]:
        return [bundle.fetched() for bundle in shelf]

    def sketched(name: str, shelf: list[Shelved]) -> Tally:
        earlier = contents.tally(contents.roster.number(name))
        unread = [bundle for bundle in shelf if earlier is None or bundle.pack in new_packs]
        pieces = map(fetched, runs(unread, lambda bundle: sum(bundle.sizes), MOST_RECOUNTED))
        tally = reduce(Tally.merged, workers.map(_tally, pieces))
        return earlier.merged(tally) if earlier else tally

    for run in runs(names, lambda name: 1, MOST_ROWS):
        for name, shelf in zip(run, packs.shelves(contents.packs, name_hashes(run)), strict=True):
            sizes = [size for bundle in shelf for size in bundle.sizes]
            size = sum(sizes)
            share = max(
                min(size, _MOST_POSTINGS) / _SEGMENT_POSTINGS, min(size, MOST_RECOUNTED) / _SEGMENT_BYTES
            )
            fetch: Any = partial(sketched, name, shelf) if size > MOST_RECOUNTED else partial(fetched, shelf)
            yield Arrival(name, len(sizes), share, fetch)


def _index(transaction: Transaction, arrivals: Iterable[Arrival], count: int, workers: Workers) -> None:
    """Write a segment for each run of arrivals, unless an interrupted write has left it."""
    least = max(1 / MOST_ROWS, 0 if workers.is_local else workers.count / max(1, count))
    planned: list[tuple[list[str], list[int], Path]] = []

    def tasks() -> Iterator[tuple[np.ndarray, list[segments.Packed]]]:
        for run in runs(arrivals, lambda arrival: max(least, arrival.share), 1):
            names, documents = [arrival.name for arrival in run], [arrival.documents for arrival in run]
            owners = name_hashes(names)
            path = transaction.next_path(".index", owners.tobytes())
            if left := ArrayFile.left_at(path):
                transaction.put(names, documents, left)
                advance(len(names))
            else:
                planned.append((names, documents, path))
                yield owners, [arrival.fetch() for arrival in run]

    with progress.stage("Indexing authors", count) as advance:
        for arrays in workers.map(partial(_segment, transaction.contents.kind), tasks(), threaded=True):
            names, documents, path = planned.pop(0)
            transaction.put(names, documents, ArrayFile.written(path, segments.named(arrays, names)))
            advance(len(names))


def _segment(kind: Kind | None, task: tuple[np.ndarray, list[segments.Packed]]) -> dict[str, np.ndarray]:
    return segments.event_arrays(*task) if kind is Kind.events else segments.segment_arrays(*task)


def _tally(bundles: list[Bundle]) -> Tally:
    return Tally.of(text for bundle in bundles for text in bundle.texts())


def _tallies(authors: list[list[str]]) -> list[Tally]:
    return list(map(Tally.of, authors))
