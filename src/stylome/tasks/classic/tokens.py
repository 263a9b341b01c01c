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
    if kind == "stylo":
        return _stylo_words(texts)
    if kind not in list(published.TOKENS):
        raise StylomeError(f"There are no tokens called {kind!r}. Use stylo, {', '.join(published.TOKENS)}.")
    (read, size), analysis = published.TOKENS[kind], analyse(texts)
    symbols = read(analysis)
    return _tokens(analysis, symbols) if size == 1 else _character_grams(symbols, size)


def kind_of(spellings: Sequence[str]) -> str:
    """The kind of tokens that a table with these rows counted, or "foreign" for stylo's own n-grams."""
    if any(" " in one for one in spellings):
        return "foreign"
    if all(len(one) == 4 for one in spellings) and any("␣" in one for one in spellings):
        return "4grams"
    if any(one.startswith(("<clause:", "<sentence:")) for one in spellings):
        return "stylometric"
    return "words" if _PUNCTUATION.intersection(spellings) else "stylo"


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
    firsts = symbols.offsets[:-1]
    offsets, places = ragged.ranges(firsts, np.maximum(firsts, symbols.offsets[1:] - size + 1))
    shown = symbols.ids.tobytes().decode("utf-32-le").replace(" ", "␣").replace("\n", "¶")
    keys = ngram_keys(symbols.ids, size)[places]
    return Stream(keys, offsets, lambda at: shown[places[at] : places[at] + size])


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
