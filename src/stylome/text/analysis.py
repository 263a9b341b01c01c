"""Texts analysed once into arrays, from which every feature family and task works."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from stylome import parallel
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.text import boundaries, ragged, tokens, unicode
from stylome.text.normal import normalized

LONGEST_TEXT = 200_000_000
_BLOCK_CHARACTERS = 1 << 20


@dataclass(eq=False, repr=False)
class Analysis:
    """Text `i` has `characters[bounds[i]:bounds[i + 1]]` and the tokens `offsets[i]:offsets[i + 1]`.

    `starts` and `ends` place a token in `texts[i]`, which is in normal form.
    """

    texts: list[str]
    characters: np.ndarray
    bounds: np.ndarray
    offsets: np.ndarray
    hashes: np.ndarray
    kinds: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    columns: Mapping[str, list[Any]] = field(default_factory=dict)
    tags: Any = None  # `tags.Tags`, once tagged.

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def is_word(self) -> np.ndarray:
        return self.kinds < tokens.PUNCTUATION

    @cached_property
    def words(self) -> np.ndarray:
        """The number of words in each text."""
        return ragged.row_sums(self.is_word, self.offsets)

    @cached_property
    def owners(self) -> np.ndarray:
        """The text of each token."""
        return ragged.owners(self.offsets)

    @cached_property
    def flags(self) -> np.ndarray:
        """For each token, the units that end with it: see `boundaries`."""
        return boundaries.boundary_flags(
            self.characters, self.bounds, self.offsets, self.hashes, self.kinds, self.starts, self.ends
        )

    def spelling(self, token: int) -> str:
        text = int(np.searchsorted(self.offsets, token, side="right")) - 1
        return self.texts[text][self.starts[token] : self.ends[token]]

    def select(self, rows: Sequence[int] | np.ndarray) -> "Analysis":
        rows = np.asarray(rows, np.int64)
        return self.cut(rows, self.offsets[rows], self.offsets[rows + 1])

    def alone(self, row: int) -> "Analysis":
        return self if len(self) == 1 else self.wholly([row])

    def wholly(self, rows: Sequence[int]) -> "Analysis":
        """These texts whole, so that their places stay valid; `select` trims outer space."""
        chosen = np.array(rows, np.int64)
        return self._spanned(chosen, np.zeros_like(chosen), np.diff(self.bounds)[chosen])

    def cut(self, rows: np.ndarray, firsts: np.ndarray, stops: np.ndarray) -> "Analysis":
        """New texts, each made of the tokens first..stop (indices into the flat arrays) of a row."""
        filled = firsts < stops
        starts, ends = np.zeros((2, len(rows)), np.int64)
        starts[filled], ends[filled] = self.starts[firsts[filled]], self.ends[stops[filled] - 1]
        return self._spanned(rows, starts, ends)

    def _spanned(self, rows: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "Analysis":
        spans = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        part = _analysed([self.texts[row][start:end] for row, start, end in spans])
        part.columns = {name: [values[row] for row in rows.tolist()] for name, values in self.columns.items()}
        part.tags = None if self.tags is None else self.tags.cut(rows, starts, ends)
        return part

    def blanked(self, spans: Mapping[int, Sequence[tuple[int, int]]]) -> "Analysis":
        """The texts with these spans of characters turned into spaces, which keeps all else in its place."""
        texts = list(self.texts)
        for row, own in spans.items():
            characters = self.characters[self.bounds[row] : self.bounds[row + 1]].copy()
            for start, end in own:
                characters[start:end] = ord(" ")
            texts[row] = characters.tobytes().decode("utf-32-le")
        rest = _analysed(texts)
        rest.columns = self.columns
        rest.tags = None if self.tags is None else self.tags.blanked(spans)
        return rest

    def passage_bounds(self, words: float | np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Arguments for `cut` that divide each text into equal passages of about `words` words."""
        parts = np.maximum(1, np.rint(self.words / words).astype(np.int64))
        rows = np.repeat(np.arange(len(self)), parts)
        place = np.arange(len(rows)) - ragged.offsets_of(parts)[rows]
        first, length = self.offsets[rows], np.diff(self.offsets)[rows]
        return rows, first + length * place // parts[rows], first + length * (place + 1) // parts[rows]


def analyse(texts: Corpus | Sequence[str]) -> Analysis:
    if isinstance(texts, Corpus):
        analysis = analyse(texts.texts)
        analysis.columns = texts.columns
        return analysis
    return _analysed([normalized(text) for text in texts])


def _analysed(texts: list[str]) -> Analysis:
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if lengths.max(initial=0) > LONGEST_TEXT:
        raise StylomeError(
            f"Text {lengths.argmax() + 1} has {lengths.max():,} characters; the limit is {LONGEST_TEXT:,}. "
            "Split it, or add it to a library, which reads a file in pieces."
        )
    bounds = ragged.offsets_of(lengths)
    characters = unicode.code_points("".join(texts))

    def tokenize(block: tuple[int, int]) -> tuple[np.ndarray, ...]:
        own = bounds[block[0] : block[1] + 1]
        return tokens.tokenize(characters[own[0] : own[-1]], own - own[0], unicode.CLASSES, unicode.LOWER)

    parts = parallel.each(tokenize, parallel.blocks(bounds, _BLOCK_CHARACTERS))
    if len(parts) == 1:
        return Analysis(texts, characters, bounds, *parts[0])  # type: ignore[arg-type]
    offsets, *arrays = zip(*parts, strict=True)
    return Analysis(texts, characters, bounds, ragged.joined_offsets(offsets), *map(np.concatenate, arrays))  # type: ignore[arg-type]
