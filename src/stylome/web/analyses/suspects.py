"""Questions about known authors."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

import stylome
from stylome import progress
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.results import Result
from stylome.tasks.classic.methods import METHODS
from stylome.tasks.verify.calibration import METHODS as WAYS_TO_VERIFY
from stylome.web.analyses.base import Analysis, Featured, corpus, given, option, reference
from stylome.web.sources import Holdings, Name, Source


class Attribute(Featured):
    """Name the author of each questioned text, or say that it is none of the candidates."""

    title, question = "Attribute", "Which of these people wrote it?"

    known: Source = corpus("Known texts", "Texts by each candidate.", "known")
    questioned: Source = given(
        "Questioned texts", "Each gets an answer.", "questioned", "questioned", demo=True
    )
    reference: Source | None = reference("Texts by people who are not candidates.")
    closed: bool = option(False, "Closed", "Assert that the author is one of the candidates.")
    prior_other: float = option(0.5, "Prior for someone else", "The chance before reading.", ge=0, lt=1)
    threshold: float = option(0.8, "Threshold", "The probability that a name needs.", ge=0, le=1)
    method: Literal["default", *METHODS] = option("default", "Method")  # type: ignore[valid-type]
    top: int = option(10, "Candidates to list", ge=1)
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
    seed: int = option(0, "Seed", "Decides the samples drawn from the reference.", ge=0, lt=2**32)

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.verify.claims import verify_claim

        if self.author and self.one_author:
            raise StylomeError(
                "--author picks one of several authors, and --one-author denies them. Give one."
            )
        known = held.population(self.known)
        others = None if self.reference is None else held.population(self.reference)
        if self.one_author and isinstance(known, Corpus):
            known = replace(known, authors=[None] * len(known))
        questioned = held.corpus(self.questioned, "questioned")
        options = {"method": self.method, "seed": self.seed, **self.features}
        return verify_claim(known, self.author, questioned, others, **options)


class Add(Analysis):
    """Add texts to a library, starting it if need be. A text that its author already has counts once."""

    title, question = "Add to a library", "Add to a library"
    writes = True

    library: Name = Field(title="Library", description="Its name.")
    texts: Source = given(
        "Texts to add", "Each needs its author.", "known", "additions", authors=True, demo=True
    )

    def run(self, held: Holdings) -> Result:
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
