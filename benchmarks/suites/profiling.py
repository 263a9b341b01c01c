"""Profiling.

Balanced accuracy on the test part. On blogs a document is an author's training posts joined; the first 3,000
authors train. Translations have plain typography, and one source text's translations form a group. For unseen
systems, each half of the machine translators is tested by a model trained on the other half. The baseline is
the scikit-learn SVM, with its thresholds tuned on grouped folds of the training part. To save time, its
character n-grams are counted with Stylome's counter; the figure for speed times scikit-learn's own.

First language is plain accuracy, with labels as common as in training and the SVM as it comes. In the exams a
writer's two scripts are joined; a random fifth of the diaries is the test. Across the two, it is balanced
accuracy on the seven languages that they share.
"""

import re
import time
import unicodedata
from collections.abc import Iterator
from unittest import mock

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure, speed, timed
from scripts.profiles.samples import AGE_BAND
from stylome.features import catalogue
from stylome.features.embedding import Embedding
from stylome.learn.metrics import balanced_accuracy, calibration_error
from stylome.text import ragged
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols
from stylome.text.unicode import code_points
from stylome.text.vocabulary import Vocabulary

_PLAIN = str.maketrans(dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‘’‚‛‹›", "'"))


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from _blogs(corpora)
    for name in ("translation_cs", "translation_en"):
        yield from _translations(name, *map(plainly, corpora.split(name)))
    train, test = (plainly(part.filter(label="human")) for part in corpora.split("translation_en"))
    model = stylome.Profiler(style_only=True).fit(train["text"], train["source_language"], train["group"])
    title = "Source language of the human translations in translation_en, style only"
    yield _accuracy(title, model, Svm(train, test), "source_language")
    yield from _first_languages(corpora)
    yield _growth(corpora)


def blog_writers(corpora: Corpora) -> pl.DataFrame:
    return (
        corpora.table("blogs")
        .filter(split="train")
        .group_by(group="author", maintain_order=True)
        .agg(pl.col("text").str.join("\n\n"), pl.col("gender", "age").first())
        .with_columns(AGE_BAND)
    )


class CharacterCounts(TransformerMixin, BaseEstimator):
    """The counts of the peer's character vectorizer: 2- to 5-grams that two texts or more have."""

    def fit_transform(self, texts: list[str], labels: None = None) -> sparse.csr_array:
        rows = self._counted(texts)
        seen = Vocabulary.of(rows.keys)[0]
        self.vocabulary_ = Vocabulary.of(seen.keys[seen.counts > 1])[0]
        return self._matrix(rows)

    def transform(self, texts: list[str]) -> sparse.csr_array:
        return self._matrix(self._counted(texts))

    def _counted(self, texts: list[str]) -> Rows:
        spaced = [re.sub(r"\s\s+", " ", text) for text in texts]
        offsets = ragged.offsets_of(list(map(len, spaced)))
        return count_ngrams(Symbols(code_points("".join(spaced)).copy(), offsets, np.zeros(0)), 2, 5)

    def _matrix(self, rows: Rows) -> sparse.csr_array:
        columns = self.vocabulary_.columns(rows.keys)
        kept = columns >= 0
        offsets = ragged.offsets_of(ragged.row_sums(kept, rows.offsets)).astype(np.int32)
        shape = len(rows), len(self.vocabulary_)
        return sparse.csr_array((rows.values[kept], columns[kept], offsets), shape=shape)


class Svm:
    def __init__(self, train: pl.DataFrame, test: pl.DataFrame) -> None:
        self.train, self.test, (_, (_, words)) = train, test, peers.vectorizers().transformer_list
        vectorizers = make_union(make_pipeline(CharacterCounts(), TfidfTransformer(sublinear_tf=True)), words)
        self.known = vectorizers.fit_transform(train["text"].to_list())
        self.asked = vectorizers.transform(test["text"].to_list())

    def predict(self, label: str) -> np.ndarray:
        labels, svm = (
            self.train[label].to_numpy(),
            LinearSVC(class_weight="balanced", tol=0.01, random_state=0),
        )
        folds = GroupKFold(3).split(labels, groups=self.train["group"].to_numpy())
        held_out = cross_val_predict(svm, self.known, labels, cv=folds, method="decision_function")
        thresholds = LogisticRegression(class_weight="balanced").fit(
            held_out.reshape(len(labels), -1), labels
        )
        scores = svm.fit(self.known, labels).decision_function(self.asked)
        return thresholds.predict(scores.reshape(len(self.test), -1))


def _blogs(corpora: Corpora) -> Iterator[Figure]:
    writers = blog_writers(corpora)
    train, test = (part.sample(fraction=1, shuffle=True, seed=0) for part in (writers[:3000], writers[3000:]))
    svm = Svm(train, test)
    for label in ("gender", "age"):
        model = stylome.Profiler().fit(train["text"], train[label])
        yield _accuracy(f"blogs, {label}", model, svm, label)
        yield _without_encoder(f"blogs, {label}", train, test, label)
        yield from _claims(f"blogs, {label}", model, test, label)
    texts, genders = train["text"][:500].to_list(), train["gender"][:500]
    ours = timed(lambda: stylome.Profiler().fit(texts, genders))[0]
    theirs = timed(lambda: peers.vectorizers().fit_transform(texts))[0]
    yield speed("Training and validation on 500 blogs", ours, "the SVM's vectorizers alone", theirs)


def _translations(name: str, train: pl.DataFrame, test: pl.DataFrame) -> Iterator[Figure]:
    model = stylome.Profiler().fit(train["text"], train["label"], train["group"])
    yield _accuracy(name, model, Svm(train, test), "label")
    yield _without_encoder(name, train, test, "label")
    yield from _claims(name, model, test, "label")
    system, is_human = pl.col("system").str.to_lowercase(), pl.col("label") == "human"
    systems = sorted(set(pl.concat([train, test]).select(system)["system"]))
    accuracies = []
    for half in (systems[::2], systems[1::2]):
        known, asked = (
            train.filter(is_human | ~system.is_in(half)),
            test.filter(is_human | system.is_in(half)),
        )
        model = stylome.Profiler().fit(known["text"], known["label"], known["group"])
        accuracies.append(balanced_accuracy(asked["label"].to_numpy(), model.predict(asked["text"])).value)
    yield Figure(f"{name}, unseen systems", f"{np.mean(accuracies):.3f}")


def _first_languages(corpora: Corpora) -> Iterator[Figure]:
    exams = (
        corpora.table("learners_exam")
        .group_by("author", maintain_order=True)
        .agg(pl.col("text").str.join("\n\n"), pl.col("l1", "split").first())
        .sample(fraction=1, shuffle=True, seed=0)
    )
    diaries = corpora.table("learners_diary").sample(fraction=1, shuffle=True, seed=0)
    shared, tested = pl.col("l1").is_in(set(exams["l1"]) & set(diaries["l1"])), len(diaries) // 5
    for title, train, test, within in (
        ("learners_exam", exams.filter(split="train"), exams.filter(split="test"), True),
        ("learners_diary", diaries[tested:], diaries[:tested], True),
        ("from exams to diaries", exams.filter(shared), diaries.filter(shared), False),
        ("from diaries to exams", diaries.filter(shared), exams.filter(shared), False),
    ):
        train, truth = train.filter(pl.len().over("l1") >= 3), test["l1"].to_numpy()
        svm, models = (
            Svm(train, test),
            [stylome.Profiler(as_trained=within, style_only=on) for on in (False, True)],
        )
        answers = [model.fit(train["text"], train["l1"]).predict(test["text"]) for model in models]
        answers.append(LinearSVC(random_state=0).fit(svm.known, train["l1"].to_numpy()).predict(svm.asked))
        ours, of_style, theirs = (
            np.mean(said == truth) if within else balanced_accuracy(truth, said).value for said in answers
        )
        yield Figure(
            f"First language, {title}; style only", f"{ours:.3f}; {of_style:.3f}", f"SVM {theirs:.3f}"
        )


def _growth(corpora: Corpora) -> Figure:
    posts, seconds = corpora.table("blogs").filter(split="train"), []
    for own in (posts[:2000], posts[:20_000]):
        start = time.process_time()
        stylome.Profiler().fit(own["text"], own["gender"], own["author"])
        seconds.append(time.process_time() - start)
    small, large = seconds
    return Figure(
        "CPU time to train on 2,000 posts; 20,000", f"{small:.2f} s; {large:.1f} s ({large / small:.1f}x)"
    )


def _without_encoder(title: str, train: pl.DataFrame, test: pl.DataFrame, label: str) -> Figure:
    with mock.patch.object(
        catalogue, "FAMILIES", [one for one in catalogue.FAMILIES if one is not Embedding]
    ):
        said = stylome.Profiler().fit(train["text"], train[label], train["group"]).predict(test["text"])
    return Figure(
        f"{title}, without the encoder", f"{balanced_accuracy(test[label].to_numpy(), said).value:.3f}"
    )


def _accuracy(title: str, model: stylome.Profiler, svm: Svm, label: str) -> Figure:
    truth, shares = svm.test[label].to_numpy(), model.predict_proba(svm.test["text"])
    predicted = model.classes_[shares.argmax(axis=1)]
    _, labels, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    error = calibration_error(shares.max(axis=1), predicted == truth, weights=1 / sizes[labels])
    ours, theirs = (balanced_accuracy(truth, said).value for said in (predicted, svm.predict(label)))
    return Figure(title, f"{ours:.3f} (calibration error {error:.3f})", f"SVM {theirs:.3f}")


def _claims(title: str, model: stylome.Profiler, test: pl.DataFrame, label: str) -> Iterator[Figure]:
    names = model.classes_.tolist()
    swapped = test[label].replace(names, names[1:] + names[:1])
    true, false = (
        len(model.profile(test["text"], claim).flagged) / len(test) for claim in (test[label], swapped)
    )
    yield Figure(f"{title}: true claims flagged; false ones", f"{true:.1%}; {false:.1%}")


def plainly(table: pl.DataFrame) -> pl.DataFrame:
    texts = (unicodedata.normalize("NFKC", text).translate(_PLAIN) for text in table["text"])
    return table.with_columns(
        text=pl.Series([" ".join(re.sub("[‐-―−]", "-", text).split()) for text in texts])
    )
