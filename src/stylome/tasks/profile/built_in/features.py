"""What a built-in profile sees of a text. The stored weights depend on all of it."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylome.encoder.features import feature_symbols
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import count_ngrams, ngram_keys
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

_MOST_PASSAGES = 6
_SHORTEST_PIECE, _LONGEST_PIECE = 200, 1000  # In characters.
_LIST_MARKS = re.compile(r"\n[ \t]*(?:[-+•>]|\d{1,2}[.)])[ \t]")
# Markdown, and what the training corpora have in place of links and line breaks.
_MARKUP = re.compile(r"[*#`_]+|\\n|<[/a-z]{1,6} ?/?>|urlLink")
_MARKUP_STARTS = (*"#`_\\<", "urlLink")
_PLAIN_MARKS = dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("«»", '"')
_LONG_DASHES = re.compile(r" ?--+ ?")
_SHORT_LINE, _FEWEST_LINES, _MOST_IN_SHORT_LINES = 55, 6, 0.7
# Letters to a word, between which prose goes from plain to formal.
_PLAIN, _FORMAL = 4.6, 5.2


def plain(text: str) -> str:
    """Without Markdown, line breaks or fine typography, which say how a text was copied, not who wrote it."""
    # Looking for a string is many times faster than a pattern that opens with a choice, or `translate`.
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        for mark, plainer in _PLAIN_MARKS.items():
            text = text.replace(mark, plainer)
    text = _LIST_MARKS.sub(" ", "\n" + text).replace("*", "")
    if any(start in text for start in _MARKUP_STARTS):
        text = _MARKUP.sub(" ", text)
    return " ".join((_LONG_DASHES.sub("-", text) if "--" in text else text).split())


def passages(texts: Sequence[str], characters: int) -> tuple[list[str], np.ndarray]:
    """Plain passages of about that size, spread over each text, and the offsets that bound each text's."""
    found, counts = [], []
    for text in texts:
        count = max(1, round(len(text) / characters))
        cuts = [len(text) * part // count for part in range(1, count)]
        cuts = [0, *(max(at, text.find(" ", at, at + 50)) for at in cuts), len(text)]
        counts.append(len(chosen := _spread(cuts, _MOST_PASSAGES)))
        found += [plain(text[start:stop]) for start, stop in chosen]
    return found, ragged.offsets_of(counts)


def pieces(text: str, most: int | None = None) -> list[str]:
    """The text in pieces of a short paragraph or more, cut between lines if it can be; or `most` of them."""
    cuts = [0]
    while (least := cuts[-1] + _SHORTEST_PIECE) + _SHORTEST_PIECE <= len(text):
        reach = min(cuts[-1] + _LONGEST_PIECE, len(text) - _SHORTEST_PIECE // 2)
        breaks = (text.find(mark, least, reach) for mark in ("\n\n", "\n", ". ", " "))
        cuts.append(next((at + 1 for at in breaks if at >= 0), least))
    return [text[start:stop] for start, stop in _spread([*cuts, len(text)], most)]


def _spread(cuts: list[int], most: int | None) -> list[tuple[int, int]]:
    spans = list(pairwise(cuts))
    kept = min(len(spans), most or len(spans))
    return [spans[(2 * part + 1) * len(spans) // (2 * kept)] for part in range(kept)]


def counts_of(analysis: Analysis, common: Vocabulary) -> Rows:
    """The encoder's ten features at each token, and the token and its pair in lower case."""
    size, offsets = len(analysis.hashes), analysis.offsets
    style, wording = feature_symbols(analysis, common, 0, len(analysis))
    keys = np.zeros((size, 12), np.uint32)
    keys[:, :5], keys[:, 5:10] = style.ids.reshape(size, 5), wording.ids.reshape(size, 5)
    keys[:, 10], keys[1:, 11] = analysis.hashes, ngram_keys(analysis.hashes, 2)
    keys[offsets[offsets < size], 11] = 0
    return count_ngrams(Symbols(keys.ravel(), offsets * 12, offsets), 1, 1)


def formality(analysis: Analysis) -> np.ndarray:
    """From 0 to 1, by the mean length of each text's words."""
    letters = ragged.row_sums((analysis.ends - analysis.starts) * analysis.is_word, analysis.offsets)
    return ((letters / analysis.words.clip(1) - _PLAIN) / (_FORMAL - _PLAIN)).clip(0, 1)


def is_in_short_lines(text: str) -> bool:
    """As verse, code, a list or a chat is."""
    lengths = [len(line) for line in map(str.strip, text.split("\n")) if line]
    short = [length for length in lengths if length <= _SHORT_LINE]
    return len(short) >= _FEWEST_LINES and sum(short) > _MOST_IN_SHORT_LINES * sum(lengths)
