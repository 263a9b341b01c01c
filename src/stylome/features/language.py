"""Families that draw on a language's word list or dictionary, once the user has named the language."""

import re

from stylome.errors import StylomeError
from stylome.features.tally import Tally
from stylome.saving import State

UNNAMED = "Name the language, as in --language cs."


def language_code(language: str) -> str:
    """`cs`, or `pt_BR` where a region is given, however it was typed."""
    parts = re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{2}))?", str(language).strip().lower())
    if not parts:
        raise StylomeError(f"{language!r} is not a language code. Give one such as cs, en or pt_BR.")
    return parts[1] + (f"_{parts[2].upper()}" if parts[2] else "")


def frequencies(language: str) -> dict[str, float]:
    """How often the language uses each of its commoner words, the commonest first; empty if unknown."""
    import wordfreq

    code = language.partition("_")[0]
    code = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh"}.get(code, code)
    known = code in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(code, "small") if known else {}


class OfLanguage(Tally):
    def __init__(self, language: str | None = None) -> None:
        self.language = language and language_code(language)

    def restore(self, state: State) -> None:
        super().restore(state)
        # The code becomes part of a dictionary's path.
        self.language = language_code(self.language) if self.language else None
