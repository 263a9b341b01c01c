"""Every feature family. Append a class to `FAMILIES` and each task picks it up."""

import os

from stylome.features.embedding import Embedding
from stylome.features.family import Family
from stylome.features.grammar.class_pairs import ClassPairs
from stylome.features.grammar.class_repetition import ClassRepetition
from stylome.features.grammar.gender import Gender
from stylome.features.grammar.morphology import Morphology
from stylome.features.grammar.patterns import ClassPatterns, RelationPatterns, TagPatterns
from stylome.features.grammar.relations import Relations
from stylome.features.grammar.stop_lemmas import StopLemmas
from stylome.features.grammar.trees import Trees
from stylome.features.grammar.word_classes import WordClasses
from stylome.features.language import OfLanguage
from stylome.features.measures.clauses import Clauses
from stylome.features.measures.diacritics import Diacritics
from stylome.features.measures.emoticons import Emoticons
from stylome.features.measures.formatting import Formatting
from stylome.features.measures.layout import Layout
from stylome.features.measures.paragraph_length import ParagraphLength
from stylome.features.measures.publishing_time import PublishingTime
from stylome.features.measures.punctuation import Punctuation
from stylome.features.measures.repetition import Repetition
from stylome.features.measures.richness import Richness
from stylome.features.measures.sentence_length import SentenceLength
from stylome.features.measures.slips import Slips
from stylome.features.measures.spelling import Spelling
from stylome.features.measures.stop_words import StopWords
from stylome.features.measures.typesetting import Typesetting
from stylome.features.measures.typography import Typography
from stylome.features.measures.word_length import WordLength
from stylome.features.views.characters import Characters
from stylome.features.views.edges import Edges
from stylome.features.views.masked import Masked
from stylome.features.views.pauses import Pauses
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words

FAMILIES: list[type[Family]] = [
    Characters,
    Words,
    Masked,
    Shapes,
    Pauses,
    Edges,
    Embedding,
    StopWords,
    WordLength,
    SentenceLength,
    Clauses,
    ParagraphLength,
    Punctuation,
    Typography,
    Emoticons,
    Slips,
    Spelling,
    Diacritics,
    Richness,
    Repetition,
    WordClasses,
    ClassPairs,
    Morphology,
    StopLemmas,
    ClassRepetition,
    Trees,
    Relations,
    Gender,
    ClassPatterns,
    TagPatterns,
    RelationPatterns,
    Typesetting,
    Layout,
    Formatting,
    PublishingTime,
]


def deciding_families(
    style_only: bool = False,
    file_habits: bool = False,
    language: str | None = None,
    encoder: str | os.PathLike[str] | None = None,
) -> list[Family]:
    """New instances of the families that a decision may rest on."""

    def made(family: type[Family]) -> Family:
        if issubclass(family, Embedding):
            return family(encoder, style_only)
        return family(language) if issubclass(family, OfLanguage) else family()

    return [
        made(family)
        for family in FAMILIES
        if not (style_only and family.topical) and (file_habits or not family.of_file)
    ]
