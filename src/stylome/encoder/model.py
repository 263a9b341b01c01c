"""A trained encoder, and its file."""

import hashlib
import os
import zipfile
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from stylome import parallel
from stylome.allocation import empty, zeros
from stylome.encoder.features import feature_symbols, stretch_counts
from stylome.errors import StylomeError
from stylome.jit import kernel
from stylome.prefetch import prefetch
from stylome.saving import replacing
from stylome.text.analysis import Analysis
from stylome.text.symbols import Symbols
from stylome.text.vocabulary import Vocabulary

FORMAT = 1
BUILT_IN = Path(__file__).with_name("built_in.encoder")
STYLE_DIMENSIONS, REGISTER_DIMENSIONS = 256, 48
DIMENSIONS = STYLE_DIMENSIONS + REGISTER_DIMENSIONS
DAMPED = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
BLOCK_TOKENS = 1 << 15
_LARGEST_FILE = 1 << 28
_AHEAD, _CACHE_LINE = 8, 64
# The step, in deviations, at which 16 even levels lose least of a normal variable (Max, 1960).
_STEP = 0.335


@dataclass(frozen=True, eq=False, repr=False)
class Encoder:
    """A weight row for each of the hashed features `keys`, and the vectors of a population of writers.

    A row has two parts, in 4 bits a value: style, in which writers of one kind of text stand apart, and
    register, in which kinds of text do. `scales` has each part's step.
    """

    common: np.ndarray  # (n_common,) hashes of the words that are not masked
    keys: np.ndarray  # (n_features,)
    idf: np.ndarray  # (n_features,)
    table: np.ndarray  # (n_features, DIMENSIONS / 2)
    scales: np.ndarray  # (n_features, 2)
    writers: np.ndarray  # (2, n_writers, DIMENSIONS) int8: from all features, and from style alone
    kinds: np.ndarray  # (n_writers,) the place of each writer's source and language in `kind_names`
    kind_names: np.ndarray

    @cached_property
    def common_words(self) -> Vocabulary:
        return Vocabulary.of(self.common)[0]

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.keys)[0]

    @cached_property
    def digest(self) -> str:
        """Names these weights, so that stored vectors are never compared with another encoder's."""
        return hashlib.sha256(self.keys.tobytes() + self.scales.tobytes()).hexdigest()[:16]

    @cached_property
    def _steps(self) -> np.ndarray:
        return self.scales.astype(np.float32)

    def sums(self, analysis: Analysis, style_only: bool = False) -> np.ndarray:
        """float32 `(n_texts, DIMENSIONS)`. They add up: the sum for several texts stands for them joined."""
        sums = np.zeros((len(analysis), DIMENSIONS), np.float32)

        def fill(block: tuple[int, int]) -> None:
            for symbols in feature_symbols(analysis, self.common_words, *block)[: 2 - style_only]:
                self.add(symbols, sums[slice(*block)])

        parallel.each(fill, parallel.blocks(analysis.offsets, BLOCK_TOKENS))
        return sums

    def add(self, symbols: Symbols, sums: np.ndarray) -> None:
        """Add the weights of each text's features to its row of `sums`."""
        counts, bounds = stretch_counts(symbols)
        entries = self.vocabulary.columns(counts.keys), counts.values
        _add_rows(counts.offsets[bounds], *entries, self.table, self._steps, DAMPED, sums)

    def weights(self) -> np.ndarray:
        """float32 `(n_features, DIMENSIONS)`, unpacked."""
        levels = np.hstack([self.table & 15, self.table >> 4]) - np.float32(7.5)
        return levels * np.repeat(self._steps, [STYLE_DIMENSIONS, REGISTER_DIMENSIONS], axis=1)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `--encoder` reads: named numpy arrays, with no text."""
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, format=FORMAT, **{one.name: getattr(self, one.name) for one in fields(self)})


def quantised(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`Encoder.table` and `Encoder.scales` for float weights."""
    parts = np.hsplit(weights, [STYLE_DIMENSIONS])
    steps = np.column_stack([_STEP * np.sqrt((part**2).mean(axis=1)) for part in parts])
    scales = steps.astype(np.float16).clip(1e-7)
    each = np.repeat(scales.astype(np.float32), [STYLE_DIMENSIONS, REGISTER_DIMENSIONS], axis=1)
    low, high = np.hsplit(np.rint(weights / each + 7.5).clip(0, 15).astype(np.uint8), 2)
    return low | high << 4, scales


def unit(vectors: np.ndarray) -> np.ndarray:
    """Length 1 along the last axis; zeros stay zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))


def style_of(sums: np.ndarray) -> np.ndarray:
    return unit(sums[..., :STYLE_DIMENSIONS])


def register_of(sums: np.ndarray) -> np.ndarray:
    return unit(sums[..., STYLE_DIMENSIONS:])


def load_encoder(path: str | os.PathLike[str] | None = None) -> Encoder:
    """The encoder in a file, or the built-in one."""
    place = BUILT_IN if path is None else Path(path)
    try:
        return _read(place.absolute(), place.stat().st_mtime_ns)
    except OSError as error:
        raise StylomeError(f"Cannot read the encoder {place}: {error.strerror}. Check the path.") from error
    except (zipfile.BadZipFile, EOFError, LookupError, ValueError, TypeError) as error:
        raise StylomeError(
            f"{place} is not a Stylome encoder, or is damaged. Make one with `stylome encoder train`."
        ) from error


@lru_cache(maxsize=4)
def _read(path: Path, modified: int) -> Encoder:
    with zipfile.ZipFile(path) as file:
        if sum(member.file_size for member in file.infolist()) > _LARGEST_FILE:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as arrays:
        if arrays["format"] > FORMAT:
            raise StylomeError(f"The encoder {path} was made by a newer Stylome. Upgrade to read it.")
        encoder = Encoder(*(arrays[one.name] for one in fields(Encoder)))
    features, writers = len(encoder.keys), len(encoder.kinds)
    # The kernels trust these shapes.
    for array, shape, dtype in (
        (encoder.common, (len(encoder.common),), np.uint32),
        (encoder.keys, (features,), np.uint32),
        (encoder.idf, (features,), np.float16),
        (encoder.table, (features, DIMENSIONS // 2), np.uint8),
        (encoder.scales, (features, 2), np.float16),
        (encoder.writers, (2, writers, DIMENSIONS), np.int8),
        (encoder.kinds, (writers,), np.uint16),
    ):
        if array.shape != shape or array.dtype != dtype:
            raise ValueError("an array has the wrong shape")
    if encoder.kinds.max() >= len(encoder.kind_names) or not np.isfinite(encoder.scales).all():
        raise ValueError("a value is out of range")
    return encoder


@kernel
def _add_rows(
    offsets: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    table: np.ndarray,
    steps: np.ndarray,
    damped: np.ndarray,
    sums: np.ndarray,
) -> None:
    half = DIMENSIONS // 2
    # The low nibbles are all style, and the high ones style and then register.
    split = STYLE_DIMENSIONS - half
    totals, touched = zeros(len(table) + 1, np.float32), empty(len(columns) + 1, np.uint32)
    low, high = empty(half, np.float32), empty(half, np.float32)
    register = empty(REGISTER_DIMENSIONS, np.float32)
    for text in range(len(sums)):
        used = 0
        for at in range(offsets[text], offsets[text + 1]):
            column = min(np.uint32(columns[at]), np.uint32(len(table)))
            touched[used] = column
            used += (totals[column] == 0) & (column < len(table))
            totals[column] += damped[min(int(counts[at]), len(damped) - 1)]
        low[:], high[:], register[:] = 0, 0, 0
        for place in range(used):
            column, ahead = touched[place], np.int64(touched[min(place + _AHEAD, used - 1)])
            prefetch(steps, 2 * ahead)
            for line in range(0, half + _CACHE_LINE, _CACHE_LINE):
                prefetch(table, ahead * half + min(line, half - 1))
            row = table[column]
            style_step, register_step = totals[column] * steps[column, 0], totals[column] * steps[column, 1]
            totals[column] = 0
            for at in range(half):
                low[at] += style_step * (np.float32(np.int32(row[at]) & np.int32(15)) - np.float32(7.5))
                high[at] += style_step * (np.float32(np.int32(row[at]) >> np.int32(4)) - np.float32(7.5))
            for at in range(REGISTER_DIMENSIONS):
                level = np.float32(np.int32(row[split + at]) >> np.int32(4))
                register[at] += register_step * (level - np.float32(7.5))
        for at in range(half):
            sums[text, at] += low[at]
        for at in range(split):
            sums[text, half + at] += high[at]
        for at in range(REGISTER_DIMENSIONS):
            sums[text, STYLE_DIMENSIONS + at] += register[at]
