"""Misspellings, by the system's Hunspell dictionary for the language."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from stylome.errors import StylomeError
from stylome.features.language import UNNAMED, OfLanguage
from stylome.features.measures.parts import judged
from stylome.features.tally import Found
from stylome.text import tokens
from stylome.text.analysis import Analysis

_FOLDERS = ("/usr/share/hunspell", "/usr/share/myspell", "/usr/local/share/hunspell", "~/Library/Spelling")
_USUAL = {"en": "en_US", "pt": "pt_BR"}
_LONGEST = 40


def dictionary_for(language: str) -> Path | None:
    """The path of a dictionary without its suffix. DICPATH names further folders, as for Hunspell."""
    folders = [
        Path(name).expanduser() for name in (*os.getenv("DICPATH", "").split(os.pathsep), *_FOLDERS) if name
    ]
    for name in (language, _USUAL.get(language, f"{language}_{language.upper()}"), f"{language}_*"):
        for folder in folders:
            for words in sorted(folder.glob(f"{name}.dic")):
                if words.with_suffix(".aff").is_file():
                    return words.with_suffix("")
    return None


@lru_cache(maxsize=1)
def _speller(path: Path) -> Any:
    from hunspell import Hunspell

    return Hunspell(path.name, hunspell_data_dir=str(path.parent))


class Spelling(OfLanguage):
    """Only words in lower case are checked: a dictionary lacks most names."""

    name = "spelling"
    title = "Spelling"
    names = ("words that the dictionary lacks",)

    def missing(self, analysis: Analysis) -> str | None:
        if not self.language:
            return UNNAMED
        return (
            None
            if dictionary_for(self.language)
            else f"No Hunspell dictionary is installed for {self.language}."
        )

    def find(self, analysis: Analysis) -> Found:
        path = dictionary_for(self.language or "")
        if path is None:
            raise StylomeError(f"This needs the Hunspell dictionary for {self.language}. Install it.")
        knows = _speller(path).spell

        def is_wrong(word: str) -> bool:
            return 1 < len(word) <= _LONGEST and not re.search(r"\d", word) and not knows(word)

        lower = np.flatnonzero((analysis.kinds == tokens.LOWER_WORD) & ~_compounded(analysis))
        wrong = judged(analysis, lower, is_wrong)
        return Found.at(analysis, wrong, np.zeros_like(wrong))


def _compounded(analysis: Analysis) -> np.ndarray:
    """Words tied to another by one mark, as in an address or "dá-lo", whose parts need not be words."""
    joined = analysis.starts[1:] == analysis.ends[:-1]
    ties = np.flatnonzero(joined[:-1] & joined[1:] & analysis.is_word[:-2] & analysis.is_word[2:])
    tied = np.zeros(len(analysis.kinds), bool)
    tied[ties] = tied[ties + 2] = True
    return tied
