"""What marks each author of a corpus."""

import os
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from stylome import progress
from stylome.corpus import Corpus, Texts, as_corpus, author_name
from stylome.errors import StylomeError
from stylome.features.choice import FeatureChoice
from stylome.features.family import Measures
from stylome.features.grammar.gender import first_person
from stylome.tasks.describe.habits import HabitFinder
from stylome.tasks.describe.matrix import FeatureMatrix
from stylome.tasks.describe.portraits import Description, Portrait
from stylome.tasks.describe.ranges import Population, Ranges
from stylome.tasks.describe.samples import samples_of
from stylome.tasks.describe.zeta import Zeta
from stylome.text.analysis import Analysis

MOST_AUTHORS = 1000
_UNNAMED = "(unnamed)"


def describe(
    corpus: Texts,
    authors: Iterable[Any] | None = None,
    *,
    author: Any = None,
    by: str | None = None,
    style_only: bool = False,
    file_habits: bool = True,
    tagger: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Description:
    """What marks each author beside all the others.

    Args:
        corpus: A Corpus, or a list of texts with `authors`.
        author: Describe this one alone.
        by: A column of groups to describe in place of the authors.
        style_only, file_habits, tagger, language: The features, as for `Attributor`.

    Returns:
        Each one's most telling habits, with their rates and examples.

    Example:
        >>> stylome.describe(stylome.read("known/"), author="Ann").summary()
    """
    corpus = _by_author(as_corpus(corpus, authors), by)
    names = list(dict.fromkeys(map(str, corpus.authors)))
    wanted = _wanted(names, author)
    numbers = {name: number for number, name in enumerate(names)}
    labels = np.array([numbers[str(name)] for name in corpus.authors])

    choice = FeatureChoice(style_only, file_habits, tagger, language)
    analysis = choice.analyse(corpus)
    sheet = FeatureMatrix.fitted(
        [family for family in choice.families() if isinstance(family, Measures)], analysis
    )
    samples = samples_of(analysis, labels, sheet)
    population, zeta = Population(samples.matrix), Zeta(analysis, labels)
    finder = HabitFinder(sheet, samples, population, corpus.ids)
    genders = _first_person(analysis, labels) if "gender" in sheet.families else {}

    def portrait(number: int) -> Portrait:
        rows = slice(*samples.offsets[number : number + 2].tolist())
        own = replace(Ranges.of(samples.matrix[rows]), mean=samples.pooled(number))
        contrast = replace(population.contrast(rows), others=samples.pooled_others(number))
        words = analysis.words[labels == number]
        advance(1)
        return Portrait(
            names[number],
            len(words),
            int(words.sum()),
            rows.stop - rows.start,
            finder.habits(number, names[number], own, contrast),
            *zeta.markers(number),
            commonest=zeta.commonest(number),
            first_person=genders.get(number, {}),
            ranges=own,
            consistency=population.consistency(own),
            uncommon=contrast.uncommon,
            others=contrast.others,
        )

    with progress.stage("Describing", len(wanted)) as advance:
        portraits = list(map(portrait, wanted))
    whole = replace(population.ranges, mean=samples.pooled())
    return Description(sheet.features, whole, portraits, len(names) > 1, sheet.left_out)


def _by_author(corpus: Corpus, by: str | None) -> Corpus:
    """The texts that have a word, each with a name, in an order that depends on their content alone."""
    labels = map(author_name, corpus.column(by) if by else corpus.authors)
    corpus = as_corpus(corpus, [_UNNAMED if label is None else str(label) for label in labels])
    rows = [row for row, text in enumerate(corpus.texts) if any(map(str.isalpha, text))]
    if not rows:
        raise StylomeError("The texts have no words to describe. Give at least one that has.")
    return corpus.select(
        sorted(rows, key=lambda row: (corpus.authors[row], corpus.texts[row], corpus.ids[row]))
    )


def _wanted(names: list[str], author: Any) -> list[int]:
    if author is None:
        if len(names) > MOST_AUTHORS:
            raise StylomeError(
                f"There are {len(names):,} authors; at most {MOST_AUTHORS:,} are described at once. "
                "Name one with --author, or group them with --by."
            )
        return list(range(len(names)))
    name = str(author_name(author))
    alike = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    if len(alike) != 1:
        nearest = get_close_matches(name, names, 8, 0)
        raise StylomeError(f"No text with words is by {name!r}. The nearest names are: {', '.join(nearest)}.")
    return [names.index(alike[0])]


def _first_person(analysis: Analysis, labels: np.ndarray) -> dict[int, dict[str, list[str]]]:
    sentences: dict[int, dict[str, list[str]]] = {}
    for label, statements in zip(labels.tolist(), first_person(analysis), strict=True):
        for statement in statements:
            sentences.setdefault(label, {}).setdefault(statement.gender, []).append(statement.sentence)
    return sentences
