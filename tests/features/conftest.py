import pytest

from stylome.corpus import Corpus
from stylome.features.choice import FeatureChoice
from stylome.text.analysis import analyse


@pytest.fixture
def measured():
    """A family's values for one text or analysis, by name; rates are turned back into counts."""

    def measure(family, text):
        analysis = analyse([text]) if isinstance(text, str) else text
        values = family.fit(analysis).measure(analysis)[0]
        unit = getattr(family, "unit", lambda key: "")
        scales = [analysis.words[0] / 1000 if "1,000" in unit(key) else 1 for key in range(len(values))]
        named = zip(family.names, values * scales, strict=True)
        return {name: round(float(value), 2) for name, value in named if abs(value) > 0}

    return measure


@pytest.fixture
def conllu():
    """CoNLL-U from sentences of words written as form/lemma/class/head/relation/features."""

    def written(*sentences):
        lines = []
        for sentence in sentences:
            words = [[*word.split("/"), "_"] for word in sentence.split()]
            for number, (form, lemma, word_class, head, relation, features, *_) in enumerate(words, 1):
                joined = (number < len(words) and words[number][0] in ".,“") or form == "„"
                notes = "SpaceAfter=No" if joined else "_"
                lines.append(
                    f"{number}\t{form}\t{lemma}\t{word_class}\t_\t{features}\t{head}\t{relation}\t_\t{notes}"
                )
            lines.append("")
        return "\n".join(lines) + "\n"

    return written


@pytest.fixture
def tagged(conllu):
    from stylome.ingest.conllu import documents

    def analysis(*sentences):
        [(_, text, annotation)] = documents(conllu(*sentences), "test")
        return FeatureChoice().analyse(Corpus(["1"], [text], [None], {"conllu": [annotation]}))

    return analysis
