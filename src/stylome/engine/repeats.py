"""Passages that repeat earlier wording, even lightly reworded. They are no evidence of style."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stylome.engine.copies import SHORTEST_PASSAGE, Passage
from stylome.text import ragged
from stylome.text.analysis import Analysis, analyse
from stylome.text.ngrams import ngram_keys
from stylome.text.symbols import word_symbols
from stylome.text.vocabulary import Vocabulary

_PHRASE = 4
_LOOK_AHEAD, _WIDEST_GAP, _MOST_DRIFT = 6, 20, 4
_SHORTEST_CHARACTERS = 50


def repeats(analysis: Analysis) -> list[Passage]:
    """Chains of short phrases that stood in the same order before, in an earlier text or in their own."""
    words = word_symbols(analysis)
    texts = ragged.owners(words.offsets)
    columns = Vocabulary.of(ngram_keys(words.ids, _PHRASE))[1]
    # Columns are numbered as they first appear.
    is_first = columns > np.maximum.accumulate(np.append(-1, columns))[:-1]
    places = np.flatnonzero(~is_first & (texts[: len(columns)] == texts[_PHRASE - 1 :]))
    sources = np.flatnonzero(is_first)[columns[places]]

    covered, matched = np.zeros((2, len(texts) + 1), np.int32)
    for step in range(1, _LOOK_AHEAD + 1):
        gaps = places[step:] - places[:-step]
        linked = (gaps <= _WIDEST_GAP) & (np.abs(sources[step:] - sources[:-step] - gaps) <= _MOST_DRIFT)
        linked &= (texts[places[step:]] == texts[places[:-step]]) & (sources[step:] > sources[:-step])
        firsts, lasts = places[:-step][linked], places[step:][linked]
        _cover(covered, firsts, lasts + _PHRASE)
        _cover(matched, firsts, firsts + _PHRASE)
        _cover(matched, lasts, lasts + _PHRASE)

    inside = np.cumsum(covered)[:-1] > 0
    goes_on = inside[1:] & inside[:-1] & (texts[1:] == texts[:-1])
    firsts = np.flatnonzero(inside & ~np.append(False, goes_on))
    stops = np.flatnonzero(inside & ~np.append(goes_on, False)) + 1
    before = np.append(0, np.cumsum(np.cumsum(matched) > 0))
    starts, ends = words.spans(firsts, stops - firsts)
    kept = (before[stops] - before[firsts] >= SHORTEST_PASSAGE) & (ends - starts >= _SHORTEST_CHARACTERS)
    origins = texts[sources[np.searchsorted(places, firsts)]]
    found = (texts[firsts], starts, _with_punctuation(analysis, stops), stops - firsts, origins)
    return [Passage(*row) for row in zip(*(column[kept].tolist() for column in found), strict=True)]


def with_reworded(whole: Analysis, passages: list[Passage], sources: Sequence[str]) -> list[Passage]:
    """Where a text has a passage of a source word for word, also what it has of that source with changes.

    Two people who paste one form, or one program's output, differ only in the names and the numbers.
    """
    by_text, found = defaultdict(list), []
    for passage in passages:
        by_text[passage.text].append(passage)
    for row, exact in by_text.items():
        own = sorted({passage.source for passage in exact})
        loose = [
            replace(one, text=row, source=own[one.source])
            for one in repeats(analyse([*(sources[source] for source in own), whole.texts[row]]))
            if one.source < one.text == len(own)
        ]
        is_taken = np.zeros(len(whole.texts[row]), bool)
        for one in loose:
            is_taken[one.start : one.end] = True
        found += loose + [one for one in exact if not is_taken[one.start : one.end].all()]
    return sorted(found, key=lambda one: (one.text, one.start))


def _cover(steps: np.ndarray, firsts: np.ndarray, stops: np.ndarray) -> None:
    """Mark ranges, none of which start or stop together, so that the running sum counts them."""
    steps[firsts] += 1
    steps[stops] -= 1


def _with_punctuation(analysis: Analysis, stops: np.ndarray) -> np.ndarray:
    """Where passages end once they take in all up to their next word."""
    word_tokens = np.append(np.flatnonzero(analysis.is_word), len(analysis.kinds))
    text_ends = analysis.offsets[analysis.owners[word_tokens[stops - 1]] + 1]
    return analysis.ends[np.minimum(word_tokens[stops], text_ends) - 1]
