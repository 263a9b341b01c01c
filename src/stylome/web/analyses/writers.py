"""Questions about who wrote what, with no suspects."""

from typing import Literal

from pydantic import Field

import stylome
from stylome.results import Result
from stylome.tasks.classic.distances import DISTANCES
from stylome.tasks.paragraphs import only_document
from stylome.web.analyses.base import Featured, check_columns, corpus, given, option
from stylome.web.forms import Name
from stylome.web.limits import Refusal, at_field
from stylome.web.sources import Holdings, Source
from stylome.web.typed_numbers import Counts, Probability, Whole

_CONSENSUS_WORDS = list(range(100, 1001, 100))


class Cluster(Featured):
    """Group texts by author with no suspects, and draw their tree and map."""

    title, question = "Cluster", "Which texts share a writer?"

    texts: Source = corpus("Texts", "Their names and authors play no part in the grouping.")
    authors: Whole | None = option(None, "Number of authors", "If you know it.", ge=1)
    consensus: bool = option(False, "Consensus tree", "From Delta trees on 100 to 1,000 frequent words.")
    distance: Literal[*DISTANCES] | None = option(None, "Delta", "Build the tree on this distance.")  # type: ignore[valid-type]
    words: Counts | None = option(None, "Frequent words", "For a Delta: a count, several, or 100-1000.")
    paragraphs: bool = option(False, "Paragraphs", "Group the paragraphs of one document.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        if self.paragraphs:
            with at_field("texts"):
                only_document(held.corpus(self.texts, "all"))

    def run(self, held: Holdings) -> Result:
        words = self.words or (_CONSENSUS_WORDS if self.consensus else None)
        model = stylome.Clusterer(
            self.authors, self.distance, words, paragraphs=self.paragraphs, **self.features
        )
        return model.cluster(held.corpus(self.texts, "all"))


class Changes(Featured):
    """Find the paragraphs at which another writer takes over a document."""

    title, question = "Changes", "Where does the writer change?"

    document: Source = given("Document", "One text of several paragraphs.", "questioned", "document")
    known: Source | None = given(
        "Known authors",
        "To name along the text.",
        "known",
        "writers",
        required=False,
        authors=True,
        named=True,
        library=True,
    )

    def check(self, held: Holdings) -> None:
        super().check(held)
        with at_field("document"):
            only_document(held.corpus(self.document, "questioned"))

    def run(self, held: Holdings) -> Result:
        library = held.library(self.known)
        known = held.optional(self.known, "known") if library is None else library
        return stylome.ChangeDetector(**self.features).detect(held.corpus(self.document, "questioned"), known)


class Links(Featured):
    """Find the pairs of accounts that are most likely to share a writer."""

    title, question = "Links", "Which accounts are one person?"

    texts: Source = corpus("Accounts", "Texts with the account as their author.", "known")
    top: Whole = option(100, "Links to list", ge=1)

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.links import find_links

        return find_links(held.population(self.texts), self.top, **self.features)


class Profile(Featured):
    """Learn a label, such as machine translation or an age band, and estimate it for other texts."""

    title, question = "Profile", "What kind of writer is it?"

    texts: Source = given(
        "Labelled texts",
        "A table with a column to learn.",
        "labelled",
        "labelled",
        authors=True,
        library=True,
    )
    questioned: Source | None = given(
        "Texts to label", "Without any, the model is only tested.", "questioned", "unlabelled", required=False
    )
    label: Name = Field(title="Label", description="The column to learn.")
    group: Name | None = option(None, "Group", "The column of what to hold out whole; by default the author.")
    claimed: Name | None = option(None, "Claimed", "A column of declared labels to check.")
    threshold: Probability = option(0.8, "Threshold", "The probability that a label needs.", ge=0, le=1)

    def check(self, held: Holdings) -> None:
        super().check(held)
        self._check_claims()
        check_columns(held.unless_library(self.texts, "labelled"), label=self.label, group=self.group)
        check_columns(held.unless_library(self.questioned, "questioned"), claimed=self.claimed)

    def _check_claims(self) -> None:
        if self.claimed and self.questioned is None:
            message = "There are no texts whose claims to check. Give the texts to label."
            raise Refusal(400, message, "claimed")

    def run(self, held: Holdings) -> Result:
        self._check_claims()
        questioned = held.optional(self.questioned, "questioned")
        model = stylome.Profiler(self.threshold, **self.features)
        model.fit(held.corpus(self.texts, "labelled"), self.label, self.group)
        return model.validation_ if questioned is None else model.profile(questioned, self.claimed)
