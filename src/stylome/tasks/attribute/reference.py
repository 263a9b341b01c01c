"""A reference population, joined to the known texts as further authors who are not candidates."""

import zlib
from collections import defaultdict

import numpy as np

from stylome.corpus import Corpus
from stylome.engine.copies import ShingleIndex, copies
from stylome.text.analysis import analyse

MOST_OUTSIDERS = 200
_CHARACTERS_EACH = 20_000


def with_outsiders(
    known: Corpus, labels: np.ndarray, groups: np.ndarray, reference: Corpus
) -> tuple[Corpus, np.ndarray, np.ndarray]:
    """Outsiders are drawn by a hash of their texts. Candidates and copies of their texts are left out."""
    candidates = set(known.authors)
    by_author = defaultdict(list)
    for row, (author, text) in enumerate(zip(reference.authors, reference.texts, strict=True)):
        if author not in candidates and text.strip():
            by_author[(text,) if author is None else author].append(
                (zlib.crc32(text.encode(errors="replace")), row)
            )
    rows, numbers = [], []
    for number, own in enumerate(sorted(map(sorted, by_author.values()))[:MOST_OUTSIDERS]):
        lengths = np.cumsum([len(reference.texts[row]) for _, row in own])
        taken = own[: np.searchsorted(lengths, _CHARACTERS_EACH) + 1]
        rows += [row for _, row in taken]
        numbers += [number] * len(taken)
    analysis = analyse([reference.texts[row][:_CHARACTERS_EACH] for row in rows])
    copied = copies(analysis, ShingleIndex(analyse(known.texts), labels).found_in(analysis))
    kept = [at for at in range(len(rows)) if at not in copied]
    joined = Corpus(
        known.ids + [f"reference text {reference.ids[rows[at]]}" for at in kept],
        known.texts + [analysis.texts[at] for at in kept],
        known.authors + ["an author in the reference"] * len(kept),
        {
            name: values
            + [reference.columns[name][rows[at]] if name in reference.columns else None for at in kept]
            for name, values in known.columns.items()
        },
    )
    outsiders = labels.max() + 1 + np.unique(np.array(numbers, np.int64)[kept], return_inverse=True)[1]
    return joined, np.append(labels, outsiders), np.append(groups, groups.max() + 1 + np.arange(len(kept)))
