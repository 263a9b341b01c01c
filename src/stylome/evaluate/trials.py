"""A corpus divided into known texts and texts to ask about."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.ingest.dates import iso_date
from stylome.learn.splits import grouped_folds, latest, with_copies
from stylome.tasks.classifier import in_order

SPLITS = ("auto", "given", "date", "folds")


@dataclass(eq=False)
class Trial:
    """The rows of a plan's corpus that a method learns from, and those that it is asked about."""

    known: np.ndarray
    asked: np.ndarray


class Plan:
    """`corpus` is sorted by author. An author's name holds within one problem, where a corpus has several."""

    def __init__(self, corpus: Corpus, split: str, folds: int, groups: Iterable[Any] | None) -> None:
        if split not in SPLITS:
            raise StylomeError(f"There is no split {split!r}. Use one of: {', '.join(SPLITS)}.")
        if not isinstance(folds, int | np.integer) or folds < 2:
            raise StylomeError(f"Cross-validation cannot have {folds} folds. Give 2 or more.")
        self.corpus, self.names, self.labels, works = in_order(_by_problem(corpus), groups)
        self.groups = with_copies(self.corpus.texts, works)
        self.notes: list[str] = []
        sides = np.array([str(side).strip().lower() for side in self.corpus.columns.get("split", [])])
        is_given = {"train", "test"} <= set(sides)
        if split == "given" and not is_given:
            raise StylomeError("The corpus has no split column with train and test. Add one, or use folds.")
        self.split = ("given" if is_given else "folds") if split == "auto" else split
        if self.split == "given":
            divisions = self._given(sides)
        else:
            divisions = self._by_date() if self.split == "date" else self._by_folds(folds)
        self.trials = self._trials(divisions)
        self.asked = np.concatenate([trial.asked for trial in self.trials])

    def questioned(self, rows: np.ndarray) -> Corpus:
        return replace(self.corpus.select(rows), authors=[None] * len(rows))

    def candidates(self, trial: Trial) -> np.ndarray:
        return np.unique(self.labels[trial.known])

    def _given(self, sides: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        self.design = "Learnt from the corpus's train part and asked about its test part."
        known, asked = sides == "train", sides == "test"
        if neither := int(np.sum(~known & ~asked)):
            self.notes.append(f"Left out, as their split is neither train nor test: {neither:,} texts.")
        if leaked := int(np.isin(self.groups[asked], self.groups[known]).sum()):
            self.notes.append(
                f"Test texts that share a work or their wording with a train text: {leaked:,}. "
                "That flatters every method; --split folds keeps such texts together."
            )
        return [(known, asked)]

    def _by_date(self) -> list[tuple[np.ndarray, np.ndarray]]:
        self.design = "Learnt from the earlier half of each author's texts and asked about the later half."
        dates = [iso_date(date) or "" for date in self.corpus.columns.get("date", [None] * len(self.corpus))]
        if "" in dates:
            raise StylomeError(
                f"Text {self.corpus.ids[dates.index('')]} has no date. Give every text one, or use folds."
            )
        late = latest(self.labels, self.groups, np.unique(dates, return_inverse=True)[1], 0.5)
        return [(~late, late)]

    def _by_folds(self, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        folds = grouped_folds(self.labels, self.groups, min(count, len(self.labels)))
        self.design = (
            f"Cross-validation in {folds.max() + 1} folds, with works and near duplicates kept whole."
        )
        return [(folds != fold, folds == fold) for fold in np.unique(folds)]

    def _trials(self, divisions: list[tuple[np.ndarray, np.ndarray]]) -> list[Trial]:
        trials = []
        for problem in self._problems():
            for known, asked in divisions:
                authors = np.unique(self.labels[known & problem])
                answerable = np.flatnonzero(asked & problem & np.isin(self.labels, authors))
                if len(authors) > 1 and len(answerable):
                    trials.append(Trial(np.flatnonzero(known & problem), answerable))
        if not trials:
            raise StylomeError(
                "No text can be held out with its author and a rival still known. "
                "Give two or more authors, and at least two different works by each."
            )
        if lost := sum(asked.sum() for _, asked in divisions) - sum(len(trial.asked) for trial in trials):
            self.notes.append(
                f"Not asked, as the known texts lacked their author or any rival: {lost:,} texts."
            )
        return trials

    def _problems(self) -> Iterator[np.ndarray]:
        problems = np.array(list(map(str, self.corpus.columns.get("problem", [None] * len(self.corpus)))))
        return (problems == problem for problem in np.unique(problems))


def _by_problem(corpus: Corpus) -> Corpus:
    problems = corpus.columns.get("problem", [])
    if len(set(problems)) < 2:
        return corpus
    names: list[Any] = [
        f"{problem}/{author}" for problem, author in zip(problems, corpus.authors, strict=True)
    ]
    return replace(corpus, authors=names)


def spread(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]
