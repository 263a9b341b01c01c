"""The tokens that a frequency table counts, each of which can be spelt out again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stylome.errors import StylomeError
from stylome.text import ragged, tokens, unicode
from stylome.text.normal import normalized

_CONTRACTION = re.compile(r"'(?<=[^\W\d_]')(?=(?i:[tsdm]|ll|ve|em|im|re)\b)")
_DASH = re.compile("--+")
_LETTERS = (unicode.LETTER, unicode.CAPITAL, unicode.MARK, unicode.UNSPACED)
_STYLO_CLASSES = np.array(
    [kind if kind in _LETTERS else unicode.SPACE for kind in range(unicode.NEWLINE + 1)], np.uint8
)


@dataclass(eq=False, repr=False)
class Stream:
    """The key of every token, the `offsets` that bound each text's, and the spelling of the token at a place."""

    keys: np.ndarray
    offsets: np.ndarray
    spelling: Callable[[int], str]


def stream_of(texts: Sequence[str], kind: str) -> Stream:
    if kind != "stylo":
        raise StylomeError(f"There are no tokens called {kind!r}. Use stylo.")
    return _stylo_words(texts)


def _stylo_words(texts: Sequence[str]) -> Stream:
    """Runs of letters and single hyphens, with the apostrophe of a contraction written ^, as in R stylo."""
    marked = [_DASH.sub(" ", _CONTRACTION.sub("^", normalized(text))) for text in texts]
    joined, bounds = "".join(marked), ragged.offsets_of([len(text) for text in marked])
    characters = unicode.code_points(joined)
    classes = _STYLO_CLASSES[unicode.CLASSES[: max(128, int(characters.max(initial=0)) + 1)]]
    classes[[ord("-"), ord("^")]] = unicode.LETTER
    offsets, keys, kinds, starts, ends = tokens.tokenize(characters, bounds, classes, unicode.LOWER)
    kept = (kinds < tokens.PUNCTUATION) & (keys != tokens.token_hashes("-")[0])
    offsets, starts, ends = ragged.offsets_of(ragged.row_sums(kept, offsets)), starts[kept], ends[kept]

    def spelling(at: int) -> str:
        return marked[offsets.searchsorted(at, side="right") - 1][starts[at] : ends[at]].lower()

    return Stream(keys[kept], offsets, spelling)
