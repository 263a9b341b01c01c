"""Taking one library's authors into another."""

from collections.abc import Iterable, Iterator

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.fingerprint.tally import Tally, runs
from stylome.store import packs
from stylome.store.adding import Intake, add_documents, add_tallies
from stylome.store.contents import Contents, Kind
from stylome.store.files import ArrayFile
from stylome.store.snapshot import corpus_of
from stylome.store.transaction import Transaction
from stylome.store.workers import Workers

_SKETCH_BYTES = 1 << 28
_AUTHORS_AT_ONCE = 1024


def merge(transaction: Transaction, others: Iterable[Contents], workers: Workers, intake: Intake) -> None:
    for other in others:
        if other.kind is Kind.texts:
            add_documents(transaction, _corpora(other), workers, intake)
        else:
            _merge_sketches(transaction, other, workers, intake)


def _merge_sketches(transaction: Transaction, other: Contents, workers: Workers, intake: Intake) -> None:
    contents = transaction.contents
    for run in runs(_new_tallies(contents, other, intake), lambda new: len(new[1].to_bytes()), _SKETCH_BYTES):
        add_tallies(transaction, {name: (tally, documents) for name, tally, documents, _ in run}, workers)
        if bundles := [bundle.fetched() for *_, shelf in run for bundle in shelf]:
            arrays = packs.pack_arrays(bundles)
            contents.packs.append(
                ArrayFile.written(transaction.next_path(".texts", arrays["digests"].data), arrays)
            )


def _shelves(other: Contents) -> Iterator[tuple[int, list[packs.Shelved]]]:
    for first in range(0, len(other.roster), _AUTHORS_AT_ONCE):
        owners = other.roster.owners[first : first + _AUTHORS_AT_ONCE]
        yield from enumerate(packs.shelves(other.packs, owners), first)


def _corpora(other: Contents) -> Iterator[Corpus]:
    for number, shelf in _shelves(other):
        for bundle in shelf:
            yield corpus_of([(other.roster.names[number], record) for record in bundle.records()])


def _new_tallies(
    contents: Contents, other: Contents, intake: Intake
) -> Iterator[tuple[str, Tally, int, list[packs.Shelved]]]:
    """The other library's sketches, but for those of documents that this one has too."""
    for segment in other.segments:
        segment.checked()
    for number, shelf in _shelves(other):
        name, tally = other.roster.names[number], other.tally(number)
        assert tally is not None
        held = packs.held(contents.packs, np.array([one for own in shelf for one in own.digests], np.uint64))
        if not held.any():
            intake.added += tally.words if other.kind is Kind.events else len(held)
            intake.authors.add(name)
            yield name, tally, len(held), shelf
        elif held.all():
            intake.duplicates += len(held)
        else:
            raise StylomeError(
                f"{contents.folder} and {other.folder} share some of {name}'s documents, and without the "
                f"texts those would count twice. Remove {name} from one of them first."
            )
