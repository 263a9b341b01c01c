"""An upload's documents without those that the user removed, and only then without duplicates."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from stylome.corpus import Corpus, Notice
from stylome.ingest.document import Document
from stylome.ingest.duplicates import Duplicates
from stylome.ingest.limits import BATCH_DOCUMENTS

# A file whose name an earlier drop has taken is called by its drop's number too.
_DROP = re.compile(r"\d+[/\\]")


@dataclass(frozen=True)
class View:
    """`keys` name the documents across readings. Ids will not do: two tables may share them.

    `removed` has ids by key, the latest last. `copies` has the keys of each document's hidden exact copies.
    `hashes` has the SHA-256 of each file, by the `source` of its documents.
    """

    corpus: Corpus
    keys: list[str]
    removed: dict[str, str]
    copies: dict[str, list[str]]
    hashes: dict[str, str] = field(default_factory=dict)


def corrected(corpus: Corpus, removed: Mapping[str, list[str]], distinct: Collection[str]) -> View:
    """Duplicates are left out among the documents whose source is in `distinct`."""
    sources = corpus.columns["source"]
    keys = [
        hashlib.blake2s(ascii(place).encode(), digest_size=8).hexdigest()
        for place in zip(sources, corpus.ids, strict=True)
    ]
    gone = {*removed, *(copy for copies in removed.values() for copy in copies)}
    rows = [row for row, key in enumerate(keys) if key not in gone]
    stale = set(corpus.ids) - {corpus.ids[row] for row in rows}
    notices = [one for one in corpus.notices if one.kind == "unreadable" or one.source not in stale]
    corpus = replace(corpus, ids=_plain_ids(corpus, rows), notices=notices)

    repeats = _repeats(corpus, [row for row in rows if sources[row] in distinct], notices)
    rows = [row for row in rows if row not in repeats]
    originals = {(corpus.authors[row], corpus.texts[row]): keys[row] for row in rows} if repeats else {}
    copies: dict[str, list[str]] = {}
    for row in repeats:
        if original := originals.get((corpus.authors[row], corpus.texts[row])):
            copies.setdefault(original, []).append(keys[row])
    ids = dict(zip(keys, corpus.ids, strict=True))
    shown = {key: ids[key] for key in removed if key in ids}
    return View(corpus.select(rows), [keys[row] for row in rows], shown, copies)


def _plain_ids(corpus: Corpus, rows: list[int]) -> list[str]:
    """A file that replaces a removed one gets its name back."""
    ids, taken = list(corpus.ids), {corpus.ids[row] for row in rows}
    for row in rows:
        drop = _DROP.match(ids[row]) if ids[row] == corpus.columns["source"][row] else None
        if drop and (plain := ids[row][drop.end() :]) not in taken:
            ids[row] = plain
            taken.add(plain)
    return ids


def _repeats(corpus: Corpus, rows: list[int], notices: list[Notice]) -> set[int]:
    """The rows that reading would have left out. `notices` gains the reasons."""
    repeats, duplicates = set(rows), Duplicates()
    for first in range(0, len(rows), BATCH_DOCUMENTS):
        batch = {row: _document(corpus, row) for row in rows[first : first + BATCH_DOCUMENTS]}
        kept = set(map(id, duplicates.without(list(batch.values()), notices)))
        repeats -= {row for row, document in batch.items() if id(document) in kept}
    return repeats


def _document(corpus: Corpus, row: int) -> Document:
    columns = {name: values[row] for name, values in corpus.columns.items() if values[row] is not None}
    return Document(corpus.texts[row], corpus.authors[row], corpus.ids[row], columns)
