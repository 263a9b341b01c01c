"""Texts as samples of one length, as stylo's `make.samples` takes them."""

import zlib
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.engine.sampling import Cutter, Span
from stylome.errors import StylomeError
from stylome.results import counted
from stylome.tasks.classic.counts import BAG, is_shuffled, is_tabled
from stylome.tasks.classic.tokens import stream_of
from stylome.tasks.labels import SAMPLE_MARK
from stylome.text import ragged
from stylome.text.analysis import analyse

SAMPLING = ("sample", "random_samples", "sample_seed")
FEWEST_WORDS, MOST_SAMPLES, MOST_DRAWN_WORDS = 25, 100_000, 20_000_000


def sample(texts: Texts, size: int, random: int | None = None, seed: int = 0) -> Corpus:
    """Cut each text into samples of one length.

    Args:
        texts: A list of texts, or a Corpus.
        size: The words in a sample. The rest of a text is dropped, and a shorter text is kept whole.
        random: Draw this many samples from each text, each a bag of words without replacement.
            By default the samples are consecutive.
        seed: Of that draw.

    Returns:
        A Corpus with ids such as `letter.txt#2`. A sample keeps its text's author and columns, and its
        `group` ties it to that text, so that no evaluation tests one on another.

    Example:
        >>> stylome.Delta().fit(stylome.sample(stylome.read("known/"), 2000))
    """
    return sampled(as_corpus(texts), size, random, seed)[0]


def sampled(
    corpus: Corpus, size: int | None, random: int | None = None, seed: int = 0, quiet: bool = False
) -> tuple[Corpus, np.ndarray]:
    """As `sample`, with each sample's row in `corpus`. With no `size`, each text is its own sample."""
    if size is None:
        if random is not None:
            raise StylomeError("Random samples need a size. Give one, as in --sample 2000.")
        return corpus, np.arange(len(corpus))
    require_count("The size of a sample", size, FEWEST_WORDS)
    if is_tabled(corpus):
        raise StylomeError("A frequency table holds no texts to sample. Give the texts, or drop --sample.")
    rows, texts, short = _consecutive(corpus, size) if random is None else _drawn(corpus, size, random, seed)
    if short.any() and not quiet:
        progress.note(
            f"Kept whole, with under {size:,} words: {counted(int(short.sum()), 'text')}, "
            f"such as {corpus.ids[short.argmax()]}."
        )
    samples = corpus.select(rows.tolist())
    numbers = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    works = samples.columns.get("group", samples.columns.get("work", [None] * len(rows)))
    samples.columns["group"] = [
        f"text {row}" if work is None else work for row, work in zip(rows.tolist(), works, strict=True)
    ]
    samples.columns.pop("conllu", None)  # Tags from a file fit the whole text only.
    if random is not None:
        samples.columns[BAG] = [True] * len(rows)
    samples.ids = [f"{name}{SAMPLE_MARK}{number}" for name, number in zip(samples.ids, numbers, strict=True)]
    samples.texts = texts
    return samples, rows


def sampling_in(options: dict[str, Any]) -> tuple[Any, Any, int]:
    """The arguments of `sampled`, from options with the names in `SAMPLING`."""
    size, random, seed = map(options.get, SAMPLING)
    return size, random, seed or 0


def spread_samples(corpus: Corpus, size: int | None, most: int) -> tuple[Corpus, np.ndarray]:
    """Up to `most` samples from all through the corpus, with their rows. Frequencies stay whole."""
    picked = np.arange(len(corpus))[:: -(-len(corpus) // most)]
    size = None if size is None or is_tabled(corpus) or is_shuffled(corpus) else max(size, FEWEST_WORDS)
    samples, rows = sampled(corpus.select(picked), size, quiet=True)
    step = -(-len(rows) // most)
    return samples[::step], picked[rows[::step]]


def windows(lengths: np.ndarray, size: int, step: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and the start of every whole window of `size`, `step` apart, in rows of these lengths."""
    offsets = ragged.offsets_of(np.maximum((lengths - size) // step + 1, 0))
    rows = ragged.owners(offsets)
    return rows, (np.arange(len(rows)) - offsets[rows]) * step


def texts_at(cutter: Cutter, spans: Sequence[Span]) -> list[str]:
    """The text of each span of words."""
    analysis, (rows, firsts, stops) = cutter.analysis, cutter.tokens(spans)
    return [
        analysis.texts[row][analysis.starts[first] : analysis.ends[stop - 1]] if first < stop else ""
        for row, first, stop in zip(rows, firsts, stops, strict=True)
    ]


def require_count(what: str, value: Any, least: int = 1, most: int | None = None) -> None:
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < least or value > (10**12 if most is None else most):
        upper = "" if most is None else f" to {most:,}"
        raise StylomeError(f"{what} is {value!r:.40}. Give a whole number from {least:,}{upper}.")


def _consecutive(corpus: Corpus, size: int) -> tuple[np.ndarray, list[str], np.ndarray]:
    analysis = analyse(corpus.texts)
    rows, starts = windows(np.maximum(analysis.words, size), size, size)
    if len(rows) > MOST_SAMPLES:
        raise StylomeError(
            f"That makes {len(rows):,} samples; the limit is {MOST_SAMPLES:,}. Take longer ones."
        )
    stops = np.minimum(starts + size, analysis.words[rows])
    spans = np.column_stack([rows, starts, stops]).tolist()
    return rows, texts_at(Cutter(analysis), spans), analysis.words < size


def _drawn(corpus: Corpus, size: int, count: int, seed: int) -> tuple[np.ndarray, list[str], np.ndarray]:
    require_count("The number of random samples", count)
    require_count("The seed", seed, 0)
    stream = stream_of(corpus.texts, "stylo")
    lengths = np.diff(stream.offsets)
    counts = np.where(lengths < size, 1, count)
    if counts.sum() > MOST_SAMPLES or counts @ np.minimum(lengths, size) > MOST_DRAWN_WORDS:
        raise StylomeError(
            f"{counts.sum():,} samples of {size:,} words are over the limit of {MOST_SAMPLES:,} samples or "
            f"{MOST_DRAWN_WORDS:,} words in all. Draw fewer."
        )
    _, firsts, columns = np.unique(stream.keys, return_index=True, return_inverse=True)
    spellings, texts = np.array(list(map(stream.spelling, firsts.tolist())), object), []
    for row, text in enumerate(corpus.texts):
        # Seeded by content, so that a text's samples do not depend on the other texts.
        draw = np.random.default_rng([seed, zlib.crc32(text.encode(errors="replace"))])
        own = columns[stream.offsets[row] : stream.offsets[row + 1]]
        for _ in range(counts[row]):
            texts.append(" ".join(spellings[draw.choice(own, min(size, len(own)), replace=False)]))
    return np.repeat(np.arange(len(corpus)), counts), texts, lengths < size
