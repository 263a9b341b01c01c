"""Where clauses, sentences, lines and paragraphs end."""

from functools import cache

import numpy as np

from stylome.allocation import zeros
from stylome.jit import kernel
from stylome.text import tokens, unicode

# Flags on the last token of each. The end of a sentence is also the end of a clause.
CLAUSE, SENTENCE, LINE, BLANK_LINE = 1, 2, 4, 8

_PAUSE, _STOP, _HYPHEN, _FULL_STOP = range(1, 5)
_ROLES = {
    _PAUSE: ",;:–—―،؛，、；：·",
    _STOP: "!?…‽؟۔।॥։።。！？",
    _HYPHEN: "-",
    _FULL_STOP: ".",
}
_QUOTES = tuple(map(ord, "\"'“”‘’«»"))
_ABBREVIATIONS = "mr mrs ms dr prof st vs sr sra dra mme např tzv tj resp mgr ing bzw"


@cache
def _tables() -> tuple[np.ndarray, np.ndarray]:
    roles = np.zeros(0x10000, np.uint8)
    for role, characters in _ROLES.items():
        roles[[ord(character) for character in characters]] = role
    return roles, tokens.token_hashes(_ABBREVIATIONS)


def boundary_flags(*arrays: np.ndarray) -> np.ndarray:
    """From an analysis's arrays, `characters` to `ends`."""
    return _flags(*arrays, unicode.CLASSES, *_tables())  # type: ignore[call-arg]


@kernel
def _flags(
    characters: np.ndarray,
    bounds: np.ndarray,
    offsets: np.ndarray,
    hashes: np.ndarray,
    kinds: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    classes: np.ndarray,
    roles: np.ndarray,
    abbreviations: np.ndarray,
) -> np.ndarray:
    flags = zeros(len(kinds), np.uint8)
    for number in range(len(offsets) - 1):
        text = characters[bounds[number] : bounds[number + 1]]
        first, last = offsets[number], offsets[number + 1] - 1
        pending = 0  # An end that waits for the closing quotes and further stops after it.
        clause_words = sentence_words = 0
        for at in range(first, last + 1):
            gap = starts[at + 1] - ends[at] if at < last else 1
            newlines = 0 if at < last else 2
            if at < last:
                for position in range(ends[at], starts[at + 1]):
                    newlines += classes[text[position]] == unicode.NEWLINE
            role = 0
            if kinds[at] < tokens.PUNCTUATION:
                clause_words += 1
                sentence_words += 1
            elif text[starts[at]] < len(roles):
                role = roles[text[starts[at]]]
            after = kinds[at + 1] if at < last else tokens.TITLE_WORD
            joined = at > first and starts[at] == ends[at - 1]
            inside_number = joined and gap == 0 and kinds[at - 1] == tokens.NUMBER and after == tokens.NUMBER

            if role == _FULL_STOP and joined and kinds[at - 1] < tokens.PUNCTUATION:
                initial = ends[at - 1] - starts[at - 1] == 1 and kinds[at - 1] == tokens.TITLE_WORD
                dotted = (
                    at - 2 > first and ends[at - 1] - starts[at - 1] == 1 and text[starts[at - 1] - 1] == 46
                )
                ordinal = kinds[at - 1] == tokens.NUMBER and after in (tokens.LOWER_WORD, tokens.NUMBER)
                for abbreviation in abbreviations:
                    initial |= abbreviation == hashes[at - 1]
                if initial or dotted or ordinal or (gap == 0 and after < tokens.PUNCTUATION):
                    role = 0
            if role in (_STOP, _FULL_STOP):
                pending = CLAUSE | SENTENCE
            elif (role == _PAUSE and not inside_number) or (
                role == _HYPHEN and (not joined or kinds[at - 1] >= tokens.PUNCTUATION) and (gap or joined)
            ):
                pending |= CLAUSE
            elif role == 0 and pending and gap and after == tokens.LOWER_WORD and text[starts[at]] in _QUOTES:
                pending = CLAUSE  # "Stop!" she said.
            if newlines > 1 or (newlines and after != tokens.LOWER_WORD and role != _PAUSE):
                pending = CLAUSE | SENTENCE

            if pending and (gap or after != tokens.PUNCTUATION):
                flags[at] = (pending & CLAUSE if clause_words else 0) | (
                    pending if pending & SENTENCE and sentence_words else 0
                )
                clause_words = 0
                sentence_words = 0 if pending & SENTENCE else sentence_words
                pending = 0
            flags[at] |= (LINE if newlines else 0) | (BLANK_LINE if newlines > 1 else 0)
    return flags
