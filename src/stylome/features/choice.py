"""The user's choice of features: the one way that a task gets its families and its analysed texts."""

import os
from dataclasses import dataclass

from stylome.corpus import Texts
from stylome.features.catalogue import deciding_families
from stylome.features.family import Family
from stylome.saving import Stored
from stylome.text.analysis import Analysis, analyse


@dataclass
class FeatureChoice(Stored):
    """`tagger` is a UDPipe model's file, or the language of an installed one."""

    style_only: bool = False
    file_habits: bool = False
    tagger: str | os.PathLike[str] | None = None
    language: str | None = None

    def families(self) -> list[Family]:
        """New instances of the families that a decision may rest on."""
        return deciding_families(self.style_only, self.file_habits, self.language)

    def analyse(self, texts: Texts) -> Analysis:
        return analyse(texts)
