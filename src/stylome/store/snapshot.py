"""A library as it stood at one moment. It never changes, so any number of threads may read it."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.fingerprint.scorer import Scorer
from stylome.store import packs
from stylome.store.contents import Contents, Kind
from stylome.store.files import damaged
from stylome.store.folder import manifest_of
from stylome.store.packs import Record, Shelved


class Snapshot(Scorer):
    """A scorer that also has the authors' documents. `stamp` is new with every write."""

    def __init__(self, contents: Contents, manifest: bytes) -> None:
        roster = contents.roster
        super().__init__(roster.names, roster.words, contents.index(), roster.norms)
        self.contents, self.manifest = contents, manifest
        self.stamp, self.document_counts = contents.stamp, roster.documents
        self.keeps_texts, self.holds_events = contents.kind is Kind.texts, contents.kind is Kind.events

    @staticmethod
    def current(folder: Path, earlier: "Snapshot | None" = None) -> "Snapshot":
        """The library as it stands, sharing whatever an earlier snapshot has open."""
        manifest = manifest_of(folder)
        if earlier is not None and earlier.manifest == manifest:
            return earlier
        mapped = {} if earlier is None else {file.path.name: file for file in earlier.contents.files()}
        while True:
            try:
                return Snapshot(Contents.read(folder, manifest, mapped), manifest)
            except FileNotFoundError as error:
                # A writer may have finished, and swept the file away, since the manifest was read.
                if manifest == (manifest := manifest_of(folder)):
                    raise damaged(folder, f"{Path(error.filename).name} is missing") from error
            except OSError as error:
                raise StylomeError(
                    f"Cannot open the library {folder}: {error.strerror}. Check its permissions."
                ) from error

    def documents(self, names: Iterable[str], words: int | None = None) -> Corpus:
        """These authors' documents as they were added, in an order that their content decides.

        With `words`, about that many are taken of each author.
        """
        if self.authors and not self.keeps_texts:
            raise StylomeError(f"The library {self.contents.folder} keeps no texts. Read their sources.")
        numbers = np.array([self.number(name) for name in names], np.int64)
        shelves = packs.shelves(self.contents.packs, self.contents.roster.owners[numbers])
        return corpus_of(
            [
                (self.authors[number], record)
                for number, shelf in zip(numbers.tolist(), shelves, strict=True)
                for record in _sampled(
                    shelf, 1.0 if words is None else words / max(1, int(self.words[number]))
                )
            ]
        )


def corpus_of(found: list[tuple[str, Record]]) -> Corpus:
    """Of records, each with its author."""
    columns = dict.fromkeys(name for _, record in found for name in record.columns)
    return Corpus(
        [record.id for _, record in found],
        [record.text for _, record in found],
        [author for author, _ in found],
        {name: [record.columns.get(name) for _, record in found] for name in columns},
    )


def _sampled(shelf: list[Shelved], share: float) -> Iterator[Record]:
    """Documents in order of digest until they make that share of the whole. One that alone is more is cut."""
    places = sorted(
        (digest, size, bundle, place)
        for bundle, shelved in enumerate(shelf)
        for place, (digest, size) in enumerate(zip(shelved.digests, shelved.sizes, strict=True))
    )
    read = cache(lambda bundle: shelf[bundle].records())
    wanted, taken = share * sum(size for _, size, _, _ in places), 0
    for _, size, bundle, place in places:
        record = read(bundle)[place]
        if size > wanted:
            text = record.text[: max(1, round(len(record.text) * (wanted - taken) / size))]
            record = record._replace(text=text.rpartition(" ")[0] or text)
        yield record
        if (taken := taken + size) >= wanted:
            return
