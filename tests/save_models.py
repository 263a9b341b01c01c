"""Save a small model of each kind, and the numbers that it gives: python tests/save_models.py

It writes the folder of the current format, and leaves alone each model that is there already. Run it for
each new format or kind, and keep the older folders.
"""

import json
import re
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
from writers import FUNCTION_WORDS, known_texts, text_by

import stylome
from stylome.saving import FORMAT
from stylome.tasks.changes import trained
from stylome.tasks.classic.methods import classic_method

MODELS = Path(__file__).parent / "models"
ASKED = [text_by(name, 100, 80) for name in ("Ann", "Ben", "Cat")]
ESSAY = [text_by(name, 100 + at, 40) for at, name in enumerate("AABB")]


def tagged(texts):
    """A corpus with made-up CoNLL-U, in which a word's spelling fixes its tags."""

    def line(number, word):
        code = zlib.crc32(word.encode())
        kind = (("DET", "ADP") if word in FUNCTION_WORDS else ("NOUN", "VERB"))[code % 2]
        tags = f"{kind}\t_\tNumber={('Sing', 'Plur')[code % 3 == 0]}"
        relation = "obj" if number > 1 else "root"
        return f"{number}\t{word}\t{word.lower()}\t{tags}\t{number - 1}\t{relation}\t_\t_\n"

    def annotation(text):
        sentences = (re.findall(r"\w+|\S", sentence) for sentence in re.split(r"(?<=[.!?])\s+", text))
        return "".join("".join(line(*word) for word in enumerate(words, 1)) + "\n" for words in sentences)

    ids = [str(number) for number in range(len(texts))]
    return stylome.Corpus(ids, texts, [None] * len(texts), {"conllu": list(map(annotation, texts))})


def numbers(name, model):
    """What the model gives for the questioned texts; None where that rests on built-in calibrations."""
    asked = tagged(ASKED) if name.endswith("-tagged") else ASKED
    match name.partition("-")[0]:
        case "Delta" | "FuzzyFingerprint" | "Tuned":
            return model.decision_function(asked).tolist()
        case "Profiler":
            return model.predict_proba(asked).tolist()
        case "FeatureTransformer":
            return np.round(model.transform(asked)[0], 6).tolist()
        case "Clusterer":
            return model.labels_.tolist()
        case "ChangeDetector" if name.endswith("-trained"):
            return model.predict_proba([ESSAY])
    return None


def detector(documents, words, **options):
    writers = ["AABB", "AAAA"] * (documents // 2)
    texts = [
        [text_by(name, f"{seed} {at}", words) for at, name in enumerate(own)]
        for seed, own in enumerate(writers)
    ]
    # A tiny population keeps the file small, and ample boundaries keep the built-in probabilities out of it.
    with mock.patch.multiple(trained, _POPULATION=8, _AMPLE_BOUNDARIES=0):
        return stylome.ChangeDetector(**options).fit(texts, [[0, 1, 0], [0, 0, 0]] * (documents // 2))


def recipes():
    two, three = (known_texts(["Ann", "Ben", "Cat"][:count], each=6, words=60) for count in (2, 3))
    numbered = [ord(author[0]) for author in three[1]]
    return {
        "Attributor": lambda: stylome.Attributor().fit(*two),
        "Verifier": lambda: stylome.Verifier().fit(*known_texts("ABCDEFGH", each=2, words=80)),
        "StyleEncoder": lambda: stylome.StyleEncoder(style_only=True),
        "ChangeDetector": lambda: detector(40, 40),
        "ChangeDetector-trained": lambda: detector(150, 20, style_only=True),
        "Clusterer": lambda: stylome.Clusterer(authors=3, words=[30, 40], distance="cosine").fit(three[0]),
        "Delta": lambda: stylome.Delta().fit(*two),
        "Delta-wordlist": lambda: stylome.Delta(wordlist=["the", "of", "and", "to", "in"]).fit(*two),
        "Delta-by-author": lambda: stylome.Delta("eder", 30, "words", "author").fit(three[0], numbered),
        "FeatureTransformer": lambda: stylome.FeatureTransformer(file_habits=True).fit(two[0]),
        "FeatureTransformer-tagged": lambda: stylome.FeatureTransformer(style_only=True).fit(tagged(two[0])),
        "FuzzyFingerprint": lambda: stylome.FuzzyFingerprint().fit(*known_texts(["Ann", "Ben"])),
        "Profiler": lambda: stylome.Profiler().fit(*two),
        "Profiler-tagged": lambda: stylome.Profiler(style_only=True).fit(tagged(three[0]), three[1]),
        **{
            f"Tuned-{name}": lambda name=name: classic_method(name, words=30).fit(*three)
            for name in ("svm", "knn", "bayes")
        },
    }


def save(models):
    folder = MODELS / f"format{FORMAT}"
    folder.mkdir(exist_ok=True)
    for name, fit in models.items():
        path = folder / f"{name}.model"
        model = stylome.load(path) if path.exists() else fit()
        if not path.exists():
            model.save(path)
        if not path.with_suffix(".json").exists() and (given := numbers(name, model)) is not None:
            path.with_suffix(".json").write_text(json.dumps(given) + "\n")


if __name__ == "__main__":
    save(recipes())
