"""A language tells writers apart only as members of a crowd, so it never makes a name."""

from collections.abc import Sequence

from stylome.text.language import language_of

_LOOKED_AT = 8
_COMMON_SHARE = 0.8


def spoken_in(texts: Sequence[str]) -> set[str | None]:
    """The languages of one author's texts. None among them: some could not be told."""
    return {language_of(text) for text in texts[:: -(-len(texts) // _LOOKED_AT) or 1]}


def speaks(spoken: set[str | None], language: str) -> bool:
    return language in spoken or spoken <= {None}


def would_decide(speakers: Sequence[int], authors: int, best: int) -> bool:
    """Whether so few write a text's language that it would do the choosing, or the best match does not."""
    return len(speakers) < _COMMON_SHARE * authors or best not in speakers


def refusal(language: str, speakers: Sequence[str]) -> str:
    """For a language in which at most one candidate has known texts."""
    if speakers:
        return f"only one candidate writes its language ({language}), and a language is not a style."
    return f"it is in another language ({language}) than the known texts."
