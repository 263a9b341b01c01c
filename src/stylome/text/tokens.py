"""The tokenizer: words, numbers, punctuation and symbols, hashed as they are found."""

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.text import unicode
from stylome.text.hashing import SEED, extend, finish

# Kinds of token. A kind below PUNCTUATION counts as a word.
LOWER_WORD, TITLE_WORD, UPPER_WORD, NUMBER, PUNCTUATION, SYMBOL = range(6)

_ZERO_WIDTH_JOINER = 0x200D


@kernel
def tokenize(
    characters: np.ndarray, bounds: np.ndarray, classes: np.ndarray, lower: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Offsets of each text's tokens, then their lower-case hashes, kinds, starts and ends within the text."""
    offsets = zeros(len(bounds), np.int64)
    hashes = empty(len(characters), np.uint32)
    kinds = empty(len(characters), np.uint8)
    starts = empty(len(characters), np.int32)
    ends = empty(len(characters), np.int32)
    one = np.uint64(1)  # Unsigned indices spare numba its check for negative ones.
    count = np.uint64(0)
    for number in range(len(bounds) - 1):
        text = characters[bounds[number] : bounds[number + 1]]
        at, stop = np.uint64(0), np.uint64(len(text))
        while at < stop:
            first = classes[text[at]]
            if first >= unicode.SPACE:
                at += one
                continue
            starts[count] = at
            state = extend(SEED, lower[text[at]])
            at += one
            if first <= unicode.DIGIT:
                capitals = 0
                while at < stop:
                    current = classes[text[at]]
                    if current > unicode.MARK and not (
                        current == unicode.APOSTROPHE
                        and at + one < stop
                        and classes[text[at + one]] <= unicode.CAPITAL
                    ):
                        break
                    capitals += current == unicode.CAPITAL
                    state = extend(state, lower[text[at]])
                    at += one
                kind = NUMBER if first == unicode.DIGIT else LOWER_WORD
                if first == unicode.CAPITAL:
                    kind = UPPER_WORD if 2 * capitals >= at - starts[count] else TITLE_WORD
            else:
                while at < stop and (
                    classes[text[at]] == unicode.MARK
                    or (text[at - one] == _ZERO_WIDTH_JOINER and classes[text[at]] == unicode.SYMBOL)
                ):
                    state = extend(state, lower[text[at]])
                    at += one
                kind = SYMBOL if first in (unicode.SYMBOL, unicode.MARK) else PUNCTUATION
                if first == unicode.UNSPACED:
                    kind = LOWER_WORD
            hashes[count], kinds[count], ends[count] = finish(state), kind, at
            count += one
            at += np.uint64(at < stop and text[at] == 32)
        offsets[number + 1] = count
    return offsets, hashes[:count], kinds[:count], starts[:count], ends[:count]


def token_hashes(text: str) -> np.ndarray:
    """The hashes of a few tokens, such as a list of words to look for."""
    characters = unicode.code_points(text)
    return tokenize(characters, np.array([0, len(characters)]), unicode.CLASSES, unicode.LOWER)[1]
