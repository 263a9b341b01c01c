"""The methods that readers of stylo know."""

from typing import Any, Literal

import stylome
from stylome.results import Result
from stylome.tasks.classic.distances import DISTANCES
from stylome.tasks.classic.methods import METHODS
from stylome.web.analyses.base import (
    LAST,
    Analysis,
    Command,
    Featured,
    check_author,
    check_one_document,
    corpus,
    given,
    option,
    reference,
)
from stylome.web.forms import Name
from stylome.web.sources import Holdings, Source
from stylome.web.typed_numbers import Probability, Whole


def _long_text(help: str) -> Any:
    return given("Long text", help, "questioned", "document")


def _candidate() -> Any:
    return option(None, "Candidate", "The author to test. By default, each in turn.")


class Rolling(Featured):
    """Move a window along one long text, and attribute each place on its own."""

    title, question = "Rolling", "Who wrote which part?"
    command = Command("rolling", ("known", "text"), libraries=("known",))

    known: Source = corpus("Known texts", "Texts by each candidate.", "known")
    text: Source = _long_text("One text, perhaps by several of them.")
    reference: Source | None = reference("Texts by people who are not candidates.")
    window: Whole | None = option(None, "Window", "In words: 5,000, or a quarter of a shorter text.", ge=1)
    step: Whole | None = option(None, "Step", "In words: a tenth of the window.", ge=1)
    closed: bool = option(False, "Closed", "Assert that every part is by a candidate.")
    threshold: Probability | None = option(
        None, "Threshold", "The probability that a name needs: 0.8, or 0 if closed.", ge=0, le=1
    )
    method: Literal["default", *METHODS] = option("default", "Method")  # type: ignore[valid-type]

    def check(self, held: Holdings) -> None:
        super().check(held)
        check_one_document(held, self.text, "text")

    def run(self, held: Holdings) -> Result:
        library = held.library(self.known)
        known = held.corpus(self.known, "known") if library is None else library
        others = held.optional(self.reference, "known")
        return stylome.rolling(known, held.corpus(self.text, "questioned"), reference=others, **self.options)


class Counting(Analysis):
    tokens: Name = option("stylo", "Tokens", "stylo, words, or n-grams such as w2 and c3.", LAST)


class Components(Counting):
    """Plot texts by the principal components of their most frequent words."""

    title, question = "PCA", "How do the texts spread out?"
    command = Command("pca", ("texts",))

    texts: Source = corpus("Texts", "Three or more. Their authors give the colours.")
    matrix: Literal["correlation", "covariance"] = option("correlation", "Matrix", "stylo's PCR, or its PCV.")
    words: Whole = option(100, "Frequent words", ge=1)
    culling: Whole = option(0, "Culling", "Keep words found in this percentage of the texts.", ge=0, le=100)
    sample: Whole | None = option(None, "Sample", "Cut each text into samples of this many words.", ge=1)
    delete_pronouns: bool = option(False, "Delete pronouns")

    def run(self, held: Holdings) -> Result:
        return stylome.pca(held.corpus(self.texts, "all"), **self.options)


class Contrast(Counting):
    """List the words that one set of texts prefers and the other avoids, by Craig's Zeta."""

    title, question = "Contrast", "Which words set two sets apart?"
    command = Command("contrast", ("a", "b"))

    a: Source = given("Set A", "Such as one author's texts.", "known", "first set", library=True)
    b: Source = given("Set B", "The texts to set against them.", "known", "second set", library=True)
    questioned: Source | None = given(
        "Questioned texts", "To place between the two.", "questioned", "placed", required=False
    )
    variant: Literal["craig", "eder", "chisquare"] = option("craig", "Variant")
    segment: Whole | None = option(None, "Segment", "In words: up to 3,000, to suit the texts.", ge=1)
    overlap: Whole = option(0, "Overlap", "The words that a segment shares with the one before.", ge=0)
    rare: Whole = option(2, "Rare", "Leave out words with at most this many uses.", ge=0)
    threshold: float = option(0.1, "Threshold", "The Zeta that a marker must pass, either way.", ge=0)

    def run(self, held: Holdings) -> Result:
        sets = held.corpus(self.a, "known"), held.corpus(self.b, "known")
        return stylome.contrast(*sets, held.optional(self.questioned, "questioned"), **self.options)


class Impostors(Counting):
    """Ask how steadily a candidate stays the nearest as words and rivals are drawn at random."""

    title, question = "Impostors", "Does a candidate beat the rivals?"
    command = Command("impostors", ("known", "questioned"))

    known: Source = corpus("Known texts", "By the candidate and at least two rivals.", "known")
    questioned: Source = given(
        "Questioned texts", "Each gets a score.", "questioned", "questioned", demo=True
    )
    candidate: Name | None = _candidate()
    distance: Literal[*DISTANCES] = option("cosine", "Delta")  # type: ignore[valid-type]
    iterations: Whole = option(100, "Iterations", "How many draws.", ge=1)
    words: Whole = option(2000, "Frequent words", "Each draw takes half of them.", ge=1)
    seed: Whole = option(0, "Seed", "Decides the draws.", ge=0, lt=2**32)

    def check(self, held: Holdings) -> None:
        super().check(held)
        check_author(self.candidate, held.authors(self.known, "known"), "candidate")

    def run(self, held: Holdings) -> Result:
        known, questioned = held.corpus(self.known, "known"), held.corpus(self.questioned, "questioned")
        return stylome.impostors(known, questioned, **self.options)


class Unmask(Counting):
    """Remove the most telling words round by round, and see whose texts stop differing from a long one."""

    title, question = "Unmasking", "How deep does the difference go?"
    command = Command("unmask", ("known", "text"))

    known: Source = corpus("Known texts", "Ten chunks or more by each candidate.", "known")
    text: Source = _long_text("One text of ten chunks or more.")
    candidate: Name | None = _candidate()
    chunk: Whole = option(500, "Chunk", "In words.", ge=1)
    words: Whole = option(250, "Frequent words", "To start with.", ge=1)
    rounds: Whole = option(10, "Rounds", ge=1)
    remove: Whole = option(3, "Remove", "The strongest words of each side that go in a round.", ge=1)

    def check(self, held: Holdings) -> None:
        super().check(held)
        check_one_document(held, self.text, "text")
        check_author(self.candidate, held.authors(self.known, "known"), "candidate")

    def run(self, held: Holdings) -> Result:
        known, text = held.corpus(self.known, "known"), held.corpus(self.text, "questioned")
        return stylome.unmask(known, text, **self.options)
