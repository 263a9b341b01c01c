"""Questions about who wrote what, with no suspects."""

from typing import Literal

from pydantic import Field

import stylome
from stylome.errors import StylomeError
from stylome.results import Result
from stylome.tasks.classic.distances import DISTANCES
from stylome.web.analyses.base import Featured, corpus, given, option
from stylome.web.sources import Holdings, Name, Source

_CONSENSUS_WORDS = list(range(100, 1001, 100))


class Cluster(Featured):
    """Group texts by author with no suspects, and draw their tree and map."""

    title, question = "Cluster", "Which texts share a writer?"

    texts: Source = corpus("Texts", "Their names and authors play no part in the grouping.")
    authors: int | None = option(None, "Number of authors", "If you know it.", ge=1)
    consensus: bool = option(False, "Consensus tree", "From Delta trees on 100 to 1,000 frequent words.")
    distance: Literal[*DISTANCES] | None = option(None, "Delta", "Build the tree on this distance.")  # type: ignore[valid-type]
    words: list[int] | None = option(None, "Frequent words", "For a Delta: one count, or several.")
    paragraphs: bool = option(False, "Paragraphs", "Group the paragraphs of one document.")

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
        library=True,
    )

    def run(self, held: Holdings) -> Result:
        library = held.library(self.known)
        known = held.optional(self.known, "known") if library is None else library
        return stylome.ChangeDetector(**self.features).detect(held.corpus(self.document, "questioned"), known)


class Links(Featured):
    """Find the pairs of accounts that are most likely to share a writer."""

    title, question = "Links", "Which accounts are one person?"

    texts: Source = corpus("Accounts", "Texts with the account as their author.", "known")
    top: int = option(100, "Links to list", ge=1)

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
    threshold: float = option(0.8, "Threshold", "The probability that a label needs.", ge=0, le=1)

    def run(self, held: Holdings) -> Result:
        questioned = held.optional(self.questioned, "questioned")
        if self.claimed and questioned is None:
            raise StylomeError("There are no texts whose claims to check. Give the texts to label.")
        model = stylome.Profiler(self.threshold, **self.features)
        model.fit(held.corpus(self.texts, "labelled"), self.label, self.group)
        return model.validation_ if questioned is None else model.profile(questioned, self.claimed)
