"""Find where the writer of a document changes."""

import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, Literal, Self

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, as_corpus, one_column
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.saving import State
from stylome.tasks.changes.known import Attributes, rolling, with_known
from stylome.tasks.changes.machine import machine_spans
from stylome.tasks.changes.passages import passages_of
from stylome.tasks.changes.result import Changes
from stylome.tasks.changes.untrained import FEWEST_WORDS, MOST_UNITS, Judgement, Untrained
from stylome.tasks.classifier import Estimator
from stylome.tasks.paragraphs import only_document, paragraphs_of

MOST_CHARACTERS, MOST_PARAGRAPHS, MOST_TRAINING_CHARACTERS = 10_000_000, 50_000, 20_000_000
_FEW_WORDS, _FEW_UNITS, _FEWEST_EACH = 80, 5, 30

Document = str | Sequence[str]


class ChangeDetector(Estimator):
    """Finds where the writer changes. A document is a list of paragraphs, or a text that holds them.

    Args:
        file_habits: Also use quote marks and spacing as saved. Left at None, they count only after `fit`,
            which is optional and learns whether they mark a change.
        style_only, tagger, language, encoder: The features, as for `Attributor`.

    Example:
        >>> stylome.ChangeDetector().detect(essay).passages
    """

    kind = "change_detector"

    def __init__(
        self,
        style_only: bool = False,
        file_habits: bool | None = None,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        encoder: str | os.PathLike[str] | None = None,
    ) -> None:
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.encoder = tagger, language, encoder

    def fit(self, documents: Iterable[Document] | Corpus, changes: Iterable[Sequence[int]]) -> Self:
        """Learn from documents whose changes of writer are known.

        Args:
            documents: Each a list of paragraphs, or a text that holds them.
            changes: For each document, 1 or 0 for each boundary between its paragraphs.

        Returns:
            The detector.

        Example:
            >>> stylome.ChangeDetector().fit([[ann, ann_again, ben]], [[0, 1]])
        """
        from stylome.tasks.changes.trained import FEWEST_BOUNDARIES, Adjusted, Trained

        labelled = [pair for pair in _labelled(_documents(documents), list(changes)) if len(pair[1])]
        # An order that depends on content alone, and mixes the sources.
        labelled.sort(key=lambda pair: (zlib.crc32(ascii(pair[0]).encode()), pair[0], pair[1].tolist()))
        texts, truths = [pair[0] for pair in labelled], [pair[1] for pair in labelled]
        if {bool(change) for truth in truths for change in truth} != {False, True}:
            raise StylomeError("The documents need both a boundary with a change and one without. Add more.")
        if (size := sum(len(part) for document in texts for part in document)) > MOST_TRAINING_CHARACTERS:
            raise StylomeError(
                f"The documents have {size:,} characters; the limit is {MOST_TRAINING_CHARACTERS:,}. "
                "Fit on a sample."
            )
        if all(truth.any() for truth in truths):
            progress.note(
                "Every document given has a change, so the detector will expect one in any document."
            )
        outcomes = np.bincount(np.concatenate(truths))
        ample = outcomes.sum() >= FEWEST_BOUNDARIES and min(len(texts), *outcomes) >= _FEWEST_EACH
        self.model_ = (Trained(self._choice(True)) if ample else Adjusted(self._choice())).fit(texts, truths)
        return self

    def state(self) -> dict[str, Any]:
        return {"method": self.model_.method, "features": self.model_.choice.state(), **self.model_.state()}

    def restore(self, state: State) -> None:
        from stylome.tasks.changes.trained import Adjusted, Trained

        method = state.get("method", Literal["adjusted", "trained"])
        choice = FeatureChoice.restored(state.part("features"))
        self.model_ = Trained(choice) if method == Trained.method else Adjusted(choice)
        self.model_.restore(state)

    def predict(self, documents: Iterable[Document] | Corpus) -> list[list[int]]:
        """For each document, 1 at each boundary where the writer changes and 0 at the others."""
        return [one.changes.astype(int).tolist() for one in self._judgements(_documents(documents))]

    def predict_proba(self, documents: Iterable[Document] | Corpus) -> list[list[float]]:
        return [one.probabilities.tolist() for one in self._judgements(_documents(documents))]

    def detect(self, document: Document | Corpus, known: Corpus | Attributes | None = None) -> Changes:
        """One document in full. `known` names the writers: a corpus, a fitted `Attributor` or a `Library`."""
        name = only_document(document).ids[0] if isinstance(document, Corpus) else "The document"
        [paragraphs] = _documents(document if isinstance(document, Corpus) else [document])
        if not any(map(str.isalpha, "".join(paragraphs))):
            raise StylomeError(f"{name} has no words. Give a text of several paragraphs.")
        choice, fitted = self._choice(), hasattr(self, "model_")
        untrained = Untrained(choice.analyse(paragraphs), choice)
        judgement = self._judgements([paragraphs])[0] if fitted else untrained.judgement()
        if isinstance(known, Corpus):
            from stylome.tasks.attribute.attributor import Attributor

            known = Attributor(**asdict(choice)).fit(known)
        writers = None
        if known is not None:
            judgement, writers = with_known(untrained.paragraphs, judgement, known)
        passages = passages_of(judgement.changes, untrained, writers)
        result = Changes(
            name,
            untrained.paragraphs.texts,
            judgement.probabilities.tolist(),
            judgement.any_change,
            passages,
            cautions=[] if fitted else _cautions(untrained),
            settings={
                "fitted": fitted,
                **asdict(self.model_.choice if fitted else choice),
                "left_out": untrained.left_out,
            },
            machine_written=machine_spans(untrained.paragraphs, passages),
        )
        if known is not None:
            result.rolling, result.names = rolling(untrained.paragraphs, passages, known)
        return result

    def _choice(self, file_habits: bool = False) -> FeatureChoice:
        habits = file_habits if self.file_habits is None else self.file_habits
        return FeatureChoice.of(self, file_habits=habits)

    def _judgements(self, documents: list[list[str]]) -> list[Judgement]:
        judged, choice = [document for document in documents if len(document) > 1], self._choice()
        if judged and hasattr(self, "model_"):
            found = self.model_.judgements(judged)
        else:
            found = [Untrained(choice.analyse(document), choice).judgement() for document in judged]
        waiting, nothing = iter(found), Judgement(np.zeros(0), np.zeros(0, bool), 0.0)
        return [next(waiting) if len(document) > 1 else nothing for document in documents]


def _documents(documents: Iterable[Document] | Corpus) -> list[list[str]]:
    if isinstance(documents, str | bytes) or not isinstance(documents, Iterable | Corpus):
        raise StylomeError(
            "Expected a list of documents, each a list of paragraphs. For one, pass [document]."
        )
    if hasattr(documents, "columns"):  # The rows of an array may be lists of paragraphs; a frame's are not.
        documents = one_column(documents, "documents")
    given = documents.texts if isinstance(documents, Corpus) else documents
    split = [paragraphs_of(one) if isinstance(one, str) else as_corpus(one).texts for one in given]
    for number, paragraphs in enumerate(split, 1):
        if len(paragraphs) > MOST_PARAGRAPHS or sum(map(len, paragraphs)) > MOST_CHARACTERS:
            raise StylomeError(
                f"Document {number} is over the limit of {MOST_PARAGRAPHS:,} paragraphs and "
                f"{MOST_CHARACTERS:,} characters. Split it."
            )
    return split


def _labelled(documents: list[list[str]], changes: list[Any]) -> list[tuple[list[str], np.ndarray]]:
    if len(documents) != len(changes):
        raise StylomeError(
            f"There are {len(documents)} documents but {len(changes)} lists of changes. Give one each."
        )
    labelled = []
    for number, (paragraphs, own) in enumerate(zip(documents, changes, strict=True), 1):
        marks, boundaries = list(own) if isinstance(own, Iterable) else None, max(0, len(paragraphs) - 1)
        if marks is None or len(marks) != boundaries or not all(mark in (0, 1) for mark in marks):
            raise StylomeError(
                f"Document {number} has {len(paragraphs)} paragraphs, but its changes are {own!r:.60}. "
                f"Give 0 or 1 for each of its {boundaries} boundaries."
            )
        labelled.append((paragraphs, np.array(marks, bool)))
    return labelled


def _cautions(untrained: Untrained) -> list[str]:
    words, units = untrained.paragraphs.words, len(untrained.likeness)
    if units < 2:
        return [f"It takes two paragraphs of {FEWEST_WORDS} words or more. Part paragraphs with blank lines."]
    cautions = []
    if units < _FEW_UNITS or words.sum() / units < _FEW_WORDS:
        cautions.append("In so few or such short paragraphs, most changes of writer go unseen.")
    if len(words) > MOST_UNITS:
        cautions.append(
            f"Paragraphs were compared in runs of about {words.sum() // units:,} words; "
            "a shorter insertion may be missed."
        )
    return cautions
