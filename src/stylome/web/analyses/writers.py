"""Questions about who wrote what, with no suspects."""

from typing import Any, Literal

from pydantic import Field

import stylome
from stylome.errors import StylomeError
from stylome.ingest.dates import iso_date
from stylome.results import Result
from stylome.tasks.classic.distances import DISTANCES
from stylome.tasks.profile.built_in.listing import KINDS
from stylome.web.analyses.base import (
    Analysis,
    Command,
    Featured,
    check_columns,
    check_one_document,
    corpus,
    given,
    option,
)
from stylome.web.forms import Name
from stylome.web.limits import Refusal
from stylome.web.sources import Holdings, Source
from stylome.web.typed_numbers import Counts, Probability, Whole

_CONSENSUS_WORDS = list(range(100, 1001, 100))


class Cluster(Featured):
    """Group texts by author with no suspects, and draw their tree and map."""

    title, question = "Cluster", "Which texts share a writer?"
    command = Command("cluster", ("texts",))

    texts: Source = corpus("Texts", "Their names and authors play no part in the grouping.")
    authors: Whole | None = option(None, "Number of authors", "If you know it.", ge=1)
    consensus: bool = option(False, "Consensus tree", "From Delta trees on 100 to 1,000 frequent words.")
    distance: Literal[*DISTANCES] | None = option(None, "Delta", "Build the tree on this distance.")  # type: ignore[valid-type]
    words: Counts | None = option(None, "Frequent words", "For a Delta: a count, several, or 100-1000.")
    paragraphs: bool = option(False, "Paragraphs", "Group the paragraphs of one document.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        if self.paragraphs:
            check_one_document(held, self.texts, "texts", "all")

    @property
    def _words(self) -> list[int] | None:
        return self.words or (_CONSENSUS_WORDS if self.consensus else None)

    def command_options(self) -> dict[str, Any]:
        options = super().command_options()
        options.pop("consensus", None)
        options.pop("words", None)
        return options | ({"words": _as_range(self._words)} if self._words else {})

    def run(self, held: Holdings) -> Result:
        model = stylome.Clusterer(
            self.authors, self.distance, self._words, paragraphs=self.paragraphs, **self.features
        )
        return model.cluster(held.corpus(self.texts, "all"))


def _as_range(counts: list[int]) -> str:
    first, *rest = counts
    if not rest:
        return str(first)
    if (step := rest[0] - first) < 1 or counts != list(range(first, rest[-1] + 1, step)):
        raise StylomeError("A record needs frequent words in even steps. Give a range such as 100-1000.")
    return f"{first}-{rest[-1]}:{step}"


class Changes(Featured):
    """Find the paragraphs at which another writer takes over a document."""

    title, question = "Changes", "Where does the writer change?"
    command = Command("changes", ("document",), libraries=("known",))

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
        check_one_document(held, self.document, "document")

    def run(self, held: Holdings) -> Result:
        library = held.library(self.known)
        known = held.optional(self.known, "known") if library is None else library
        return stylome.ChangeDetector(**self.features).detect(held.corpus(self.document, "questioned"), known)


def _accounts(title: str, help: str) -> Any:
    return option(None, title, help, {"spaced": True}, min_length=1)


class Links(Featured):
    """Find the pairs of accounts that are most likely to share a writer."""

    title, question = "Links", "Which accounts are one person?"
    command = Command("library links", ("texts",), libraries=("texts",), needs_library=True)

    texts: Source = corpus("Accounts", "Texts with the account as their author.", "known")
    top: Whole = option(100, "Links to list", ge=1)
    only: list[Name] | None = _accounts("Only", "Pairs with one of these accounts, such as: ann, new_*")
    against: list[Name] | None = _accounts("Against", "Pairs with one of these as the other account.")
    since: Name | None = option(None, "Since", "Pairs with an account that began on this day or later.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        if self.since and not iso_date(self.since):
            raise Refusal(400, f"{self.since!r} is not a date. Give one such as 2024-03-01.", "since")

    def run(self, held: Holdings) -> Result:
        return stylome.find_links(held.population(self.texts), **self.options)


class Estimate(Analysis):
    """Estimate whether a text is machine-written or machine-translated, or its writer's gender or age."""

    title, question = "Built-in profiles", "A machine, or what kind of writer?"
    command = Command("profile predict", ("profile", "texts"))

    profile: Literal[*KINDS] = option(  # type: ignore[valid-type]
        "machine-written",
        "Profile",
        "An estimate about groups, never a finding about a person.",
        {"first": True},
    )
    texts: Source = given(
        "Texts", "Each gets an estimate, or the reason for none.", "questioned", "unlabelled"
    )
    claimed: Name | None = option(None, "Claimed", "A table's column of declared labels to check.")
    threshold: Probability = option(0.8, "Threshold", "The probability that a label needs.", ge=0, le=1)

    def check(self, held: Holdings) -> None:
        super().check(held)
        check_columns(held.unless_library(self.texts, "questioned"), claimed=self.claimed)

    def command_options(self) -> dict[str, Any]:
        return super().command_options() | {"profile": self.profile}

    def run(self, held: Holdings) -> Result:
        model = stylome.Profiler.built_in(self.profile, self.threshold)
        return model.profile(held.corpus(self.texts, "questioned"), self.claimed)


class Profile(Featured):
    """Learn a label that your texts carry, such as a first language, and estimate it for other texts."""

    title, question = "Profile", "Can a label of mine be learnt?"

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
