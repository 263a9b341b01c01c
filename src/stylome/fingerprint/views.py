"""What a library counts in a text. Stored libraries depend on these staying as they are."""

from collections.abc import Callable
from functools import partial

import numpy as np

from stylome.allocation import empty
from stylome.features.family import View
from stylome.jit import kernel
from stylome.text import tokens, unicode
from stylome.text.analysis import Analysis, analyse
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols, character_symbols, token_symbols

_LONGEST_KEPT = 4


class IndexedView(View):
    """An author's `k` commonest n-grams are indexed, and `weight` is the view's part in a score."""

    def __init__(
        self,
        heading: str,
        read: Callable[[Analysis], Symbols],
        sizes: tuple[int, int],
        k: int,
        weight: float,
        spell: Callable[[str], str] = str,
    ) -> None:
        self.heading, self.read, self.k, self.weight, self.spell = heading, read, k, weight, spell
        self.shortest, self.longest = sizes

    def symbols(self, analysis: Analysis) -> Symbols:
        return self.read(analysis)

    def label(self, key: int, example: str) -> str:
        return super().label(key, self.spell(example))


def _shape_spelling(example: str) -> str:
    return "".join(map(chr, unicode.SHAPES[unicode.code_points(example)]))


def _masked_spelling(example: str) -> str:
    analysis = analyse([example])
    spelling = analysis.texts[0]
    for kind, start, end in zip(
        analysis.kinds[::-1], analysis.starts[::-1], analysis.ends[::-1], strict=True
    ):
        if kind == tokens.NUMBER or end - start > _LONGEST_KEPT:
            spelling = (
                spelling[:start]
                + ("#" if kind == tokens.NUMBER else "_" + spelling[end - 1])
                + spelling[end:]
            )
    return spelling


def _masked_symbols(analysis: Analysis) -> Symbols:
    """Short words kept and others reduced to case and last letter: topic masking that needs no corpus."""
    arrays = analysis.offsets, analysis.hashes, analysis.kinds, analysis.starts, analysis.ends
    return token_symbols(analysis, _masked(analysis.characters, analysis.bounds, *arrays, unicode.LOWER))


@kernel
def _masked(
    characters: np.ndarray,
    bounds: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    lower: np.ndarray,
) -> np.ndarray:
    ids = empty(len(hashes), np.uint32)
    for text in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            mask = lower[characters[np.uint64(bounds[text] + ends[at] - 1)]] << 3
            kept = mask + (np.int64(hashes[at]) - mask) * (ends[at] - starts[at] <= _LONGEST_KEPT)
            ids[at] = kept * (kinds[at] != tokens.NUMBER) + kinds[at]
    return ids


TEXT_VIEWS = (
    IndexedView("Words and word pairs", token_symbols, (1, 2), 12_000, 0.33, str.lower),
    IndexedView("Character sequences", character_symbols, (4, 4), 12_000, 0.32),
    IndexedView("Patterns of short words", _masked_symbols, (1, 2), 8_000, 0.14, _masked_spelling),
    IndexedView(
        "Character shapes",
        partial(character_symbols, table=unicode.SHAPES),
        (6, 6),
        2_000,
        0.21,
        _shape_spelling,
    ),
)
BLIND_VIEWS = TEXT_VIEWS[2:]  # They show no subject word.


def counted(analysis: Analysis, groups: np.ndarray | None = None) -> list[Rows]:
    """For each view, a row of counts for each text, or for each run of texts that `groups` bounds."""
    return [count_ngrams(view.read(analysis), view.shortest, view.longest, groups) for view in TEXT_VIEWS]
