"""The language of a text, by py3langid's model."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
from py3langid.modelio import load_model

from stylome.errors import StylomeError
from stylome.folders import cache_folder
from stylome.saving import replacing

_ARRAYS = ("weights", "priors", "classes", "moves", "rows", "outputs")
_LEAST_LETTER_BYTES = 20
# Most texts are clear from a glance; the others get a longer look.
_LOOKS = ((150, 0.8), (2400, 0.5))
_NO_LANGUAGE = "zxx"
# The model takes casual writing for these, and one writer would seem to have two languages.
_VARIETIES = {"pcm": "en", "wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar"}


def language_of(text: str) -> str | None:
    """An ISO 639 code, or None where the text is too short or too mixed to tell."""
    for length, confidence in _LOOKS:
        sample = _sample(text, length)
        if len("".join(filter(str.isalpha, sample[:120])).encode()) < _LEAST_LETTER_BYTES:
            continue
        language, probability = _identifier().classify(sample)
        if probability >= confidence and language != _NO_LANGUAGE:
            return _VARIETIES.get(language, language)
    return None


def languages(texts: Iterable[str]) -> list[str | None]:
    return [language_of(text) for text in texts]


def _sample(text: str, length: int) -> str:
    """Three stretches from across the text, so that an epigraph or an abstract does not decide."""
    if len(text) <= length:
        return text
    part = length // 3
    return " ".join(
        text[at : at + part] for at in (len(text) * sixth // 6 - part // 2 for sixth in (1, 3, 5))
    )


@cache
def _identifier() -> LanguageIdentifier:
    weights, priors, classes, moves, rows, outputs = _model()
    return LanguageIdentifier(
        weights, priors, classes.tolist(), moves.data, outputs.data, norm_probs=True, tk_row=rows.tolist()
    )


def _model() -> list[Any]:
    """The model's arrays. Unpacking them takes half a second, so they are kept unpacked and mapped."""
    packed = MODEL_DIR / MODEL_FILE
    folder = cache_folder() / f"languages-{packed.stat().st_size}"
    with suppress(OSError, ValueError, EOFError):
        return [np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS]
    weights, *others = map(np.asarray, load_model(packed))
    arrays = [weights.astype(np.float32), *others]  # Half precision would be widened for every text.
    with suppress(OSError, StylomeError):
        _keep(arrays, folder)
    return arrays


def _keep(arrays: list[Any], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in zip(_ARRAYS, arrays, strict=True):
        with replacing(folder / f"{name}.npy") as draft:
            np.save(draft, array)
