"""Two texts side by side, family by family."""

import os
import zlib

import numpy as np

from stylome.corpus import Corpus, Texts, as_corpus, joined
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.features.views.words import Words
from stylome.tasks.describe import closeness
from stylome.tasks.describe.grams import CommonGrams
from stylome.tasks.describe.habits import example
from stylome.tasks.describe.likeness import Comparison, FamilyLikeness, Point
from stylome.tasks.describe.matrix import FeatureMatrix, plain
from stylome.tasks.describe.ranges import Ranges
from stylome.tasks.describe.samples import passages
from stylome.text.analysis import Analysis
from stylome.text.normal import normalized

_FEWEST_PASSAGES, _MOST_PASSAGES, _MOST_CHARACTERS = 5, 1000, 5_000_000
_SHORTEST_PASSAGE = 50
_POINTS = 10


def compare(
    text_a: str | Texts,
    text_b: str | Texts,
    reference: Texts | None = None,
    *,
    style_only: bool = False,
    file_habits: bool = True,
    tagger: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Comparison:
    """Set two texts side by side, feature by feature.

    Args:
        text_a, text_b: A text each. Several texts on one side are joined.
        reference: Other people's texts of the same kind, to show what is usual.
        style_only, file_habits, tagger, language: The features, as for `Attributor`.

    Returns:
        How alike they are in each family, and the habits that they share or differ in.

    Example:
        >>> stylome.compare(letter, essay).summary()
    """
    sides = [as_corpus([side] if isinstance(side, str) else side) for side in (text_a, text_b)]
    pair = joined([_as_one(side, name) for side, name in zip(sides, "AB", strict=True)])
    if pair.ids[0] == pair.ids[1]:
        pair.ids = [f"{name} ({letter})" for name, letter in zip(pair.ids, "AB", strict=True)]
    choice = FeatureChoice(style_only, file_habits, tagger, language)
    if reference is None:
        analysis = choice.analyse(pair)
    else:
        analysis = _in_passages(choice.analyse(joined([pair, _others(as_corpus(reference), sides)])))
    sheet = FeatureMatrix.fitted(choice.families(), analysis)
    matrix, texts = sheet.matrix(analysis), analysis.select([0, 1])
    means = None if reference is None else Ranges.of(matrix[2:]).mean

    families, left_out = [], dict(sheet.left_out)
    strengths = np.zeros((2, len(sheet.features)))
    for family, columns in sheet.columns():
        own = matrix[:, columns]
        rows = closeness.as_fractions(family, sheet.features[columns], own)
        similarity = plain(closeness.similarities(rows[0], rows[1:2])[0])
        if similarity is None:
            left_out[family.title] = "One of the two texts gives no value."
            continue
        overlap = plain(closeness.overlap(rows[:2]))
        rank = None if overlap is None else plain(closeness.closer_than(rows))
        families.append(FamilyLikeness(family.name, family.title, family.of_file, similarity, overlap, rank))
        if not family.of_file and (family.name == Words.name or not isinstance(family, CommonGrams)):
            strengths[:, columns] = (
                closeness.by_counts(family, texts, own)
                if reference is None
                else closeness.against_reference(own[:2], own[2:])
            )

    def point(column: int) -> Point:
        feature = sheet.features[column]
        found = (
            example(sheet.families[feature.family], feature.key, texts, row, pair.ids[row]) for row in (0, 1)
        )
        mean = None if means is None else plain(means[column])
        a, b = matrix[:2, column].tolist()
        return Point(feature, a, b, mean, [one for one in found if one])

    agree, differ = (list(map(point, sheet.strongest(own)[:_POINTS])) for own in np.nan_to_num(strengths))
    ids, words = (pair.ids[0], pair.ids[1]), (int(texts.words[0]), int(texts.words[1]))
    return Comparison(
        ids,
        words,
        families,
        agree,
        differ,
        sheet.features,
        matrix[:2],
        means,
        left_out,
        pair.texts[0].split() == pair.texts[1].split(),
    )


def _as_one(side: Corpus, letter: str) -> Corpus:
    """One document. Its markup is the sum of its parts', and a date is kept only from a single text."""
    name = side.ids[0] if len(side) == 1 and side.ids != ["1"] else letter
    if not any(any(map(str.isalpha, text)) for text in side.texts):
        raise StylomeError(f"Text {name} has no words. Give two texts that have.")
    columns = side.columns if len(side) == 1 else {}
    for column, values in side.columns.items() if len(side) > 1 else ():
        if all(type(value) is int for value in values):
            columns[column] = [sum(values)]
        elif column == "conllu" and all(values):
            columns[column] = ["\n".join(values)]
    return Corpus([name], ["\n\n".join(map(normalized, side.texts))], [None], columns)


def _others(reference: Corpus, sides: list[Corpus]) -> Corpus:
    """As much of the reference as is needed, chosen by content, without the texts being compared."""
    compared = {normalized(text) for side in sides for text in side.texts}
    rows: list[int] = []
    characters = 0
    for row in sorted(
        range(len(reference)), key=lambda row: zlib.crc32(reference.texts[row].encode(errors="replace"))
    ):
        text = reference.texts[row]
        if len(rows) >= _MOST_PASSAGES or (
            characters > _MOST_CHARACTERS and len(rows) >= 10 * _FEWEST_PASSAGES
        ):
            break
        if any(map(str.isalpha, text)) and normalized(text) not in compared:
            rows.append(row)
            characters += len(text)
    return reference.select(rows)


def _in_passages(analysis: Analysis) -> Analysis:
    """The two texts whole, then the reference cut to their length, since length sets the noise."""
    sizes = np.full(len(analysis), max(2 / (1 / analysis.words[:2]).sum(), _SHORTEST_PASSAGE), float)
    sizes[:2] = np.inf
    rows, firsts, stops = passages(analysis, sizes)
    if len(rows) - 2 < _FEWEST_PASSAGES:
        raise StylomeError(
            f"The reference gives {len(rows) - 2} passages as long as these texts, and "
            f"{_FEWEST_PASSAGES} are needed. Add texts to it, or leave it out."
        )
    kept = np.r_[0, 1, np.unique(np.linspace(2, len(rows) - 1, _MOST_PASSAGES).round().astype(np.int64))]
    return analysis.cut(rows[kept], firsts[kept], stops[kept])
