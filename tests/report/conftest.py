from functools import cache

import pytest
from writers import known_texts, text_by

import stylome
from stylome.corpus import Corpus
from stylome.tasks.links import find_links
from stylome.tasks.survey import survey
from stylome.tasks.verify.evaluation import evaluate_verification

# Names that would be markup, a template, a script's own property, or illegal in XML.
NAMES = [
    '<img src=x onerror="alert(1)">',
    "</svg></text><script>alert(2)</script>",
    "__proto__",
    "{{7*7}} O'Brien \\ \x07\u202e",
]


def corpus_by(names, each, words=400):
    texts, authors = known_texts(names, each, words)
    return Corpus([f"{author}_{number}.txt" for number, author in enumerate(authors)], texts, authors)


@cache
def result_of(kind):
    known, crowd = corpus_by(NAMES, 5), corpus_by([f"Other {number}" for number in range(24)], 3, 300)
    letter = Corpus([NAMES[1]], [text_by(NAMES[0], 100) + " <script>alert(3)</script> & so on."], [None])
    several = [letter.texts[0], text_by("Stranger", 100), ""]
    essay = "\n\n".join(text_by(name, 100, 900) for name in NAMES[:2]) + " <script>alert(3)</script>"

    def profiler():
        labels = [NAMES[number // 3 % 2] for number in range(len(crowd))]
        return stylome.Profiler().fit(
            [text_by(label, seed, 150) for seed, label in enumerate(labels)], labels
        )

    return {
        "answer": lambda: stylome.Attributor().fit(known).attribute(letter)[0],
        "answers": lambda: stylome.Attributor().fit(known).attribute(several),
        "verdict": lambda: (
            stylome.Verifier().fit(corpus_by(range(24), 6, 110)).verify(known.texts[:4], letter)
        ),
        "verdicts": lambda: stylome.Verifier().verify_each(known.texts[:4], several),
        "clustering": lambda: stylome.Clusterer(words=[20, 50, 100]).cluster(known),
        "changes": lambda: stylome.ChangeDetector().detect(essay, known),
        "description": lambda: stylome.describe(known),
        "comparison": lambda: stylome.compare(known.select([0]), letter, crowd),
        "evaluation": lambda: stylome.compare_methods(
            known, None, ["default", "burrows"], folds=2, paper=True
        ),
        "verification_scores": lambda: evaluate_verification(crowd, ["fused", "single"]),
        "profiler": lambda: profiler().validation_,
        "profiles": lambda: profiler().profile(letter),
        "pca": lambda: stylome.pca(known),
        "contrast": lambda: stylome.contrast(known[:5], known[5:10], letter),
        "rolling": lambda: stylome.rolling(known, essay),
        "impostors": lambda: stylome.impostors(known, letter, iterations=10),
        "unmasking": lambda: stylome.unmask(known, essay, chunk=150, rounds=2),
        "links": lambda: find_links(known),
        "survey": lambda: survey([known]),
    }[kind]()


@pytest.fixture(scope="session")
def result():
    return result_of


@pytest.fixture(scope="session")
def report():
    return cache(lambda kind: result_of(kind).to_html())


@pytest.fixture(scope="session")
def names():
    return NAMES
