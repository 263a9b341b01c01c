"""`Attributor`: the most accurate method, by whichever route suits the number of candidates."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from stylome import parallel, progress
from stylome.corpus import Corpus, Texts, as_corpus
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.fingerprint.scorer import Scorer
from stylome.saving import State
from stylome.store.snapshot import Snapshot
from stylome.tasks.attribute.answer import Answer, Answers
from stylome.tasks.attribute.batches import answers_per, streamed
from stylome.tasks.attribute.model import AuthorModel
from stylome.tasks.attribute.policy import DecisionPolicy, Prediction
from stylome.tasks.attribute.ranking import Fingerprints, Ranking
from stylome.tasks.attribute.reference import with_outsiders
from stylome.tasks.attribute.routes import MOST_DIRECT, Direct, Shortlist
from stylome.tasks.attribute.shelves import CopyFinder, MemoryShelf, Shelf
from stylome.tasks.classifier import Classifier
from stylome.tasks.materials import Materials
from stylome.text import ragged
from stylome.text.analysis import Analysis

_BATCH_CHARACTERS = 12_000_000
_LIBRARY_WORDS = 2_000_000


class Attributor(Classifier):
    """Names the author of a text among known candidates, or says that it is none of them.

    Args:
        reference: Texts by outsiders, of the candidates' kind. Needed with one candidate.
        prior_other: The chance, before reading a text, that its author is not a candidate.
        threshold: The probability that a name needs.
        closed: Assert that the author is a candidate.
        style_only: Leave out the features that follow the topic.
        file_habits: Also use formatting, quote marks and publishing time.
        tagger: A UDPipe model's file, or the language of an installed one, for grammar features.
        language: A code such as "cs", to use its dictionary and installed tagger.
        encoder: A file from `train_encoder`, in place of the built-in one.

    Example:
        >>> [answer] = stylome.Attributor().fit(texts, authors).attribute([letter])
        >>> answer.author, answer.reason
    """

    kind = "attributor"
    route_: Direct | Ranking | Shortlist | Fingerprints

    def __init__(
        self,
        reference: Texts | None = None,
        prior_other: float = 0.5,
        threshold: float = 0.8,
        closed: bool = False,
        style_only: bool = False,
        file_habits: bool = False,
        tagger: str | os.PathLike[str] | None = None,
        language: str | None = None,
        encoder: str | os.PathLike[str] | None = None,
    ) -> None:
        self.reference, self.prior_other = reference, prior_other
        self.threshold, self.closed = threshold, closed
        self.style_only, self.file_habits = style_only, file_habits
        self.tagger, self.language, self.encoder = tagger, language, encoder

    def learn(self, known: Corpus, labels: np.ndarray, groups: np.ndarray) -> None:
        self._begin(len(known))
        self.inputs_: dict[str, Any] = {"known": known, "groups": groups, "reference": None}
        if len(self.classes_) > MOST_DIRECT:
            self.route_ = self._among_many(Scorer.of(known), MemoryShelf(known, groups))
            return
        if self.reference is not None:
            known, labels, groups = with_outsiders(known, labels, groups, as_corpus(self.reference))
            reference, used = as_corpus(self.reference), set(known.ids)
            self.inputs_["reference"] = reference[[f"reference text {id}" in used for id in reference.ids]]
        self._require_rivals(labels.max() + 1)
        self.route_ = Direct(AuthorModel(self.classes_.tolist(), self.choice_, known, labels, groups))
        self.route_.model.fit_for(np.median([text.count(" ") for text in known.texts]))

    def fit_library(self, store: Snapshot) -> Self:
        """Take a library's authors as the candidates."""
        if store.keeps_texts and len(store.authors) <= MOST_DIRECT:
            words = _LIBRARY_WORDS // len(store.authors)
            self.fit(store.documents(store.authors, words))
            if store.words.max() > words and isinstance(self.route_, Direct):
                # A snapshot of its own, since a model that held this one could never be dropped with it.
                own = Snapshot(store.contents, store.manifest)
                self.route_ = Direct(self.route_.model, CopyFinder(own, own))
            return self
        if not store.keeps_texts and (
            self.reference is not None or FeatureChoice.of(self) != FeatureChoice()
        ):
            raise StylomeError(
                "This library keeps no texts, so it takes no reference and no choice of features."
            )
        self.inputs_ = {}
        self.classes_ = np.array(store.authors, object)
        self._begin(int(store.document_counts.sum()))
        self._require_rivals(len(store.authors))
        self.route_ = self._among_many(store, store) if store.keeps_texts else Fingerprints(store)
        return self

    def scores(self, questioned: Corpus) -> np.ndarray:
        return self._scores(questioned, calibrated=True)

    def predict(self, texts: Texts) -> np.ndarray:
        """The best candidate for each text, `(n_texts,)`, however poor the match."""
        self.require_fitted()
        return self.classes_[self._scores(as_corpus(texts), calibrated=False).argmax(axis=1)]

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """`(n_texts, n_candidates)`, in the order of `classes_`, given that the author is a candidate."""
        return np.exp(self.class_scores(texts))

    def attribute(
        self, texts: Texts, top: int = 100, evidence: bool = True, per: str | Iterable[Any] | None = None
    ) -> Answers:
        """Name each text's author, or say why not.

        Args:
            texts: A list or a column of texts, or a Corpus.
            top: How many candidates to rank.
            evidence: Whether answers can work out their evidence, for which they hold on to the model.
            per: A column of the Corpus, or a value for each text. Texts with one value, such as an
                account's posts, are joined into one question, whose id is that value.

        Returns:
            A list with an `Answer` for each text, or for each value.

        Example:
            >>> answers = model.attribute(stylome.read("posts.csv", questioned=True), per="account")
        """
        self.require_fitted()
        questioned = as_corpus(texts)
        if per is not None:
            return answers_per(lambda joined: self.attribute(joined, top, evidence), questioned, per)
        policy = DecisionPolicy(self.threshold, self.prior_other, self.closed, top, evidence, self.facts_)
        answers = Answers(policy.answer(*found) for found in self.predictions(questioned))
        materials = Materials(self.inputs_.get("known"), questioned, self.inputs_.get("reference"))
        for answer in answers:
            answer.materials = materials
        return answers

    def stream(self, corpora: Iterable[Texts], top: int = 100, evidence: bool = True) -> Iterator[Answer]:
        """As `attribute`, for batches of texts that need not fit in memory together.

        Args:
            corpora: Lists of texts or Corpus objects, such as `stylome.ingest.reading.stream` gives.
            top: How many candidates to rank.
            evidence: Whether answers can work out their evidence.

        Returns:
            The answers, each as soon as it is ready.

        Example:
            >>> named = sum(answer.author is not None for answer in model.stream(batches))
        """
        for answers in streamed(lambda part: self.attribute(part, top, evidence), corpora):
            yield from answers

    def predictions(self, questioned: Corpus) -> Iterator[tuple[str, str, Prediction]]:
        """Each text's id, its normal form, and what the model predicts of it."""
        for ids, part in self._batches(questioned):
            yield from zip(ids, part.texts, self.route_.predictions(part), strict=True)

    def saved_params(self) -> dict[str, Any]:
        """A fitted model's state holds the part of the reference that it uses."""
        return self.get_params() | {"reference": None}

    def state(self) -> dict[str, Any]:
        """The texts, from which a loaded model is fitted again."""
        self.require_fitted()
        if not self.inputs_:
            raise StylomeError("This model answers from a library, which needs no saving. Open the library.")
        return self.inputs_

    def restore(self, state: State) -> None:
        known = state.corpus("known")
        self.reference = state.corpus("reference") if state.has("reference") else None
        self.defer_fit(known, groups=state.array("groups", int, len(known)).tolist())

    def _scores(self, questioned: Corpus, calibrated: bool) -> np.ndarray:
        assert not isinstance(self.route_, Fingerprints)
        parts = [self.route_.scores(part, calibrated) for _, part in self._batches(questioned)]
        return np.concatenate(parts) if parts else np.zeros((0, len(self.classes_)))

    def _begin(self, documents: int) -> None:
        DecisionPolicy(self.threshold, self.prior_other)
        self.choice_ = FeatureChoice.of(self)
        options = {
            name: str(value) if isinstance(value, os.PathLike) else value
            for name, value in vars(self.choice_).items()
            if value
        }
        self.facts_: dict[str, Any] = {
            "method": "default",
            "candidates": len(self.classes_),
            "known_documents": documents,
            **options,
        }
        if self.reference is not None and len(self.classes_) > MOST_DIRECT:
            progress.note("The reference is not used: so many candidates are a population in themselves.")
        elif self.reference is not None:
            self.facts_["reference_documents"] = len(self.reference)

    def _among_many(self, scorer: Scorer, shelf: Shelf) -> Ranking | Shortlist:
        is_indexed = self.choice_ == FeatureChoice()
        return Ranking(scorer, shelf) if is_indexed else Shortlist(scorer, shelf, self.choice_)

    def _require_rivals(self, authors: int) -> None:
        if authors < 2:
            raise StylomeError(
                f"There is only one candidate, {self.classes_[0]}, and nobody to compare with. "
                "Add other authors or a reference population, or use verification."
            )

    def _batches(self, questioned: Corpus) -> Iterator[tuple[list[str], Analysis]]:
        # A shortlist gains nothing from large batches, and would show no progress within one.
        least = _BATCH_CHARACTERS // (4000 if isinstance(self.route_, Direct) else 32)
        sizes = [max(len(text), least) for text in questioned.texts]
        with progress.stage("Attributing", len(sizes)) as advance:
            for first, stop in parallel.blocks(ragged.offsets_of(sizes), _BATCH_CHARACTERS) if sizes else []:
                yield questioned.ids[first:stop], self.choice_.analyse(questioned.select(range(first, stop)))
                advance(stop - first)
