"""A language tells writers apart only as members of a crowd, so it never makes a name."""

from collections.abc import Sequence

from stylome.text.language import language_of

_LOOKED_AT = 8
# With fewer speakers than this, the language itself would do much of the choosing.
COMMON_SHARE = 0.8


def spoken_in(texts: Sequence[str]) -> set[str | None]:
    """The languages of one author's texts. None among them: some could not be told."""
    return {language_of(text) for text in texts[:: -(-len(texts) // _LOOKED_AT) or 1]}


def speaks(spoken: set[str | None], language: str) -> bool:
    return language in spoken or spoken <= {None}


def language_refusal(language: str, speakers: Sequence[str]) -> str | None:
    """`speakers` are the candidates with known texts in the language."""
    if not speakers:
        return f"it is in another language ({language}) than the known texts."
    if len(speakers) == 1:
        return (
            f"only one candidate has known texts in its language ({language}), and a language is not a style."
        )
    return None
