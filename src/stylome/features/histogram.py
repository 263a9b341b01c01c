"""Families that sort things by size: the share of each size, then the mean and the deviation."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from stylome.features.tally import Found, Tally, ratio
from stylome.text.analysis import Analysis


@dataclass(frozen=True)
class Scale:
    """`things` measured in `unit`s. A bin reaches from its entry in `lowest` up to the next."""

    thing: str
    unit: str
    lowest: tuple[int, ...]

    def bins(self, sizes: np.ndarray) -> np.ndarray:
        table = np.searchsorted(self.lowest, np.arange(self.lowest[-1] + 1), side="right") - 1
        return table.take(sizes, mode="clip")

    def names(self) -> list[str]:
        sizes = [
            f"{low}" if low + 1 == above else f"{low}-{above - 1}" for low, above in pairwise(self.lowest)
        ]
        sizes.append(f"{self.lowest[-1]} or more")
        shares = [f"{self.thing}s of {size} {self.unit}{'s' * (size != '1')}" for size in sizes]
        return [*shares, f"mean {self.unit}s per {self.thing}", f"deviation of {self.unit}s per {self.thing}"]

    def measure(self, sized: Found, texts: int) -> np.ndarray:
        counts = sized._replace(values=self.bins(sized.values)).counts(texts, len(self.lowest))
        totals, sizes = counts.sum(axis=1), sized.values.astype(np.float64)
        mean = ratio(np.bincount(sized.texts, sizes, texts), totals)
        variance = ratio(np.bincount(sized.texts, sizes * sizes, texts), totals) - mean * mean
        return np.column_stack([ratio(100 * counts, totals[:, None]), mean, np.sqrt(variance.clip(0))])


class Histogram(Tally):
    scales: ClassVar[tuple[Scale, ...]]
    units: ClassVar[list[str]]

    def __init_subclass__(cls) -> None:
        names: list[str] = []
        neighbours: list[tuple[int, int]] = []
        cls.units = []
        for scale in cls.scales:
            neighbours += pairwise(range(len(names), len(names) + len(scale.lowest)))
            names += scale.names()
            cls.units += [f"% of {scale.thing}s"] * len(scale.lowest) + ["", ""]
        cls.names, cls.neighbours = names, neighbours

    @abstractmethod
    def sized(self, analysis: Analysis) -> list[Found]:
        """For each scale, the things with their sizes as values."""

    def unit(self, key: int) -> str:
        return self.units[key]

    def find(self, analysis: Analysis) -> Found:
        parts, first = [], 0
        for scale, sized in zip(self.scales, self.sized(analysis), strict=True):
            parts.append(sized._replace(values=first + scale.bins(sized.values)))
            first += len(scale.names())
        return Found.joined(parts)

    def measure(self, analysis: Analysis) -> np.ndarray:
        pairs = zip(self.scales, self.sized(analysis), strict=True)
        return np.hstack([scale.measure(sized, len(analysis)) for scale, sized in pairs])
