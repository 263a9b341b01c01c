"""What can be asked. Each class is a request's body, a form in the workbench, and one call of the API."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field

import stylome
from stylome.corpus import Corpus
from stylome.errors import StylomeError
from stylome.results import Result
from stylome.tasks.classic.distances import DISTANCES
from stylome.tasks.classic.methods import METHODS
from stylome.web.sources import Holdings, Name, Source, Strict
from stylome.web.uploads import Role

_CONSENSUS_WORDS = list(range(100, 1001, 100))


def texts(title: str, help: str, role: Role, slot: str, required: bool = True, **hints: bool) -> Any:
    """Forms share the texts of one `slot`. It has `authors`, takes a `library`, or offers the `demo`."""
    form: dict[str, Any] = {"x-form": {"role": role, "slot": slot, **hints}}
    return Field(... if required else None, title=title, description=help, json_schema_extra=form)


def corpus(title: str, help: str, role: Role = "all") -> Any:
    return texts(title, help, role, "corpus", authors=True, library=True, demo=True)


def reference(help: str) -> Any:
    return texts("Reference", help, "known", "reference", required=False, authors=True, library=True)


def option(default: Any, title: str, help: str = "", shared: bool = False, **checks: Any) -> Any:
    form: dict[str, Any] = {"x-form": {"shared": shared}}
    return Field(default, title=title, description=help, json_schema_extra=form, **checks)


class Analysis(Strict):
    title: ClassVar[str]
    question: ClassVar[str]

    @abstractmethod
    def run(self, held: Holdings) -> Result: ...


class Featured(Analysis):
    """There is no `tagger` here, since that names a file. A language brings its installed tagger."""

    language: Name | None = option(None, "Language", "A code such as cs, to use its dictionary and tagger.", True)
    style_only: bool = option(False, "Style only", "Leave out the features that follow the topic.", True)
    file_habits: bool = option(False, "File habits", "Also use formatting, quote marks and times.", True)

    @property
    def features(self) -> dict[str, Any]:
        return self.model_dump(include=set(Featured.model_fields))


class Describing(Featured):
    file_habits: bool = option(True, "File habits", "Also use formatting, quote marks and times.", True)


class Attribute(Featured):
    """Name the author of each questioned text, or say that it is none of the candidates."""

    title, question = "Attribute", "Which of these people wrote it?"

    known: Source = corpus("Known texts", "Texts by each candidate.", "known")
    questioned: Source = texts("Questioned texts", "Each gets an answer.", "questioned", "questioned", demo=True)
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

    known: Source = texts("Known text", "What the person is known to have written.", "known", "suspect", library=True)
    questioned: Source = texts("Questioned text", "The text in doubt.", "questioned", "questioned")
    reference: Source | None = reference("Texts of the same kind by other people, to test the method on.")
    author: Name | None = option(None, "Author", "One of several known authors. The rest are the reference.")
    one_author: bool = option(False, "One author", "One person wrote all the known texts, whatever their names.")
    method: Literal["fused", "single", "double", "impostors", "whitened", "lambdag"] = option("fused", "Method")
    seed: int = option(0, "Seed", "Decides the samples drawn from the reference.", ge=0, lt=2**32)

    def run(self, held: Holdings) -> Result:
        from stylome.tasks.verify.claims import verify_claim

        if self.author and self.one_author:
            raise StylomeError("--author picks one of several authors, and --one-author denies them. Give one.")
        known = held.population(self.known)
        others = None if self.reference is None else held.population(self.reference)
        if self.one_author and isinstance(known, Corpus):
            known = replace(known, authors=[None] * len(known))
        questioned = held.corpus(self.questioned, "questioned")
        options = {"method": self.method, "seed": self.seed, **self.features}
        return verify_claim(known, self.author, questioned, others, **options)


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
        model = stylome.Clusterer(self.authors, self.distance, words, paragraphs=self.paragraphs, **self.features)
        return model.cluster(held.corpus(self.texts, "all"))


class Changes(Featured):
    """Find the paragraphs at which another writer takes over a document."""

    title, question = "Changes", "Where does the writer change?"

    document: Source = texts("Document", "One text of several paragraphs.", "questioned", "document")
    known: Source | None = texts(
        "Known authors", "To name along the text.", "known", "writers", required=False, authors=True, library=True
    )

    def run(self, held: Holdings) -> Result:
        library = held.library(self.known)
        known = held.optional(self.known, "known") if library is None else library
        return stylome.ChangeDetector(**self.features).detect(held.corpus(self.document, "questioned"), known)


class Describe(Describing):
    """Show each author's steady and rare habits, and the words they prefer and avoid."""

    title, question = "Describe", "What marks each author?"

    texts: Source = corpus("Texts", "With their authors.")
    author: Name | None = option(None, "Author", "Only this one.")
    by: Name | None = option(None, "By", "A column whose groups to describe in place of authors.")

    def run(self, held: Holdings) -> Result:
        return stylome.describe(held.corpus(self.texts, "all"), author=self.author, by=self.by, **self.features)


class Compare(Describing):
    """Set two texts side by side, and show where they agree and differ most."""

    title, question = "Compare", "How are two texts alike?"

    a: Source = texts("Text A", "Several are joined into one.", "questioned", "a")
    b: Source = texts("Text B", "Several are joined into one.", "questioned", "b")
    reference: Source | None = reference("Other people's texts, to show what is unusual.")

    def run(self, held: Holdings) -> Result:
        sides = held.corpus(self.a, "questioned"), held.corpus(self.b, "questioned")
        return stylome.compare(*sides, held.optional(self.reference, "known"), **self.features)


class Evaluate(Featured):
    """Test the methods on texts whose authors you know, before you trust them with a case."""

    title, question = "Evaluate", "How well does it work on my texts?"

    texts: Source = corpus("Texts", "Several by each author.")
    verification: bool = option(False, "Verification", "Test verification in place of attribution.")
    methods: list[Name] | None = option(None, "Methods", "Such as default, burrows, svm.", max_length=20)
    split: Literal["auto", "given", "date", "folds"] = option("auto", "Split", "How texts are held out.")
    folds: int = option(5, "Folds", ge=2, le=100)
    paper: bool = option(False, "Accuracy against k", "For fingerprints and Burrows's Delta.")

    def run(self, held: Holdings) -> Result:
        known = held.corpus(self.texts, "all")
        if self.verification or {"problem", "same"} <= known.columns.keys():
            from stylome.tasks.verify.evaluation import evaluate_verification

            return evaluate_verification(known, *([self.methods] if self.methods else []), **self.features)
        design = self.model_dump(include={"methods", "split", "folds", "paper"})
        return stylome.compare_methods(known, **design, **self.features)


class Features(Describing):
    """Measure every feature of every text, as a table for your own statistics."""

    title, question = "Features", "What can be counted?"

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


class Add(Analysis):
    """Add texts to a library, starting it if need be. A text that its author already has counts once."""

    title, question = "Add to a library", "Add to a library"

    library: Name = Field(title="Library", description="Its name.")
    texts: Source = texts("Texts to add", "Each needs its author.", "known", "additions", authors=True, demo=True)

    def run(self, held: Holdings) -> Result:
        known = held.corpus(self.texts, "known", keep_all=True)
        return held.libraries.get(self.library, create=True).add(known)


class Demo(Analysis):
    """Attribute two State of the Union addresses: one by a candidate, and one by an outsider."""

    title, question = "Demo", "The demo"

    def run(self, held: Holdings) -> Result:
        from stylome import demo

        return demo.run()


MENU: dict[str, type[Analysis]] = {
    "attribute": Attribute,
    "verify": Verify,
    "cluster": Cluster,
    "changes": Changes,
    "describe": Describe,
    "compare": Compare,
    "evaluate": Evaluate,
    "features": Features,
    "corpus": Survey,
}
ANALYSES = MENU | {"add": Add, "demo": Demo}
