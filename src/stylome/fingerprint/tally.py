"""An author's counts: taken from their texts, or kept as sketches where the texts are too many or gone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from stylome import parallel
from stylome.fingerprint.sketch import Sketch
from stylome.fingerprint.views import TEXT_VIEWS, counted
from stylome.text import ragged
from stylome.text.analysis import analyse
from stylome.text.rows import Rows

Item = TypeVar("Item")

# Up to here an author's texts are smaller than full sketches, and are counted again when they grow.
MOST_RECOUNTED = 1 << 22
_BLOCK_CHARACTERS = 1 << 18
_PIECE_CHARACTERS = 1 << 19


@dataclass(frozen=True, eq=False, repr=False)
class Tally:
    """A sketch for each view, and the number of words or events behind them."""

    words: int
    sketches: tuple[Sketch, ...]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Tally":
        """In fixed memory, however many or long the texts."""
        words, sketches = 0, tuple(Sketch(view.k) for view in TEXT_VIEWS)
        pieces = (piece for text in texts for piece in _pieces(text))
        for run in runs(pieces, len, _PIECE_CHARACTERS):
            counts = Counts.of([run])
            words += int(counts.words[0])
            pairs = zip(sketches, counts.views, strict=True)
            sketches = tuple(sketch.with_counts(rows.keys, rows.values) for sketch, rows in pairs)
        return cls(words, sketches)

    def merged(self, other: "Tally") -> "Tally":
        return Tally(self.words + other.words, tuple(map(Sketch.merged, self.sketches, other.sketches)))

    def to_bytes(self) -> bytes:
        sizes = [size for sketch in self.sketches for size in (sketch.k, len(sketch), len(sketch.cells))]
        parts = [np.array([self.words, len(self.sketches), *sizes], "<i8")]
        for sketch in self.sketches:
            parts += [sketch.keys, sketch.counts, sketch.errors, sketch.cells]
        return b"".join(part.tobytes() for part in parts)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Tally":
        at = 0

        def take(dtype: str, count: int) -> np.ndarray:
            nonlocal at
            array = np.frombuffer(data, dtype, count, at).copy()
            at += array.nbytes
            return array

        words, views = take("<i8", 2).tolist()
        sketches = [
            Sketch(k, take("<u4", size), take("<f8", size), take("<f8", size), take("<f8", cells))
            for k, size, cells in take("<i8", 3 * views).reshape(-1, 3).tolist()
        ]
        return cls(words, tuple(sketches))


# All that is known of one author.
Material = Sequence[str] | Tally


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """For each view a row for each author, with the authors' words and the number of tokens to index."""

    words: np.ndarray
    views: list[Rows]
    ks: list[int]
    whole: bool

    @classmethod
    def of(cls, authors: Sequence[Sequence[str]]) -> "Counts":
        groups = ragged.offsets_of(list(map(len, authors)))
        analysis = analyse([text for texts in authors for text in texts])
        words = ragged.row_sums(analysis.is_word, analysis.offsets[groups])
        return cls(words, counted(analysis, groups), [view.k for view in TEXT_VIEWS], True)

    @classmethod
    def sketched(cls, tally: Tally) -> "Counts":
        views = [Rows(np.array([0, len(one)]), one.keys, one.counts - one.errors) for one in tally.sketches]
        return cls(np.array([tally.words]), views, [sketch.k for sketch in tally.sketches], False)


def each_block(work: Callable[[int, Counts], Item], materials: Sequence[Material]) -> list[Item]:
    """`work(first, counts)` on consecutive runs of authors, on all cores."""
    sizes = [MOST_RECOUNTED + 1 if isinstance(own, Tally) else sum(map(len, own)) for own in materials]
    alone = [number for number, size in enumerate(sizes) if size > MOST_RECOUNTED]
    cuts = {first for first, _ in parallel.blocks(ragged.offsets_of(sizes), _BLOCK_CHARACTERS)}
    firsts = sorted((cuts | {*alone, *(number + 1 for number in alone)}) - {len(materials)})

    def count(block: tuple[int, int]) -> Item:
        first, stop = block
        own = materials[first]
        if sizes[first] <= MOST_RECOUNTED:
            return work(first, Counts.of(materials[first:stop]))  # type: ignore[arg-type]
        return work(first, Counts.sketched(own if isinstance(own, Tally) else Tally.of(own)))

    return parallel.each(count, zip(firsts, [*firsts[1:], len(materials)], strict=False))


def runs(items: Iterable[Item], size_of: Callable[[Item], float], limit: float) -> Iterator[list[Item]]:
    """Consecutive items, each run ending once their sizes reach `limit`."""
    run: list[Item] = []
    size = 0.0
    for item in items:
        run.append(item)
        if (size := size + size_of(item)) >= limit:
            yield run
            run, size = [], 0
    if run:
        yield run


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _BLOCK_CHARACTERS:
        limit = start + _BLOCK_CHARACTERS // 2
        stop = max(text.rfind(" ", start, limit), text.rfind("\n", start, limit)) + 1 or limit
        yield text[start:stop]
        start = stop
    yield text[start:]
