"""The user's choice of features: the one way that a task gets its families and its analysed texts."""

import os
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Self

from stylome import progress
from stylome.corpus import Texts
from stylome.errors import StylomeError
from stylome.features.catalogue import deciding_families
from stylome.features.family import Family
from stylome.features.language import language_code
from stylome.saving import State
from stylome.saving.paths import without_paths
from stylome.text.analysis import Analysis, analyse
from stylome.text.taggers import place_of, tagger_file
from stylome.text.tags import tags_of


@dataclass
class FeatureChoice:
    """`tagger` is a UDPipe model's file, or the language of an installed one.

    Naming the `language` asks for whatever is installed for it: its dictionary, and its tagger.
    `encoder` is a file from `stylome encoder train`, to use in place of the built-in one.
    """

    style_only: bool = False
    file_habits: bool = False
    tagger: str | os.PathLike[str] | None = None
    language: str | None = None
    encoder: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        self.language = language_code(self.language) if self.language else None
        self.encoder = os.path.abspath(self.encoder) if self.encoder else None  # noqa: PTH100
        if self.tagger and os.path.isfile(self.tagger):  # noqa: PTH113
            self.tagger = str(tagger_file(self.tagger))  # It must be found from any working folder.
        elif not self.tagger and self.language and place_of(self.language).is_file():
            self.tagger = self.language

    @classmethod
    def of(cls, estimator: Any, **others: Any) -> Self:
        """From an estimator's parameters of the same names."""
        values: dict[str, Any] = {one.name: getattr(estimator, one.name, None) for one in fields(cls)}
        return cls(**values | others)

    def families(self) -> list[Family]:
        """New instances of the families that a decision may rest on."""
        return deciding_families(self.style_only, self.file_habits, self.language, self.encoder)

    def state(self) -> dict[str, Any]:
        return without_paths(asdict(self))

    @classmethod
    def restored(cls, state: State) -> Self:
        arguments = state.arguments(cls.__init__)
        choice = cls(**arguments)
        if not arguments.get("tagger"):  # One installed since then has no part in the model.
            choice.tagger = None
        return choice

    def restored_family(self, state: State) -> Family:
        """The family that gave this state, found by its name."""
        name = state.get("name", str)
        for family in replace(self, style_only=False, file_habits=True).families():
            if family.name == name:
                family.restore(state)
                return family
        raise StylomeError(
            f"The model uses the feature family {name!r}, which is not loaded. "
            "Append its class to FAMILIES first."
        )

    def analyse(self, texts: Texts) -> Analysis:
        """Tagged by the tagger if there is one, or else as CoNLL-U files had it."""
        analysis = analyse(texts)
        annotations = analysis.columns.get("conllu", [None])
        if self.tagger:
            from stylome.text.tagging import tag

            analysis.tags = tag(analysis, tagger_file(self.tagger))
        elif annotations and all(isinstance(annotation, str) for annotation in annotations):
            try:
                analysis.tags = tags_of(analysis.texts, annotations)
            except ValueError as error:
                raise StylomeError("The column conllu does not hold CoNLL-U. Rename it.") from error
        elif any(annotations):
            progress.note(
                "Only some texts are CoNLL-U, so their tags go unused. Add --tagger to tag them all."
            )
        return analysis
