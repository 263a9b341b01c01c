"""What an analysis read, so that a report can name it."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from stylome.corpus import Corpus, Notice
from stylome.results import Table, counted

if TYPE_CHECKING:
    from stylome.store.snapshot import Snapshot

_NAMED_AUTHORS = 3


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
        """A row for each file whose hash is known, and for each other text with the hash of its UTF-8."""
        from stylome.text.analysis import analyse

        rows: list[Any] = []
        for role, corpus in self.corpora().items():
            files = defaultdict(list)
            # A library's texts are its own copies, whatever their files hold now.
            sources = corpus.columns.get("source") if role == "Questioned" or not self.library else None
            for row, source in enumerate(sources or [None] * len(corpus)):
                files[source if source in self.hashes else row].append(row)
            words = analyse(corpus.texts).words
            for key, own in files.items():
                names = sorted({str(corpus.authors[row]) for row in own if corpus.authors[row] is not None})
                by = ", ".join(names) if len(names) <= _NAMED_AUTHORS else counted(len(names), "author")
                if isinstance(key, str):
                    name, digest = key, f"file: {self.hashes[key]}"
                else:
                    text = corpus.texts[key].encode(errors="replace")
                    name, digest = corpus.ids[key], f"text: {hashlib.sha256(text).hexdigest()}"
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
