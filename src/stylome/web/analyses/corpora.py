"""Questions about the texts themselves, and about the methods."""

from typing import Any, Literal

import stylome
from stylome.evaluate.request import evaluated
from stylome.results import Result
from stylome.web.analyses.base import (
    Analysis,
    Command,
    Describing,
    Featured,
    check_author,
    check_columns,
    corpus,
    given,
    option,
    reference,
)
from stylome.web.forms import Name
from stylome.web.sources import Holdings, Source


class Describe(Describing):
    """Show each author's steady and rare habits, and the words they prefer and avoid."""

    title, question = "Describe", "What marks each author?"
    command = Command("describe", ("texts",))

    texts: Source = corpus("Texts", "With their authors.")
    author: Name | None = option(None, "Author", "Only this one.")
    by: Name | None = option(None, "By", "A column whose groups to describe in place of authors.")

    def check(self, held: Holdings) -> None:
        super().check(held)
        check_columns(held.unless_library(self.texts, "all"), by=self.by)
        if not self.by:
            check_author(self.author, held.authors(self.texts, "all"))

    def run(self, held: Holdings) -> Result:
        return stylome.describe(
            held.corpus(self.texts, "all"), author=self.author, by=self.by, **self.features
        )


class Compare(Describing):
    """Set two texts side by side, and show where they agree and differ most."""

    title, question = "Compare", "How are two texts alike?"
    command = Command("compare", ("a", "b"))

    a: Source = given("Text A", "Several are joined into one.", "questioned", "a")
    b: Source = given("Text B", "Several are joined into one.", "questioned", "b")
    reference: Source | None = reference("Other people's texts, to show what is unusual.")

    def run(self, held: Holdings) -> Result:
        sides = held.corpus(self.a, "questioned"), held.corpus(self.b, "questioned")
        return stylome.compare(*sides, held.optional(self.reference, "known"), **self.features)


class Evaluate(Featured):
    """Test the methods on texts whose authors you know, before you trust them with a case."""

    title, question = "Evaluate", "How well does it work on my texts?"
    command = Command("evaluate", ("texts",))

    texts: Source = corpus("Texts", "Several by each author.")
    verification: bool = option(False, "Verification", "Test verification in place of attribution.")
    methods: list[Name] | None = option(None, "Methods", "Such as default, burrows, svm.", max_length=20)
    split: Literal["auto", "given", "date", "folds"] = option("auto", "Split", "How texts are held out.")
    folds: int = option(5, "Folds", ge=2, le=100)
    paper: bool = option(False, "Accuracy against k", "For fingerprints and Burrows's Delta.")

    def command_options(self) -> dict[str, Any]:
        options = super().command_options()
        methods = options.pop("methods", None)
        return options | ({"method": ",".join(methods)} if methods else {})

    def run(self, held: Holdings) -> Result:
        design = self.model_dump(include={"split", "folds", "paper"})
        known = held.corpus(self.texts, "all")
        return evaluated(known, self.methods, self.verification, self.features, **design)


class Features(Describing):
    """Measure every feature of every text, as a table for your own statistics."""

    title, question = "Features", "What can be counted?"
    command = Command("features", ("texts",))

    texts: Source = corpus("Texts", "Each becomes a row.")

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.describe.table import measure_features

        return measure_features(held.corpus(self.texts, "all"), **self.features)


class Survey(Analysis):
    """Show what the texts hold, what cleaning removed, and what in them would mislead."""

    title, question = "Corpus", "Are my texts fit to use?"

    texts: Source = corpus("Texts", "Any that you mean to analyse.")

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.survey import survey

        return survey([held.corpus(self.texts, "all")])
