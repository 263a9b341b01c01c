"""The grammatical gender in which a writer speaks of themself: "byla jsem", "я была", "estou cansada"."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in
from stylome.features.tally import Found, Tally
from stylome.text.analysis import Analysis
from stylome.text.speech import quoted_spans
from stylome.text.tags import CLASS, RELATION, Tags
from stylome.text.vocabulary import Vocabulary

GENDERS = ("female", "male")

_VERBS = (CLASS["VERB"], CLASS["AUX"])
_HELPERS = (RELATION["aux"], RELATION["cop"])
_BETWEEN_CLAUSES = (CLASS["PUNCT"], CLASS["CCONJ"], CLASS["SCONJ"])
_PARTICIPLE = re.compile("[lłл][aа]?$")
# After "have" a participle is masculine whoever speaks: "tenho falado", "j'ai mangé".
_HAVE = frozenset("avoir avere haber haver ter avea имам има".split())
# Adjectives with one form for both genders, which a tagger can only guess at.
_EPICENE = ("e", "í", "a", "al", "el", "il", "ul", "z", "ar", "or", "em", "im", "um", "ble", "les", "ú")
_FEMININE = ("a", "á", "ă", "ą", "e", "а", "я", "ой")


@dataclass(frozen=True)
class Statement:
    """`sentence` stands at characters start..end of its text; `word` in it shows the gender."""

    gender: str
    word: str
    sentence: str
    start: int
    end: int


def first_person(analysis: Analysis) -> list[list[Statement]]:
    """For each text, its sentences outside quoted speech in which the first person shows one gender."""
    tags = tags_in(analysis)
    shown: dict[int, dict[str, int]] = {}
    speech: dict[int, list[int]] = {}
    for speaker in _speakers(tags):
        row = int(tags.owners[speaker])
        sentence = int(np.searchsorted(tags.sentence_offsets, speaker, "right")) - 1
        reading = _Sentence(tags, analysis.texts[row], range(*tags.sentence_offsets[sentence : sentence + 2]))
        if genders := reading.genders(reading.agreeing_with(speaker)) or reading.genders(
            reading.beside(speaker)
        ):
            if row not in speech:
                speech[row] = [edge for span in quoted_spans(analysis.texts[row]) for edge in span]
            if bisect_right(speech[row], tags.starts[speaker]) % 2 == 0:
                shown[sentence] = genders | shown.get(sentence, {})

    statements: list[list[Statement]] = [[] for _ in analysis.texts]
    for sentence, genders in shown.items():
        if len(genders) == 1:
            [(gender, word)] = genders.items()
            first, stop = tags.sentence_offsets[sentence : sentence + 2]
            text, start, end = (
                analysis.texts[tags.owners[word]],
                int(tags.starts[first]),
                int(tags.ends[stop - 1]),
            )
            form = text[tags.starts[word] : tags.ends[word]]
            statements[tags.owners[word]].append(Statement(gender, form, text[start:end], start, end))
    return statements


def _speakers(tags: Tags) -> list[int]:
    """The words in the first person singular."""
    codes = Vocabulary.of(tags.features)[0].keys.tolist()
    first = [code for code in codes if {"Person=1", "Number=Sing"} <= set(tags.names[code].split("|"))]
    return np.flatnonzero(np.isin(tags.features, first)).tolist()


@dataclass
class _Sentence:
    tags: Tags
    text: str
    words: range

    def form(self, word: int) -> str:
        return self.text[self.tags.starts[word] : self.tags.ends[word]].lower()

    def lemma(self, word: int) -> str:
        return self.tags.names[self.tags.lemmas[word]]

    def values(self, word: int, feature: str) -> list[str]:
        """A form may be ambiguous, as "byla" is Gender=Fem,Neut."""
        pairs = (pair.partition("=") for pair in self.tags.names[self.tags.features[word]].split("|"))
        return [value for name, _, values in pairs if name == feature for value in values.split(",")]

    def agreeing_with(self, speaker: int) -> Iterator[int]:
        """The predicate of the speaker's clause, and its auxiliaries."""
        tags = self.tags
        relation, is_verb = tags.relations[speaker], tags.classes[speaker] in _VERBS
        if is_verb and self.form(speaker).endswith("a"):  # "era" and "estaba" are the third person too.
            return
        nominative = "Nom" in (self.values(speaker, "Case") or ["Nom"]) and not self.values(speaker, "Poss")
        if not is_verb and not (relation == RELATION["nsubj"] and nominative):
            return
        predicate = speaker if is_verb and relation not in _HELPERS else int(tags.heads[speaker])
        if predicate < 0:
            return
        helpers = [
            word for word in self.words if tags.heads[word] == predicate and tags.relations[word] in _HELPERS
        ]
        with_have = any(self.lemma(word) in _HAVE for word in helpers)
        for word in (predicate, *helpers):
            if tags.classes[word] == CLASS["ADJ"] or (tags.classes[word] in _VERBS and not with_have):
                yield word

    def beside(self, speaker: int) -> list[int]:
        """Where the parser slipped: a Slavic auxiliary belongs to the only l-participle in its clause."""
        classes = self.tags.classes
        if classes[speaker] != CLASS["AUX"]:
            return []
        clause = [
            word
            for side in (range(speaker - 1, self.words.start - 1, -1), range(speaker + 1, self.words.stop))
            for word in takewhile(lambda word: classes[word] not in _BETWEEN_CLAUSES, side)
            if classes[word] in _VERBS and _PARTICIPLE.search(self.form(word))
        ]
        return clause if len(clause) == 1 else []

    def genders(self, words: Iterable[int]) -> dict[str, int]:
        return {gender: word for word in words if (gender := self.gender(word))}

    def gender(self, word: int) -> str | None:
        genders, form = self.values(word, "Gender"), self.form(word)
        if "Sing" not in self.values(word, "Number") or ("Fem" in genders) == ("Masc" in genders):
            return None
        is_adjective = self.tags.classes[word] == CLASS["ADJ"]
        if "Fem" in genders:
            return (
                "female"
                if form.endswith(_FEMININE) and not (is_adjective and form == self.lemma(word))
                else None
            )
        return None if form.endswith(_EPICENE if is_adjective else ("a", "а")) else "male"


class Gender(Tagged, Tally):
    name = "gender"
    title = "First-person gender"
    needs = ("features", "trees")
    names = ("first-person sentences in the feminine", "first-person sentences in the masculine")

    def find(self, analysis: Analysis) -> Found:
        rows = [
            (row, GENDERS.index(statement.gender), statement.start, statement.end)
            for row, own in enumerate(first_person(analysis))
            for statement in own
        ]
        return Found(*np.array(rows, np.int64).reshape(-1, 4).T)
