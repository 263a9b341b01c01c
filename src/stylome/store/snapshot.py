"""A library as it stood at one moment. It never changes, so any number of threads may read it."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import numpy as np

from stylome import progress
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.fingerprint.scorer import Scorer
from stylome.fingerprint.vectors import StyleIndex
from stylome.store.contents import Contents, Kind
from stylome.store.files import damaged
from stylome.store.folder import manifest_of, unreadable
from stylome.store.packs import Record


class Snapshot(Scorer):
    """A scorer that also has the authors' documents. `stamp` is new with every write."""

    def __init__(self, contents: Contents, manifest: bytes) -> None:
        roster = contents.roster
        super().__init__(roster.names, roster.words, contents.index(), roster.norms)
        self.contents, self.manifest = contents, manifest
        self.stamp, self.document_counts = contents.stamp, roster.documents
        self.keeps_texts, self.holds_events = contents.kind is Kind.texts, contents.kind is Kind.events

    @cached_property
    def styles(self) -> StyleIndex | None:
        if not self.contents.lacks_vectors:
            return StyleIndex(self.contents.roster.vectors) if self.keeps_texts and self.authors else None
        progress.note(
            f"The library {self.contents.folder} is from an earlier Stylome, so its style vectors are taken "
            "at every opening. Store them with `stylome library upgrade`, or with any other write."
        )
        return StyleIndex(self.contents.vectors(np.arange(len(self.authors))))

    @staticmethod
    def current(folder: Path, earlier: "Snapshot | None" = None) -> "Snapshot":
        """The library as it stands, sharing whatever an earlier snapshot has open and can still trust."""
        manifest = manifest_of(folder)
        files = [] if earlier is None else list(earlier.contents.files())
        mapped = {file.path.name: file for file in files if file.is_untouched()}
        if earlier is not None and earlier.manifest == manifest and len(mapped) == len(files):
            return earlier
        while True:
            try:
                return Snapshot(Contents.read(folder, manifest, mapped), manifest)
            except FileNotFoundError as error:
                # A writer may have finished, and swept the file away, since the manifest was read.
                if manifest == (manifest := manifest_of(folder)):
                    raise damaged(Path(error.filename), "is missing") from error
            except OSError as error:
                raise unreadable(folder, error) from error

    def documents(self, names: Iterable[str], words: int | None = None) -> Corpus:
        """These authors' documents as they were added, in an order that their content decides.

        With `words`, about that many are taken of each author.
        """
        if self.authors and not self.keeps_texts:
            raise StylomeError(f"The library {self.contents.folder} keeps no texts. Read their sources.")
        numbers = np.array([self.number(name) for name in names], np.int64)
        found = zip(numbers.tolist(), self.contents.records(numbers, words), strict=True)
        return corpus_of([(self.authors[number], record) for number, records in found for record in records])


def corpus_of(found: list[tuple[str, Record]]) -> Corpus:
    """Of records, each with its author."""
    columns = dict.fromkeys(name for _, record in found for name in record.columns)
    return Corpus(
        [record.id for _, record in found],
        [record.text for _, record in found],
        [author for author, _ in found],
        {name: [record.columns.get(name) for _, record in found] for name in columns},
    )
