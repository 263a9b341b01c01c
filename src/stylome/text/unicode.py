"""What the kernels know of each code point: tables filled as characters are first met."""

import threading
import unicodedata

import numpy as np

from stylome.jit import kernel

# Classes. LETTER to MARK continue a word.
UNSEEN, LETTER, CAPITAL, DIGIT, MARK, APOSTROPHE, UNSPACED, PUNCTUATION, SYMBOL, SPACE, NEWLINE = range(11)

_CODE_POINTS = 0x110000
CLASSES = np.zeros(_CODE_POINTS, np.uint8)
# What an editor substitutes as one types (curly quotes, no-break spaces) is folded in all three of these.
PLAIN = np.zeros(_CODE_POINTS, np.uint32)
LOWER = np.zeros(_CODE_POINTS, np.uint32)
SHAPES = np.zeros(_CODE_POINTS, np.uint32)

_UNSPACED_SCRIPTS = (
    "CJK",
    "HIRAGANA",
    "KATAKANA",
    "HALFWIDTH KATAKANA",
    "THAI",
    "LAO",
    "KHMER",
    "MYANMAR",
    "TIBETAN",
)
_FOLDED = dict.fromkeys("’‘‚‛ʼ`´", "'") | dict.fromkeys("“”„‟", '"') | dict.fromkeys("‐‑", "-") | {"ς": "σ"}
_JOINERS = "\u200c\u200d\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_SHAPE_OF = {LETTER: "a", CAPITAL: "A", DIGIT: "0", MARK: "a", UNSPACED: "a"}
_filling = threading.Lock()


def _class_of(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\x0b\x0c\x85\u2028\u2029":
        return NEWLINE
    if _FOLDED.get(character, character) == "'":
        return APOSTROPHE
    if category[0] == "M" or character in _JOINERS:
        return MARK
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return SPACE
    if category[0] == "L":
        if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
            return UNSPACED
        return CAPITAL if category in ("Lu", "Lt") else LETTER
    return {"N": DIGIT, "P": PUNCTUATION}.get(category[0], SYMBOL)


def _fill(code_points: list[int]) -> None:
    with _filling:
        for code in code_points:
            character = chr(code)
            kind = _class_of(character)
            plain = {SPACE: " ", NEWLINE: "\n"}.get(kind) or _FOLDED.get(character, character)
            PLAIN[code] = ord(plain)
            LOWER[code] = ord(plain.lower()[0])
            SHAPES[code] = ord(_SHAPE_OF.get(kind, plain))
            CLASSES[code] = kind  # Last: other threads take it as the sign that the rest is there.


@kernel
def _unseen(characters: np.ndarray, classes: np.ndarray) -> list[int]:
    return [np.int64(code) for code in characters if classes[code] == UNSEEN]  # type: ignore[misc]


def code_points(text: str) -> np.ndarray:
    """The text as an array, every character of which the tables now cover."""
    characters = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    if not text.isascii():
        _fill(list(set(_unseen(characters, CLASSES))))
    return characters


_fill(list(range(128)))
