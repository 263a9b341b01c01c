"""Questions about known authors."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import stylome
from stylome import progress
from stylome.corpus import Corpus
from stylome.results import Result
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.batches import WHY_JOIN, answers_per, column_to_join
from stylome.tasks.classic.methods import METHODS
from stylome.tasks.names import values_of
from stylome.tasks.verify.claims import MOST_SUSPECTS
from stylome.tasks.verify.comparison import METHODS as WAYS_TO_VERIFY
from stylome.web.analyses.base import (
    LAST,
    Analysis,
    Command,
    Featured,
    check_author,
    corpus,
    given,
    option,
    reference,
)
from stylome.web.forms import Name
from stylome.web.limits import Refusal, at_field
from stylome.web.sources import Holdings, Source
from stylome.web.typed_numbers import Probability, Whole


class Attribute(Featured):
    """Name the author of each questioned text, or say that it is none of the candidates."""

    title, question = "Attribute", "Which of these people wrote it?"
    command = Command("attribute", ("known", "questioned"), libraries=("known",))

    known: Source = corpus("Known texts", "Texts by each candidate.", "known")
    questioned: Source = given(
        "Questioned texts", "Each gets an answer.", "questioned", "questioned", demo=True
    )
    reference: Source | None = reference("Texts by people who are not candidates.")
    per: Name | None = option(None, "Join per", "A column such as account, to ask once about each account.")
    closed: bool = option(False, "Closed", "Assert that the author is one of the candidates.")
    prior_other: Probability = option(0.5, "Prior for someone else", "The chance before reading.", ge=0, lt=1)
    threshold: Probability = option(0.8, "Threshold", "The probability that a name needs.", ge=0, le=1)
    method: Literal["default", *METHODS] = option("default", "Method")  # type: ignore[valid-type]
    top: Whole = option(10, "Candidates to list", ge=1)
    evidence: bool = option(True, "Evidence", "Work out why, which takes longer than the answer.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        if self.per:
            with at_field("per"):
                values_of(held.corpus(self.questioned, "questioned"), self.per)

    def run(self, held: Holdings) -> Result:
        questioned = held.corpus(self.questioned, "questioned")
        if not self.per and (column := column_to_join(questioned)):
            progress.note(f"{WHY_JOIN} To join them, set the option “Join per” to {column}.")
        ask = partial(self._asker(held), top=self.top, evidence=self.evidence)
        return answers_per(ask, questioned, self.per) if self.per else ask(questioned)

    def _asker(self, held: Holdings) -> Callable[..., Answers]:
        from stylome.tasks.attribute.classics import ClassicAttributor

        options = self.model_dump(include={"closed", "prior_other", "threshold"}) | self.features
        options["reference"] = held.optional(self.reference, "known")
        model: Any
        if self.method != "default":
            model = ClassicAttributor(self.method, {}, **options)
        elif (library := held.library(self.known)) is not None:
            return partial(library.attribute, **options)
        else:
            model = stylome.Attributor(**options)
        return model.fit(held.corpus(self.known, "known")).attribute


class Verifying(Featured):
    command = Command("verify", ("known", "questioned"), libraries=("known", "reference"))

    method: Literal[*WAYS_TO_VERIFY] = option("fused", "Method", hints=LAST)  # type: ignore[valid-type]
    seed: Whole = option(0, "Seed", "Decides the samples drawn from the reference.", LAST, ge=0, lt=2**32)

    def _settings(self, held: Holdings, reference: Source | None) -> dict[str, Any]:
        others = None if reference is None else held.population(reference)
        return {"reference": others, "method": self.method, "seed": self.seed, **self.features}


class Verify(Verifying):
    """Weigh whether a suspect, or each of several, wrote a questioned text, as a likelihood ratio."""

    title, question = "Verify", "Did this person write it?"

    known: Source = given(
        "Known text", "What the person is known to have written.", "known", "suspect", library=True
    )
    questioned: Source = given("Questioned text", "The text in doubt.", "questioned", "doubted")
    reference: Source | None = reference("Texts of the same kind by other people, to test the method on.")
    author: Name | None = option(None, "Author", "The one suspect among several known authors.")
    one_author: bool = option(
        False, "One author", "One person wrote all the known texts, whatever their names."
    )

    def check(self, held: Holdings) -> None:
        super().check(held)
        self._check_options()
        authors = set(held.authors(self.known, "known")) - {None}
        check_author(self.author, authors)
        is_library = held.library(self.known) is not None
        if self.one_author and is_library and len(authors) > 1:
            message = f"The library has {len(authors):,} authors, who cannot count as one. Untick this."
            raise Refusal(400, message, "one_author")
        if len(authors) > MOST_SUSPECTS and not (self.author or self.one_author):
            message = f"The known texts are by {len(authors):,} authors, too many to weigh each. Name one."
            raise Refusal(400, message, "author")

    def _check_options(self) -> None:
        if self.author and self.one_author:
            message = "--author picks one of several authors, and --one-author denies them. Give one."
            raise Refusal(400, message, "one_author")

    def run(self, held: Holdings) -> Result:
        self._check_options()
        known = held.population(self.known)
        if self.one_author and isinstance(known, Corpus):
            if len(names := set(known.authors) - {None}) > 1:
                progress.note(f"The known texts bear {len(names):,} names, and count as one person's.")
            known = replace(known, authors=[None] * len(known))
        questioned = held.corpus(self.questioned, "questioned")
        return stylome.verify_claim(known, self.author, questioned, **self._settings(held, self.reference))


class Claims(Verifying):
    """Check each new text, such as a class's essays, against the author that it claims."""

    title, question = "Claims", "Did each of them write their own?"

    known: Source = corpus("Earlier texts", "What each person is known to have written.", "known")
    questioned: Source = given(
        "New texts",
        "Name files Author_Title.txt, keep a folder for each, or use a table.",
        "questioned",
        "claimed",
    )
    reference: Source | None = reference("Other people's texts. Give some if there are under ten authors.")
    claimed: Name = option("author", "Claimed", "The column of claimed authors, or folders, or names.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        questioned = held.corpus(self.questioned, "questioned")
        with at_field("questioned" if self.claimed == "author" else "claimed"):
            values_of(questioned, self.claimed, set(held.authors(self.known, "known")))

    def command_options(self) -> dict[str, Any]:
        return super().command_options() | {"claimed": self.claimed}

    def run(self, held: Holdings) -> Result:
        known, questioned = held.population(self.known), held.corpus(self.questioned, "questioned")
        return stylome.verify_claimed(known, questioned, self.claimed, **self._settings(held, self.reference))


class Demo(Analysis):
    """Attribute two State of the Union addresses: one by a candidate, and one by an outsider."""

    title, question = "Demo", "The demo"

    def run(self, held: Holdings) -> Result:
        from stylome import demo

        for line in demo.INTRODUCTION.splitlines():
            progress.note(line)
        return demo.run()
