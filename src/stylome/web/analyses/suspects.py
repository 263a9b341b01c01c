"""Questions about known authors."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

import stylome
from stylome import progress
from stylome.corpus import Corpus
from stylome.results import Result
from stylome.store.folder import is_library
from stylome.tasks.classic.methods import METHODS
from stylome.tasks.verify.comparison import METHODS as WAYS_TO_VERIFY
from stylome.web.analyses.base import (
    Analysis,
    Featured,
    check_author,
    corpus,
    given,
    option,
    reference,
)
from stylome.web.forms import Name
from stylome.web.limits import Refusal
from stylome.web.sources import Holdings, Source
from stylome.web.typed_numbers import Probability, Whole


class Attribute(Featured):
    """Name the author of each questioned text, or say that it is none of the candidates."""

    title, question = "Attribute", "Which of these people wrote it?"

    known: Source = corpus("Known texts", "Texts by each candidate.", "known")
    questioned: Source = given(
        "Questioned texts", "Each gets an answer.", "questioned", "questioned", demo=True
    )
    reference: Source | None = reference("Texts by people who are not candidates.")
    closed: bool = option(False, "Closed", "Assert that the author is one of the candidates.")
    prior_other: Probability = option(0.5, "Prior for someone else", "The chance before reading.", ge=0, lt=1)
    threshold: Probability = option(0.8, "Threshold", "The probability that a name needs.", ge=0, le=1)
    method: Literal["default", *METHODS] = option("default", "Method")  # type: ignore[valid-type]
    top: Whole = option(10, "Candidates to list", ge=1)
    evidence: bool = option(True, "Evidence", "Work out why, which takes longer than the answer.")

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.attribute.classics import ClassicAttributor

        questioned = held.corpus(self.questioned, "questioned")
        options = self.model_dump(include={"closed", "prior_other", "threshold"}) | self.features
        options["reference"] = held.optional(self.reference, "known")
        model: Any
        if self.method != "default":
            model = ClassicAttributor(self.method, {}, **options)
        elif (library := held.library(self.known)) is not None:
            return library.attribute(questioned, top=self.top, evidence=self.evidence, **options)
        else:
            model = stylome.Attributor(**options)
        model.fit(held.corpus(self.known, "known"))
        return model.attribute(questioned, top=self.top, evidence=self.evidence)


class Verify(Featured):
    """Weigh whether one person wrote the known texts and each questioned text, as a likelihood ratio."""

    title, question = "Verify", "Did this person write it?"

    known: Source = given(
        "Known text", "What the person is known to have written.", "known", "suspect", library=True
    )
    questioned: Source = given("Questioned text", "The text in doubt.", "questioned", "doubted")
    reference: Source | None = reference("Texts of the same kind by other people, to test the method on.")
    author: Name | None = option(None, "Author", "One of several known authors. The rest are the reference.")
    one_author: bool = option(
        False, "One author", "One person wrote all the known texts, whatever their names."
    )
    method: Literal[*WAYS_TO_VERIFY] = option("fused", "Method")  # type: ignore[valid-type]
    seed: Whole = option(0, "Seed", "Decides the samples drawn from the reference.", ge=0, lt=2**32)

    def check(self, held: Holdings) -> None:
        super().check(held)
        self._check_options()
        authors = set(held.authors(self.known, "known")) - {None}
        check_author(self.author, authors)
        can_join = held.library(self.known) is None
        if len(authors) > 1 and not self.author and not (self.one_author and can_join):
            remedy = "Name one" + ", or tick “One author”" * can_join
            raise Refusal(400, f"The known texts are by {len(authors):,} authors. {remedy}.", "author")

    def _check_options(self) -> None:
        if self.author and self.one_author:
            message = "--author picks one of several authors, and --one-author denies them. Give one."
            raise Refusal(400, message, "one_author")

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.verify.claims import verify_claim

        self._check_options()
        known = held.population(self.known)
        others = None if self.reference is None else held.population(self.reference)
        if self.one_author and isinstance(known, Corpus):
            if len(names := set(known.authors) - {None}) > 1:
                progress.note(f"The known texts bear {len(names):,} names, and count as one person's.")
            known = replace(known, authors=[None] * len(known))
        questioned = held.corpus(self.questioned, "questioned")
        options = {"method": self.method, "seed": self.seed, **self.features}
        return verify_claim(known, self.author, questioned, others, **options)


class Add(Analysis):
    """Add texts to a library, starting it if need be. A text that its author already has counts once."""

    title, question = "Add to a library", "Add to a library"

    library: Name = Field(title="Library", description="Its name.")
    texts: Source = given(
        "Texts to add", "Each needs its author.", "known", "additions", authors=True, named=True, demo=True
    )
    new: bool = Field(
        False,
        title="New",
        description="Refuse a name that is in use.",
        json_schema_extra={"x-form": {"hidden": True}},
    )

    @property
    def destination(self) -> str:
        return self.library

    def check(self, held: Holdings) -> None:
        super().check(held)
        self._check_name(held)

    def _check_name(self, held: Holdings) -> None:
        if self.new and is_library(path := held.libraries.path(self.library)):
            raise Refusal(409, f"There is already a library named {path.stem!r}.", "library")

    def run(self, held: Holdings) -> Result:
        self._check_name(held)
        known = held.corpus(self.texts, "known", keep_all=True)
        return held.libraries.get(self.library, create=True).add(known)


class Demo(Analysis):
    """Attribute two State of the Union addresses: one by a candidate, and one by an outsider."""

    title, question = "Demo", "The demo"

    def run(self, held: Holdings) -> Result:
        from stylome import demo

        for line in demo.INTRODUCTION.splitlines():
            progress.note(line)
        return demo.run()
