"""The tokens that a frequency table counts, each of which can be spelt out again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stylome.errors import StylomeError
from stylome.fingerprint import published
from stylome.text import ragged, tokens, unicode
from stylome.text.analysis import Analysis, analyse
from stylome.text.ngrams import ngram_keys
from stylome.text.normal import normalized
from stylome.text.symbols import Symbols

_CONTRACTION = re.compile(r"'(?<=[^\W\d_]')(?=(?i:[tsdm]|ll|ve|em|im|re)\b)")
_NGRAMS = re.compile(r"([wc])([1-9]\d?)")
_DASH = re.compile("--+")
_PUNCTUATION = frozenset(".,!?;:。，、।،")
_LETTERS = (unicode.LETTER, unicode.CAPITAL, unicode.MARK, unicode.UNSPACED)
_STYLO_CLASSES = np.array(
    [kind if kind in _LETTERS else unicode.SPACE for kind in range(unicode.NEWLINE + 1)], np.uint8
)


@dataclass(eq=False, repr=False)
class Stream:
    """Every token's key, the `offsets` that bound each text's, and the spelling of the token at a place."""

    keys: np.ndarray
    offsets: np.ndarray
    spelling: Callable[[int], str]


def stream_of(texts: Sequence[str], kind: str) -> Stream:
    if grams := _NGRAMS.fullmatch("w1" if kind == "stylo" else str(kind)):
        return (_word_grams if grams[1] == "w" else _letter_grams)(texts, int(grams[2]))
    if kind not in list(published.TOKENS):
        raise StylomeError(
            f"There are no tokens called {kind!r}. Use stylo, {', '.join(published.TOKENS)}, "
            "or n-grams such as w2 for word pairs and c3 for three characters."
        )
    (read, size), analysis = published.TOKENS[kind], analyse(texts)
    symbols = read(analysis)
    return _tokens(analysis, symbols) if size == 1 else _character_grams(symbols, size)


def kind_of(spellings: Sequence[str]) -> str:
    """The kind of tokens that a table with these rows counted, or "foreign" for n-grams of mixed sizes."""
    if any(" " in one for one in spellings):
        size = (len(spellings[0]) + 1) // 2
        if all(len(one) == 2 * size - 1 and not one[1::2].strip(" ") for one in spellings):
            return f"c{size}"
        gaps = {one.count(" ") for one in spellings}
        return f"w{gaps.pop() + 1}" if len(gaps) == 1 else "foreign"
    if all(len(one) == 4 for one in spellings) and any("␣" in one for one in spellings):
        return "4grams"
    if any(one.startswith(("<clause:", "<sentence:")) for one in spellings):
        return "stylometric"
    return "words" if _PUNCTUATION.intersection(spellings) else "stylo"


def counts_words(kind: str) -> bool:
    """Whether the tokens are single words, whose order does not matter."""
    return kind in ("stylo", "w1", "words")


def _tokens(analysis: Analysis, symbols: Symbols) -> Stream:
    lengths = published.CLAUSE_LENGTHS

    def spelling(at: int) -> str:
        text = symbols.offsets.searchsorted(at, side="right") - 1
        first, stop = analysis.offsets[text : text + 2]
        token, key = (
            first + analysis.starts[first:stop].searchsorted(symbols.starts[at]),
            int(symbols.ids[at]),
        )
        if analysis.hashes[token] == key:
            return analysis.spelling(token).lower().replace("’", "'")
        return f"<clause:{lengths[key]}>" if key < len(lengths) else f"<sentence:{key - len(lengths)}>"

    return Stream(symbols.ids, symbols.offsets, spelling)


def _character_grams(symbols: Symbols, size: int) -> Stream:
    shown = symbols.ids.tobytes().decode("utf-32-le").replace(" ", "␣").replace("\n", "¶")
    return _grams(symbols.ids, symbols.offsets, size, lambda at: shown[at : at + size])


def _grams(ids: np.ndarray, bounds: np.ndarray, size: int, spelling: Callable[[int], str]) -> Stream:
    """The n-grams within each text. `spelling` takes the place of one's first symbol."""
    offsets, places = ragged.ranges(bounds[:-1], np.maximum(bounds[:-1], bounds[1:] - size + 1))
    return Stream(ngram_keys(ids, size)[places], offsets, lambda at: spelling(places[at]))


def _word_grams(texts: Sequence[str], size: int) -> Stream:
    joined, offsets, keys, starts, ends = _stylo_words(texts)

    def spelling(first: int) -> str:
        return " ".join(joined[starts[at] : ends[at]] for at in range(first, first + size)).lower()

    return Stream(keys, offsets, spelling) if size == 1 else _grams(keys, offsets, size, spelling)


def _letter_grams(texts: Sequence[str], size: int) -> Stream:
    """As in stylo: n-grams of the words with one space between them, spelt with spaces too."""
    joined, offsets, _, starts, ends = _stylo_words(texts)
    spaced = np.ones(len(starts), bool)
    spaced[offsets[1:][np.diff(offsets) > 0] - 1] = False
    bounds, places = ragged.ranges(starts, ends + spaced)
    ids = unicode.LOWER[unicode.code_points(joined).take(places, mode="clip")].astype(np.uint32)
    ids[bounds[1:][spaced] - 1] = ord(" ")
    return _grams(ids, bounds[offsets], size, lambda at: " ".join(map(chr, ids[at : at + size])))


def _stylo_words(texts: Sequence[str]) -> tuple[str, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Runs of letters and single hyphens, with the apostrophe of a contraction written ^, as in R stylo.

    Gives the texts joined, the offsets of each one's words, and the words' keys, starts and ends there.
    """
    marked = [_DASH.sub(" ", _CONTRACTION.sub("^", normalized(text))) for text in texts]
    joined, bounds = "".join(marked), ragged.offsets_of([len(text) for text in marked])
    characters = unicode.code_points(joined)
    classes = _STYLO_CLASSES[unicode.CLASSES[: max(128, int(characters.max(initial=0)) + 1)]]
    classes[[ord("-"), ord("^")]] = unicode.LETTER
    offsets, keys, kinds, starts, ends = tokens.tokenize(characters, bounds, classes, unicode.LOWER)
    kept = (kinds < tokens.PUNCTUATION) & (keys != tokens.token_hashes("-")[0])
    offsets = ragged.offsets_of(ragged.row_sums(kept, offsets))
    before = np.repeat(bounds[:-1], np.diff(offsets))
    return joined, offsets, keys[kept], before + starts[kept], before + ends[kept]
