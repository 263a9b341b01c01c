"""The encoder's input: up to ten hashed features at each token. Stored encoders depend on these keys."""

from dataclasses import replace

import numpy as np

from stylome.allocation import zeros
from stylome.jit import inlined, kernel
from stylome.text import ragged, tokens, unicode
from stylome.text.analysis import Analysis
from stylome.text.hashing import SEED, extend, finish
from stylome.text.ngrams import count_ngrams, ngram_keys
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

_SLOTS = 5
_STRETCH_TOKENS = 100
_ALWAYS_COMMON_LETTERS = 2
_LINE_BREAK = 3


def feature_symbols(analysis: Analysis, common: Vocabulary, first: int, stop: int) -> tuple[Symbols, Symbols]:
    """The style features and the wording features of the texts first..stop, five of each to a token.

    Style sees only the words in `common`, marks, endings and lengths. Wording can follow the subject.
    """
    span = slice(analysis.offsets[first], analysis.offsets[stop])
    offsets = analysis.offsets[first : stop + 1] - span.start
    style, wording = _keys(
        analysis.characters,
        analysis.bounds[first : stop + 1],
        offsets,
        analysis.hashes[span],
        analysis.kinds[span],
        analysis.starts[span],
        analysis.ends[span],
        common.columns(analysis.hashes[span]) >= 0,
        unicode.LOWER,
    ).reshape(2, -1)
    return Symbols(style, offsets * _SLOTS, offsets), Symbols(wording, offsets * _SLOTS, offsets)


def absent_key() -> int:
    """The key under which the empty slots are counted."""
    return int(ngram_keys(np.zeros(1, np.uint32), 1)[0])


def stretch_counts(symbols: Symbols) -> tuple[Rows, np.ndarray]:
    """Counts in each stretch of about 100 tokens, and the offsets that bound each text's stretches.

    Damping counts within a stretch keeps a burst of one word from outweighing a habit that recurs.
    """
    parts = np.maximum(1, np.rint(np.diff(symbols.offsets) / (_SLOTS * _STRETCH_TOKENS)).astype(np.int64))
    return count_ngrams(regrouped(symbols, parts), 1, 1), ragged.offsets_of(parts)


def regrouped(symbols: Symbols, parts: np.ndarray) -> Symbols:
    """With text `i` cut, between tokens, into `parts[i]` equal texts."""
    return replace(symbols, offsets=ragged.subdivided(symbols.offsets // _SLOTS, parts) * _SLOTS)


@inlined
def _key(slot: int, first: np.uint32, second: np.uint32, third: np.uint32) -> np.uint32:
    return finish(extend(extend(extend(extend(SEED, np.uint32(slot)), first), second), third))


@kernel
def _keys(
    characters: np.ndarray,
    bounds: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    listed: np.ndarray,
    lower: np.ndarray,
) -> np.ndarray:
    keys = zeros((2, len(hashes), _SLOTS), np.uint32)  # 0 where a token has no such feature.
    u32, none = np.uint32, np.uint32(0)
    for number in range(len(offsets) - 1):
        text = characters[bounds[number] : bounds[number + 1]]
        mask_1 = mask_2 = word_1 = shape_1 = ending_1 = common_1 = gap_before = none
        was_masked, run = np.False_, 0
        for at in range(offsets[number], offsets[number + 1]):
            start, end, kind, style, wording = starts[at], ends[at], u32(kinds[at]), keys[0, at], keys[1, at]
            size, gap, after = end - start, u32(_LINE_BREAK), u32(tokens.TITLE_WORD)
            if at + 1 < offsets[number + 1]:
                gap, after = u32(min(starts[at + 1] - end, 2)), u32(kinds[at + 1])
                for place in range(end, starts[at + 1]):
                    gap = u32(_LINE_BREAK) if lower[text[place]] == 10 else gap
            last, word = lower[text[end - 1]], u32(hashes[at] + kind)
            ending = u32(last << 16 ^ lower[text[end - 2]]) if size > 1 else last
            opening = u32(lower[text[start]] << 16 ^ lower[text[start + min(1, size - 1)]])
            is_word, is_number = kind < tokens.PUNCTUATION, kind == tokens.NUMBER
            # In a script without spaces every token is one character, and most carry the subject.
            is_short = size <= _ALWAYS_COMMON_LETTERS and last < 0x900
            is_masked = is_word and (is_number or not (listed[at] or is_short))
            shown = is_masked and not is_number and size > 2
            mask = u32((last if shown else none) << 3 | kind) if is_masked else word
            shape = u32(min(size, 11) << 3 | kind) if is_word else word

            style[0] = _key(0, ending if shown else none, shape if is_number else mask, none)
            style[1] = _key(1, mask_1, mask, none)
            style[2] = _key(2, mask_2, mask_1, mask)
            if is_word:
                style[3] = _key(3, shape_1, shape, gap)
                if not is_masked:
                    style[4] = _key(4, common_1, hashes[at], none)
                    common_1 = hashes[at]
                run += 1
            else:
                before = u32(shape_1 & u32(7)) if run else shape_1
                style[3] = _key(3, before, word, u32(gap_before << 8 | gap << 4 | after))
                style[4] = _key(4, word, u32(np.sqrt(2 * min(run, 40))), u32(1))
                run, common_1 = 0, word
            if is_masked:
                wording[0] = _key(5, word, none, none)
                if size > 3 and not is_number:
                    wording[1] = _key(6, opening, lower[text[start + 2]], none)
                    wording[2] = _key(7, ending, lower[text[end - 3]], none)
            if is_masked or was_masked:
                wording[3] = _key(8, word_1, word, none)
                wording[4] = _key(9, ending_1, opening, gap_before)
            mask_2, mask_1, word_1, shape_1, ending_1 = mask_1, mask, word, shape, ending
            gap_before, was_masked = gap, is_masked  # type: ignore[assignment]
    return keys
