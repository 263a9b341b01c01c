"""Training an encoder on a population of writers: its features, its weights and the writers that it keeps."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, as_known
from stylome.encoder import contrastive
from stylome.encoder.contrastive import Examples
from stylome.encoder.features import absent_key, feature_symbols, stretch_counts
from stylome.encoder.model import (
    DAMPED,
    REGISTER_DIMENSIONS,
    STYLE_DIMENSIONS,
    Encoder,
    quantised,
    register_of,
    style_of,
)
from stylome.errors import StylomeError
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.common import commonest
from stylome.text.language import language_of
from stylome.text.ngrams import count_ngrams
from stylome.text.vocabulary import Vocabulary

FEWEST_WRITERS, MOST_CHARACTERS = 100, 1_000_000_000
_FEATURES, _ADDED_FEATURES, _COMMON_WORDS = 120_000, 30_000, 200
# A feature that fewer writers use could be a name, and could not be learnt anyway.
_FEWEST_USERS = 5
_WRITERS_A_LANGUAGE, _CHARACTERS_A_WRITER, _FEWEST_IN_A_KIND = 12_000, 7000, 10
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 200
_KEPT_WRITERS, _KEPT_CHARACTERS = 5600, (700, 12_000)
_INITIAL_DEVIATION = 0.05
_BATCH_WRITERS = 2000
# More steps than this only learn the training writers by heart.
_STEPS, _WRITERS_A_STEP = (300, 1500), 20


@dataclass(frozen=True)
class Writer:
    """One person's texts in one language, oldest first. `works` names the work of each."""

    source: str
    language: str
    texts: list[str]
    works: list[Any]
    held_out: bool

    @property
    def kind(self) -> str:
        return f"{self.source} ({self.language})"


def writers_of(source: str, corpus: Corpus) -> list[Writer]:
    """The writers of one kind of text. Rows whose `split` is "test" are passed over."""
    corpus, nothing = as_known(corpus), [None] * len(corpus)
    splits, dates, works, languages = (
        corpus.columns.get(name, nothing) for name in ("split", "date", "work", "language")
    )
    rows: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row in sorted(range(len(corpus)), key=lambda row: (str(works[row] or ""), str(dates[row] or ""))):
        if splits[row] != "test" and (language := languages[row] or language_of(corpus.texts[row])):
            rows[language, str(corpus.authors[row])].append(row)
    sizes = Counter(language for language, _ in rows)
    return [
        Writer(
            source,
            language,
            [corpus.texts[row] for row in own],
            [works[row] for row in own],
            is_held_out(name, sizes[language]),
        )
        for (language, name), own in sorted(rows.items())
    ]


def is_held_out(name: str, writers: int) -> bool:
    """Whether training leaves a writer out, one of so many, so that it can be measured and calibrated."""
    return zlib.crc32(name.encode(errors="replace")) / 2**32 < min(_HELD_OUT_SHARE, _MOST_HELD_OUT / writers)


def train(writers: Sequence[Writer], start: Encoder | None, steps: int | None, seed: int) -> Encoder:
    """From the writers who are not held out. With `start`, that encoder is adapted."""
    random = np.random.default_rng(seed)
    taught = [writer for writer in writers if not writer.held_out]
    sizes = Counter(writer.kind for writer in taught if len(writer.texts) > 1)
    taught = [
        taught[at] for at in random.permutation(len(taught)) if sizes[taught[at].kind] >= _FEWEST_IN_A_KIND
    ]
    _check(taught)
    by_language = _grouped(taught, "language")
    common = start.common_words if start else _common_words(by_language)
    vocabulary, idf = _features(by_language, common, start)
    examples = _examples(taught, common, vocabulary)

    weights = random.standard_normal((len(idf), STYLE_DIMENSIONS), np.float32) * np.float32(
        _INITIAL_DEVIATION
    )
    if start:
        weights[: len(start.keys)] = start.weights()[:, :STYLE_DIMENSIONS] / np.sqrt(
            idf[: len(start.keys), None]
        )
    partable = np.flatnonzero(list(map(len, examples.cuts)))
    steps = steps or int(np.clip(len(partable) / _WRITERS_A_STEP, *_STEPS))
    contrastive.train(examples, partable, weights, idf, steps, seed)

    kept = _evenly(taught)
    rows = np.hstack([weights, _register(examples, kept, idf, seed)]) * np.sqrt(idf)[:, None]
    names, kinds = np.unique([taught[at].kind for at in kept], return_inverse=True)
    encoder = Encoder(
        common.keys,
        vocabulary.keys,
        idf.astype(np.float16),
        *quantised(rows),
        kinds,
        kinds.astype(np.uint16),
        names,
    )
    shortest, longest = np.log(_KEPT_CHARACTERS)
    lengths = np.exp(random.uniform(shortest, longest, len(kept))).astype(int)
    analysis = analyse(["\n\n".join(taught[at].texts)[:size] for at, size in zip(kept, lengths, strict=True)])
    sums = np.stack([encoder.sums(analysis, style_only) for style_only in (False, True)])
    parts = [
        part / np.abs(part).max(axis=2, keepdims=True).clip(1e-9)
        for part in (style_of(sums), register_of(sums))
    ]
    return replace(encoder, writers=np.rint(127 * np.concatenate(parts, axis=2)).astype(np.int8))


def _check(taught: Sequence[Writer]) -> None:
    if (count := sum(len(writer.texts) > 1 for writer in taught)) < FEWEST_WRITERS:
        raise StylomeError(
            f"There are {count:,} writers with two texts or more to learn from, once a fifth is held out. "
            f"An encoder needs {FEWEST_WRITERS}, and gains from thousands."
        )
    if (size := sum(len(text) for writer in taught for text in writer.texts)) > MOST_CHARACTERS:
        raise StylomeError(
            f"The texts have {size:,} characters; the limit is {MOST_CHARACTERS:,}. Train on a sample."
        )


def _grouped(writers: Sequence[Writer], field: str) -> dict[str, list[Writer]]:
    groups = defaultdict(list)
    for writer in writers:
        groups[getattr(writer, field)].append(writer)
    return groups


def _openings(writers: Sequence[Writer]) -> Iterator[list[str]]:
    """The start of each writer's texts, in batches."""
    for first in range(0, min(len(writers), _WRITERS_A_LANGUAGE), _BATCH_WRITERS):
        yield [
            "\n\n".join(one.texts)[:_CHARACTERS_A_WRITER] for one in writers[first : first + _BATCH_WRITERS]
        ]


def _common_words(by_language: Mapping[str, list[Writer]]) -> Vocabulary:
    analyses = (analyse(next(_openings(own))) for own in by_language.values() if len(own) >= 30)
    return Vocabulary.of(
        np.concatenate([one.hashes[commonest(one, _COMMON_WORDS, True)] for one in analyses])
    )[0]


def _features(
    by_language: Mapping[str, list[Writer]], common: Vocabulary, start: Encoder | None
) -> tuple[Vocabulary, np.ndarray]:
    """The features that most writers of some language use, and their idf in that language."""
    found = []
    with progress.stage("Choosing features", len(by_language)) as advance:
        for own in by_language.values():
            used = [
                count_ngrams(symbols, 1, 1).keys
                for texts in _openings(own)
                for symbols in feature_symbols(analyse(texts), common, 0, len(texts))
            ]
            seen, size = Vocabulary.of(np.concatenate(used))[0], min(len(own), _WRITERS_A_LANGUAGE)
            kept = (seen.counts >= _FEWEST_USERS) & (seen.keys != absent_key())
            # Between a count and a share, so that a small language gets fewer features, but some.
            found.append((seen.keys[kept], seen.counts[kept] / size**0.55, seen.counts[kept] / size))
            advance(1)
    keys, ranks, shares = map(np.concatenate, zip(*found, strict=True))
    seen, columns = Vocabulary.of(keys)
    rank, share = np.zeros((2, len(seen)))
    np.maximum.at(rank, columns, ranks)
    np.maximum.at(share, columns, shares)
    order = np.argsort(-rank, kind="stable")
    if start is None:
        return Vocabulary.of(seen.keys[order[:_FEATURES]])[0], (1 - np.log(share[order[:_FEATURES]])).astype(
            np.float32
        )
    added = order[start.vocabulary.columns(seen.keys[order]) < 0][:_ADDED_FEATURES]
    idf = np.append(start.idf, 1 - np.log(share[added])).astype(np.float32)
    return Vocabulary.of(np.append(start.keys, seen.keys[added]))[0], idf


def _examples(writers: Sequence[Writer], common: Vocabulary, vocabulary: Vocabulary) -> Examples:
    texts = [text for writer in writers for text in writer.texts]

    def counted(block: tuple[int, int]) -> list[tuple[np.ndarray, ...]]:
        parts: list[tuple[np.ndarray, ...]] = []
        for symbols in feature_symbols(analyse(texts[slice(*block)]), common, 0, block[1] - block[0]):
            counts, bounds = stretch_counts(symbols)
            columns = vocabulary.columns(counts.keys)
            values = DAMPED.take(counts.values[columns >= 0].astype(np.int32), mode="clip")
            parts.append(
                (
                    ragged.row_sums(columns >= 0, counts.offsets),
                    columns[columns >= 0],
                    values,
                    np.diff(bounds),
                )
            )
        advance(block[1] - block[0])
        return parts

    with progress.stage("Counting features", len(texts)) as advance:
        blocks = parallel.each(counted, parallel.blocks(ragged.offsets_of(list(map(len, texts))), 1 << 21))
    sizes, columns, values, stretches = (
        np.concatenate([block[part][field] for part in (0, 1) for block in blocks]) for field in range(4)
    )
    offsets = ragged.offsets_of(sizes)
    starts, firsts = (
        ragged.offsets_of(stretches[: len(texts)]),
        ragged.offsets_of([len(one.texts) for one in writers]),
    )
    return Examples(
        np.stack([offsets[: starts[-1] + 1], offsets[starts[-1] :]]),
        columns.view(np.uint32),
        values,
        starts[firsts],
        [
            _cuts(one, starts[first : stop + 1])
            for one, (first, stop) in zip(writers, pairwise(firsts), strict=True)
        ],
        np.unique([writer.kind for writer in writers], return_inverse=True)[1],
    )


def _cuts(writer: Writer, starts: np.ndarray) -> np.ndarray:
    """Between works if there are several, and with a fifth of the text on each side if that can be."""
    between = [one is None or one != other for one, other in pairwise(writer.works)]
    cuts = starts[1:-1][between] if any(between) else starts[1:-1]
    even = np.minimum(cuts - starts[0], starts[-1] - cuts) >= (starts[-1] - starts[0]) / 5
    return cuts[even] if even.any() else cuts


def _evenly(writers: Sequence[Writer]) -> np.ndarray:
    """The places of the writers to keep: as many of each kind as it has, up to an equal share."""
    seen, turns = Counter[str](), []
    for writer in writers:
        turns.append(seen[writer.kind])
        seen[writer.kind] += 1
    return np.sort(np.argsort(turns, kind="stable")[:_KEPT_WRITERS])


def _register(examples: Examples, writers: np.ndarray, idf: np.ndarray, seed: int) -> np.ndarray:
    """The leading singular vectors of the writers' features, which are language, genre and broad subject."""
    from scipy.sparse import csc_array
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    starts, rows, values = examples.by_feature(
        np.column_stack([examples.bounds[writers], examples.bounds[writers + 1]]), idf
    )
    matrix = csc_array((np.sqrt(values), rows.astype(np.int32), starts), (len(writers), len(idf)))
    _, strengths, axes = randomized_svd(normalize(matrix.tocsr()), REGISTER_DIMENSIONS, random_state=seed)
    # Counts are summed undamped at use, so the commonest features must weigh less than in the damped matrix.
    typical = np.sqrt(matrix.power(2).sum(axis=0) / np.maximum(np.diff(starts), 1)).clip(1)
    return (axes.T / strengths / typical[:, None]).astype(np.float32)
