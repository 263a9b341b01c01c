"""The writers whom a questioned text is weighed against."""

import hashlib
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from stylome.corpus import Corpus, author_name
from stylome.engine.copies import COPY_SHARE, ShingleIndex, without
from stylome.engine.repeats import repeats
from stylome.engine.sampling import Cutter
from stylome.engine.screening import FEWEST_WORDS, agree, languages_of, objection
from stylome.engine.works import with_works_joined
from stylome.features.choice import FeatureChoice
from stylome.text.analysis import Analysis

FEWEST_WRITERS = 6
# In characters, since they are known before anything is analysed. Tagging is a thousand times slower.
CHARACTERS, _CHARACTERS_IF_TAGGED = 14_000_000, 2_000_000
LEAST_CHARACTERS_EACH = 16_000
_MOST_CHARACTERS_EACH = 400_000
MOST_WRITERS, _WRITERS_TO_SPARE = 2000, 800
_OPENING_CHARACTERS, _OPENING_LETTERS = 600, 100
_WRITERS_FOR_LANGUAGE, _LEAST_SHARE_OF_LANGUAGE = 60, 1 / 3


def digest(texts: Iterable[str]) -> str:
    """SHA-256 of the texts in UTF-8, with a zero byte between them."""
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()


def chance_key(text: str, seed: int = 0) -> int:
    """A number that orders texts by chance, however their lines are broken or their accents composed."""
    letters = filter(str.isalpha, unicodedata.normalize("NFC", text[:_OPENING_CHARACTERS]))
    return zlib.crc32(f"{seed} {''.join(islice(letters, _OPENING_LETTERS))}".encode())


def sampled(corpus: Corpus, groups: Sequence[Any], seed: int, tagged: bool) -> Corpus:
    """As much of a reference as repays its cost, in an order that depends on its content alone.

    Each writer's texts stand together, work by work, and by date where there are dates. A text with
    no author is a writer of its own. The columns `writer` and `group` number them.
    """
    writers = _by_writer(corpus, groups, seed)
    left = _CHARACTERS_IF_TAGGED if tagged else CHARACTERS
    # In powers of two, so that one writer more or less seldom changes what is taken of the others.
    each = int(
        np.clip(
            left / 2 ** np.ceil(np.log2(max(1, len(writers)))), LEAST_CHARACTERS_EACH, _MOST_CHARACTERS_EACH
        )
    )
    taken: list[tuple[int, int, int, int]] = []
    for writer, works in enumerate(writers[:MOST_WRITERS]):
        room = each
        for group, rows in enumerate(works):
            share = max(room // (len(works) - group), min(room, each // 4))
            for row in rows:
                if size := min(share, len(corpus.texts[row])):
                    taken.append((row, size, writer, group))
                    share, room, left = share - size, room - size, left - size
        if left <= 0:
            break
    return _cut_to(corpus, taken)


def _by_writer(corpus: Corpus, groups: Sequence[Any], seed: int) -> list[list[list[int]]]:
    """Rows by writer and work. Writers with little text come last; otherwise their order is by chance."""
    texts, authors = corpus.texts, corpus.authors
    keys = [chance_key(text, seed) for text in texts]
    dates = [str(date or "") for date in corpus.columns.get("date", [None] * len(corpus))]
    writers: dict[Any, dict[Any, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(
        range(len(texts)), key=lambda row: (dates[row], keys[row], texts[row], str(authors[row]))
    ):
        if texts[row].strip():
            work = ("text", texts[row]) if author_name(groups[row]) is None else groups[row]
            writer = ("none", work) if authors[row] is None else authors[row]
            writers[writer][work].append(row)

    def priority(works: list[list[int]]) -> tuple[int, int]:
        rows = [row for work in works for row in work]
        characters = sum(len(texts[row]) for row in rows) if len(writers) > _WRITERS_TO_SPARE else 0
        # The least of many keys is small, so it is hashed again: prolific writers must not come first.
        chance = zlib.crc32(b"%d" % min(keys[row] for row in rows))
        return -min(characters, LEAST_CHARACTERS_EACH // 2).bit_length(), chance

    return sorted(([*works.values()] for works in writers.values()), key=priority)


def _cut_to(corpus: Corpus, taken: list[tuple[int, int, int, int]]) -> Corpus:
    rows, sizes, writers, groups = ([entry[place] for entry in taken] for place in range(4))
    part = corpus.select(rows)
    if "conllu" not in part.columns:  # Tags that came with a text are for the whole of it.
        part.texts = [text[:size] for text, size in zip(part.texts, sizes, strict=True)]
    part.columns |= {"writer": writers, "group": groups}
    return part


class Reference:
    """The texts of `sampled`, analysed. Writer `i` has `works[i]`: for each work, the rows of its texts."""

    def __init__(self, corpus: Corpus, features: FeatureChoice) -> None:
        whole = features.analyse(corpus)
        self.corpus, self._lengths = corpus, whole.words
        self._shingles = ShingleIndex(whole, np.array(corpus.columns["writer"]))
        # A signature or a pasted passage would make one writer's texts look more alike than a case's can.
        self.analysis = without(whole, repeats(whole))
        self.cutter, self.words = Cutter(self.analysis), self.analysis.words
        writers = np.unique(corpus.columns["writer"], return_inverse=True)[1]
        given = np.unique(np.column_stack([writers, corpus.columns["group"]]), axis=0, return_inverse=True)[1]
        groups = with_works_joined(self.analysis, writers, given.ravel())
        found: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row in np.flatnonzero(self.words).tolist():
            found[writers[row]][groups[row]].append(row)
        self.works: list[list[list[int]]] = []
        self.rows: list[list[int]] = []
        self._writers = np.full(len(corpus), -1)
        self._named: dict[Any, int] = {}
        for works in found.values():
            rows = [row for work in works.values() for row in work]
            if not objection(self.analysis, range(min(rows), max(rows) + 1), 2 * FEWEST_WORDS):
                self._writers[rows] = self._named[corpus.authors[rows[0]]] = len(self.rows)
                # A scrap beside one work does not make two.
                is_one = (
                    self.words[rows].sum() - max(self.words[work].sum() for work in works.values())
                    < FEWEST_WORDS
                )
                self.works.append([rows] if is_one else list(works.values()))
                self.rows.append(rows)
        self._named.pop(None, None)
        self.totals = np.array([self.words[rows].sum() for rows in self.rows], np.int64)
        self._languages = [
            languages
            for rows in self.rows[:_WRITERS_FOR_LANGUAGE]
            if (languages := languages_of([whole.texts[row] for row in rows]))
        ]
        self.sha256 = digest(whole.texts)

    def __len__(self) -> int:
        return len(self.rows)

    def other_language(self, languages: Sequence[str]) -> str | None:
        """The reference's usual language, if too few of its writers use one of these."""
        if sum(agree(own, languages) for own in self._languages) >= _LEAST_SHARE_OF_LANGUAGE * len(
            self._languages
        ):
            return None
        return Counter(own[0] for own in self._languages).most_common(1)[0][0]

    def involved(self, case: Analysis, names: Iterable[Any]) -> tuple[int, ...]:
        """The writers who bear one of these names, or who have a copy of one of the case's texts."""
        shared: dict[tuple[int, int], int] = defaultdict(int)
        for passage in self._shingles.found_in(case):
            shared[passage.text, passage.source] += passage.words
        writers = {
            int(self._writers[source])
            for (text, source), words in shared.items()
            if words >= max(FEWEST_WORDS, COPY_SHARE * min(case.words[text], self._lengths[source]))
        }
        return tuple(sorted((writers | {self._named.get(name, -1) for name in names}) - {-1}))

    def rows_without(self, writers: Sequence[int]) -> list[int]:
        """The rows of the corpus that are not these writers'."""
        numbers = np.array(self.corpus.columns["writer"])
        return np.flatnonzero(~np.isin(numbers, numbers[np.isin(self._writers, writers)])).tolist()
