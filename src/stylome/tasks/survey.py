"""What was read, what was left out, and what in it would mislead."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stylome.corpus import Corpus, Notice
from stylome.engine.copies import ShingleIndex
from stylome.ingest.batches import Removal
from stylome.ingest.notices import abridged
from stylome.ingest.writing import rows
from stylome.results import Result, Table, counted
from stylome.text.analysis import analyse

LITTLE_TEXT = 500
_SEARCHED_CHARACTERS = 32_000_000
_SHOWN = 30
_LONG_ENOUGH_FOR_LANGUAGE = 30


@dataclass
class Author:
    documents: int = 0
    words: int = 0
    languages: Counter[str] = field(default_factory=Counter)
    """Documents in each language, of those long enough to be sure of."""
    addresses: set[str] = field(default_factory=set)
    named_in: int = 0
    """Documents that hold the author's own name."""


@dataclass(frozen=True)
class SharedPassage:
    text: str
    words: int
    ids: list[str]


@dataclass
class Survey(Result):
    authors: dict[str | None, Author] = field(default_factory=lambda: defaultdict(Author))
    languages: Counter[str] = field(default_factory=Counter)
    removed: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Documents and words, by what cleaning took out."""
    notices: list[Notice] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    shared: list[SharedPassage] = field(default_factory=list)
    documents: list[dict[str, Any]] = field(default_factory=list)

    def data(self) -> Any:
        return self.documents

    def table(self) -> Table:
        names = list({name: None for document in self.documents for name in document})
        return Table(
            "Documents", names, [[document.get(name) for name in names] for document in self.documents]
        )

    def summary(self) -> Sequence[str | Table]:
        authors = sorted(self.authors.items(), key=lambda item: -item[1].words)
        lines = [
            [
                name or "(none)",
                own.documents,
                own.words,
                ", ".join(code for code, _ in own.languages.most_common(3)),
            ]
            for name, own in authors
        ]
        tables = (
            _first("Authors", ["Author", "Documents", "Words", "Languages"], lines),
            _first(
                "Removed", ["What", "Documents", "Words"], [[what, *n] for what, n in self.removed.items()]
            ),
            _first(
                "Passages that different authors share; they are masked when scoring",
                ["Passage", "Words", "In"],
                [[_start(passage.text), passage.words, _some(passage.ids)] for passage in self.shared],
            ),
        )
        warnings = [f"Warning: {warning}" for warning in self.warnings]
        told = abridged(self.notices, _SHOWN, "--format json lists all")
        return [self._headline(), *(table for table in tables if table.rows), *told, *warnings]

    def _headline(self) -> str:
        documents = counted(sum(own.documents for own in self.authors.values()), "document")
        words = counted(sum(own.words for own in self.authors.values()), "word")
        languages = ", ".join(f"{code} ({count:,})" for code, count in self.languages.most_common(6))
        authors = counted(len(self.authors.keys() - {None}), "author")
        return f"{documents} by {authors}, {words}. Languages: {languages or 'too short to tell'}."


class Surveyor:
    """Takes in a corpus batch by batch. Without `keep_documents` it holds only a sample of the text."""

    def __init__(self, keep_documents: bool = True) -> None:
        self._keep_documents = keep_documents
        self._survey = Survey()
        self._sample: list[tuple[str, str, str]] = []
        self._characters = 0

    def add(self, batch: Corpus) -> Corpus:
        """Returns the batch, so that it can be saved on the way."""
        self._add_notices(batch.notices)
        for row, words in zip(rows(batch), analyse(batch.texts).words.tolist(), strict=True):
            self._add_document(row, words)
        return batch

    def survey(self) -> Survey:
        survey = self._survey
        survey.authors = dict(survey.authors)
        survey.shared, survey.warnings = _shared(self._sample), list(_warnings(survey.authors))
        if self._characters > _SEARCHED_CHARACTERS and len(survey.authors) > 1:
            survey.warnings.append(
                f"Only the first {len(self._sample):,} documents were searched for shared passages."
            )
        return survey

    def _add_notices(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            if isinstance(notice, Removal):
                documents, words = self._survey.removed.get(notice.what, (0, 0))
                self._survey.removed[notice.what] = documents + 1, words + notice.words
            else:
                self._survey.notices.append(notice)

    def _add_document(self, row: dict[str, Any], words: int) -> None:
        name, text, language = row["author"], row["text"], row.get("language")
        author = self._survey.authors[name]
        author.documents += 1
        author.words += words
        author.named_in += bool(name) and _is_named(name, text)
        if row.get("address"):
            author.addresses.add(row["address"])
        if language:
            self._survey.languages[language] += 1
            if words >= _LONG_ENOUGH_FOR_LANGUAGE:
                author.languages[language] += 1
        if name:
            self._characters += len(text)
            if self._characters <= _SEARCHED_CHARACTERS:
                self._sample.append((row["id"], name, text))
        if self._keep_documents:
            row.pop("conllu", None)
            self._survey.documents.append(row | {"words": row.get("words", words)})


def survey(batches: Iterable[Corpus]) -> Survey:
    surveyor = Surveyor()
    for batch in batches:
        surveyor.add(batch)
    return surveyor.survey()


def _is_named(author: str, text: str) -> bool:
    """By the whole name, or by the surname: the last word, or the one before a comma."""
    name = (author.partition(",")[0].split() or [""])[-1]
    if len(name) < 3 or name.isdigit() or (name.isalpha() and name.islower()) or name not in text:
        return False
    return bool(re.search(rf"\b{re.escape(name)}\b", text))


def _warnings(authors: dict[str | None, Author]) -> Iterator[str]:
    named = {name: own for name, own in authors.items() if name is not None}
    main = {name: own.languages.most_common(1)[0][0] for name, own in named.items() if own.languages}
    usual = Counter(main.values()).most_common(1)[0][0] if main else None
    spellings = Counter("".join(name.casefold().split()) for name in named)
    findings = {
        f"Under {LITTLE_TEXT} words, too little to learn a style from": [
            name for name, own in named.items() if own.words < LITTLE_TEXT
        ],
        f"Mixed languages: most authors write in {usual}, so language alone would pick out": [
            f"{name} ({language})" for name, language in main.items() if language != usual
        ],
        "Mixed languages within one author": [name for name, own in named.items() if len(own.languages) > 1],
        "The author's own name is in the text, which gives the answer away": [
            name for name, own in named.items() if own.named_in
        ],
        "Names that differ only in case or spaces count as different authors": [
            name
            for name in sorted(named, key=str.casefold)
            if spellings["".join(name.casefold().split())] > 1
        ],
        "One name with several addresses, perhaps several people": [
            name for name, own in named.items() if len(own.addresses) > 1
        ],
    }
    yield from (f"{finding}: {_some(names)}." for finding, names in findings.items() if names)
    if None in authors:
        yield (
            f"No author for {counted(authors[None].documents, 'document')}. Name files Author_Title.txt, "
            "keep a folder for each author, or give --authors-from folders, --metadata or --author-column."
        )


def _shared(sample: list[tuple[str, str, str]]) -> list[SharedPassage]:
    numbers: dict[str, int] = {}
    authors = np.array([numbers.setdefault(author, len(numbers)) for _, author, _ in sample])
    if len(numbers) < 2:
        return []
    analysis = analyse([text for _, _, text in sample])
    found: dict[tuple[str, ...], tuple[str, int, dict[str, None]]] = {}
    for passage in ShingleIndex(analysis, authors).shared():
        text = analysis.texts[passage.text][passage.start : passage.end]
        ids = found.setdefault(tuple(re.findall(r"\w+", text.lower())), (text, passage.words, {}))[2]
        ids |= dict.fromkeys((sample[passage.text][0], sample[passage.source][0]))
    passages = [SharedPassage(text, words, list(ids)) for text, words, ids in found.values()]
    return sorted(passages, key=lambda passage: -passage.words * len(passage.ids))


def _first(title: str, columns: list[str], lines: list[list[Any]]) -> Table:
    cut = f" (the first {_SHOWN} of {len(lines):,})" if len(lines) > _SHOWN else ""
    return Table(title + cut, columns, lines[:_SHOWN])


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _start(text: str) -> str:
    return " ".join(text[:60].split()) + "…" * (len(text) > 60)
