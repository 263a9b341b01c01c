"""What an analysis read, so that a report can name it."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus, Notice
from stylome.results import Table, counted
from stylome.text import ragged
from stylome.text.analysis import analyse

if TYPE_CHECKING:
    from stylome.store.snapshot import Snapshot

_NAMED_AUTHORS, _MOST_ROWS, _BATCH_CHARACTERS = 3, 2000, 8_000_000


@dataclass(eq=False, repr=False)
class Materials:
    """The texts of a case by role, the libraries that they came from, and the SHA-256 of each file."""

    known: Corpus | None = None
    questioned: Corpus | None = None
    reference: Corpus | None = None
    library: str | None = None
    hashes: dict[str, str] = field(default_factory=dict)

    def corpora(self) -> dict[str, Corpus]:
        roles = {"Questioned": self.questioned, "Known": self.known, "Reference": self.reference}
        return {role: corpus for role, corpus in roles.items() if corpus is not None}

    def table(self) -> Table:
        """A row for each file whose hash is known, and for each other text with the hash of its UTF-8.

        Past `_MOST_ROWS` of one role, one row stands for the rest, with a zero byte between their texts.
        """
        rows: list[Any] = []
        for role, corpus in self.corpora().items():
            files: dict[Any, list[int]] = defaultdict(list)
            # A library's texts are its own copies, whatever their files hold now.
            sources = corpus.columns.get("source") if role == "Questioned" or not self.library else None
            for row, source in enumerate(sources or [None] * len(corpus)):
                files[source if source in self.hashes else row].append(row)
            listed = list(files.items())
            if rest := [row for _, own in listed[_MOST_ROWS:] for row in own]:
                listed[_MOST_ROWS:] = [(None, rest)]
            parts = parallel.blocks(ragged.offsets_of(list(map(len, corpus.texts))), _BATCH_CHARACTERS)
            words = np.concatenate([analyse(corpus.texts[first:stop]).words for first, stop in parts])
            for key, own in listed:
                names = sorted({str(corpus.authors[row]) for row in own if corpus.authors[row] is not None})
                by = ", ".join(names) if len(names) <= _NAMED_AUTHORS else counted(len(names), "author")
                if isinstance(key, str):
                    name, digest = key, f"file: {self.hashes[key]}"
                else:
                    text = "\0".join(corpus.texts[row] for row in own).encode(errors="replace")
                    name = "All the rest" if key is None else corpus.ids[key]
                    digest = f"text: {hashlib.sha256(text).hexdigest()}"
                rows.append((role, name, by, len(own), int(words[own].sum()), digest))
        return Table("", ["Role", "File", "Author", "Texts", "Words", "SHA-256"], rows)

    def notices(self) -> list[Notice]:
        """What reading left out, removed or found unclear."""
        return list(dict.fromkeys(one for corpus in self.corpora().values() for one in corpus.notices))


def library_of(store: "Snapshot") -> str:
    """A library as it stands, in words. Every write changes its manifest."""
    return (
        f"{store.contents.folder.name}, of {counted(len(store.authors), 'author')}. "
        f"SHA-256 of its manifest: {hashlib.sha256(store.manifest).hexdigest()}"
    )
