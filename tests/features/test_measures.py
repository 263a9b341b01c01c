"""Each family that needs no tagger, on texts small enough to work out on paper."""

import random
import textwrap
from collections import Counter
from datetime import date, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import text_by

import stylome
from stylome.corpus import Corpus
from stylome.engine.representation import Vectorizer
from stylome.features import catalogue
from stylome.features.choice import FeatureChoice
from stylome.features.family import Measures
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
from stylome.features.measures.spelling import Spelling, dictionary_for
from stylome.features.measures.stop_words import StopWords
from stylome.features.measures.typesetting import Typesetting
from stylome.features.measures.typography import Typography
from stylome.features.measures.word_length import WordLength
from stylome.features.tally import Found, Tally
from stylome.text.analysis import analyse

PAPER = [
    (
        WordLength,
        "Já mám žlutý dům 2024.",
        {
            "words of 2 letters": 25,
            "words of 3 letters": 50,
            "words of 5 letters": 25,
            "mean letters per word": 3.25,
            "deviation of letters per word": 1.09,
        },
    ),
    (WordLength, "inconstitucionalmente", {"words of 15 or more letters": 100, "mean letters per word": 21}),
    (
        SentenceLength,
        "O Sr. Silva   chegou muito cedo. Saiu!",
        {
            "sentences of 1-3 words": 50,
            "sentences of 4-6 words": 50,
            "mean words per sentence": 3.5,
            "deviation of words per sentence": 2.5,
            "sentences of 1-19 characters": 50,
            "sentences of 20-39 characters": 50,
            "mean characters per sentence": 17.5,
            "deviation of characters per sentence": 12.5,
        },
    ),
    (
        Clauses,
        "Vím, že stojí 2,50 – snad. „Ne!“ řekla.",
        {
            "clauses of 1 word": 80,
            "clauses of 4 words": 20,
            "mean words per clause": 1.6,
            "deviation of words per clause": 1.2,
            "sentences of 2 clauses": 50,
            "sentences of 3 clauses": 50,
            "mean clauses per sentence": 2.5,
            "deviation of clauses per sentence": 0.5,
        },
    ),
    (
        ParagraphLength,
        "Um dois. Três quatro.\n\nCinco seis.",
        {
            "paragraphs of 1-9 words": 100,
            "mean words per paragraph": 3,
            "deviation of words per paragraph": 1,
            "paragraphs of 1 sentence": 50,
            "paragraphs of 2 sentences": 50,
            "mean sentences per paragraph": 1.5,
            "deviation of sentences per paragraph": 0.5,
        },
    ),
    (StopWords, "Ten pes a ten kůň, 7 a TEN.", {"“ten”": 3, "“a”": 2, "“pes”": 1, "“kůň”": 1}),
    (
        Punctuation,
        "Bem... disse-lhe: “sim” (ou não) — custa 3,50; fim, já?! Sim…",
        {
            "commas": 1,
            "semicolons": 1,
            "colons": 1,
            "question marks": 1,
            "exclamation marks": 1,
            "runs of ! or ?": 1,
            "ellipses": 2,
            "dashes": 1,
            "hyphens inside words": 1,
            "round brackets": 1,
            "double quotation marks": 2,
        },
    ),
    (
        Typography,
        'He said "no," and Ann didn’t--NEVER. then - at 3.5',
        {
            "dashes after a space": 1,
            "dashes joined to a word": 1,
            "commas and stops inside closing quotes": 1,
            "points inside numbers": 1,
            "sentences begun in lower case": 1,
            "capitalised words inside sentences": 1,
            "words in capitals": 1,
            "numbers in digits": 2,
            "words with an apostrophe": 1,
        },
    ),
    (
        Typesetting,
        "„Šel v\u00a0noci“ – a zmizel…  Kam?",
        {
            "curly double quotes": 1,
            "low opening quotes": 1,
            "en dashes": 1,
            "ellipses as one character": 1,
            "no-break spaces": 1,
        },
    ),
    (
        Emoticons,
        "ahoj :-) tak ;) xD 😀👍🏽 🇨🇿🇧🇷 ne ❤️ Note:Dogs http://a.cz see:(1) © <3",
        {
            "smiles :)": 1,
            "winks ;)": 1,
            "emoticons with a nose :-)": 1,
            "hearts <3": 1,
            "laughs xD": 1,
            "emoji": 5,
            "face emoji": 1,
            "heart emoji": 1,
            "hand emoji": 1,
            "emoji straight after another": 2,
        },
    ),
    (
        Slips,
        "Je to to moc ,ale hezkééé.Ano , opravdu ! Ludvík XIII",
        {
            "spaces before a comma or full stop": 1,
            "spaces before ! ? : or ;": 1,
            "commas with no space after": 1,
            "sentences with no space after": 1,
            "doubled words": 1,
            "words with a letter tripled": 1,
        },
    ),
    (
        Repetition,
        "O tempo passa e o tempo fica, fica. O fim.",
        {
            "words repeated within a sentence": 3,
            "words of 5 or more letters repeated within a sentence": 1,
            "words repeated within 3 words": 1,
            "word pairs repeated within a sentence": 1,
            "sentences that begin like the one before": 1,
        },
    ),
    (Richness, "a b a c a b", {"Yule's K": 2666.67}),  # 8 of the 30 ordered pairs match.
    (
        Layout,
        "Úkoly\n\n- jedna #práce\n- dvě @eva https://a.cz",
        {
            "bulleted lines": 2,
            "web addresses": 1,
            "hashtags": 1,
            "@ mentions": 1,
            "line breaks": 2,
            "blank lines": 1,
        },
    ),
]


@pytest.mark.parametrize(("family", "text", "expected"), PAPER)
def test_values_worked_out_on_paper(measured, family, text, expected):
    assert measured(family(), text) == expected


@pytest.mark.parametrize(
    ("language", "text", "wrong"),
    [
        ("cs", "Včera jsme bily v Brně a vyděli hrad Špilberk.", ["vyděli"]),
        ("pt-BR", "Eu quero dá-lo com excessão de www.exemplo.br hoje.", ["excessão"]),
        ("en", "We didn’t recieve the 2nd letter.", ["recieve"]),
    ],
)
def test_misspellings(language, text, wrong):
    family = Spelling(language)
    if not dictionary_for(family.language):
        pytest.skip(f"needs the Hunspell dictionary for {language}")
    assert [text[start:end] for start, end in family.places(analyse([text]), 0, 0)] == wrong


@pytest.mark.parametrize(
    ("language", "text", "bare"),
    [("cs", "Uz jsem to říkal, ze nevim.", ["Uz", "nevim"]), ("pt", "Voce não e ninguem.", ["ninguem"])],
)
def test_missing_diacritics(language, text, bare):
    found = [text[start:end] for start, end in Diacritics(language).places(analyse([text]), 0, 0)]
    assert set(bare) <= set(found) <= {*bare, "Voce"}


def test_what_is_not_there_is_left_out_with_the_reason():
    space = Vectorizer(FeatureChoice(file_habits=True, language="xx").families())
    space.fit(analyse(["Some text."]))
    assert "No Hunspell dictionary" in space.left_out["Spelling"]
    assert "tagger" in space.left_out["Morphology"]
    assert {"Missing diacritics", "Formatting richness", "Publishing time"} <= space.left_out.keys()


def test_publishing_time_takes_only_what_a_date_tells():
    dates = ["2024-03-01T23:15:00+01:00", "2024-03-02", date(2024, 3, 3), datetime(2024, 3, 4), "1813", None]
    matrix = PublishingTime().measure(analyse(Corpus([""] * 6, ["a"] * 6, [None] * 6, {"date": dates})))
    shown = [[PublishingTime.names[key] for key in np.flatnonzero(row == 100)] for row in matrix]
    days = [[f"published on a {day}"] for day in ("Saturday", "Sunday", "Monday")]
    assert shown == [["published 23:00-23:59", "published on a Friday"], *days, [], []]
    assert np.isnan(matrix[1:, :24]).all() and np.isnan(matrix[4:]).all()


def test_formatting_counts_markup_and_ignores_other_columns_of_that_name(measured):
    corpus = Corpus(
        ["1"], ["a b c d"], [None], {"bold": [2], "italic": [0], "links": ["see x"], "lists": [1]}
    )
    expected = {"stretches in bold": 2, "lists": 1, "kinds of formatting used": 2}
    assert measured(Formatting(), analyse(corpus)) == expected


def test_neighbouring_word_lengths_count_as_close():
    def text(*counts):
        return " ".join(" ".join(["x" * length] * count) for length, count in enumerate(counts, 1))

    def similarity(other):
        families = stylome.compare(text(3, 7, 0), other).families
        return next(one.similarity for one in families if one.family == "word_length")

    assert similarity(text(7, 3, 0)) > similarity(text(0, 6, 4))  # Both are 0.8 away, bin by bin.


@given(st.lists(st.lists(st.sampled_from("abcdefghijklmnop"), max_size=70), min_size=1, max_size=3))
def test_richness_equals_the_mean_over_every_window(texts):
    matrix = Richness().measure(analyse([" ".join(words) for words in texts]))
    for words, row in zip(texts, matrix, strict=True):
        for size, pair in ((20, row[:2]), (50, row[2:4])):
            windows = [list(Counter(words[at : at + size]).values()) for at in range(len(words) - size + 1)]
            expected = np.mean([(len(one), one.count(1)) for one in windows], axis=0) if windows else np.nan
            np.testing.assert_allclose(pair, expected)


def test_richness_does_not_drift_with_length():
    draw = random.Random(0)
    vocabulary, weights = [f"w{rank}" for rank in range(3000)], [1 / rank for rank in range(1, 3001)]
    short = Richness().measure(
        analyse([" ".join(draw.choices(vocabulary, weights, k=250)) for _ in range(200)])
    )
    long = Richness().measure(analyse([" ".join(draw.choices(vocabulary, weights, k=50_000))]))
    np.testing.assert_allclose(short.mean(axis=0), long[0], rtol=0.04)


def test_a_small_corpus_takes_its_common_words_from_the_named_language():
    assert {"“se”", "“že”"} <= set(StopWords("cs").fit(analyse(["Krátký text."])).names)


def measures(**options):
    families = FeatureChoice(**options).families()
    return [
        family for family in families if isinstance(family, Measures) and not family.missing(analyse(["a"]))
    ]


def test_how_a_file_was_saved_changes_no_deciding_measure():
    plain = text_by("Ann", words=600).replace(" the ", ' "the" ').replace(" it ", " it's - so... ")
    curly = plain.replace('"the"', "“the”").replace("'", "’").replace(" - ", " – ").replace(" a ", " a\u00a0")
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, 72)) for part in plain.split("\n\n"))
    analysis = analyse([plain, curly, wrapped, plain.replace("\n\n", "\n"), plain.replace(". ", ".  ")])
    for family in measures():
        matrix = family.fit(analysis).measure(analysis)
        np.testing.assert_allclose(matrix, matrix[[0] * len(matrix)], err_msg=family.name)


def test_a_long_text_without_line_breaks_has_no_paragraph_length():
    flattened = text_by("Ann").replace("\n\n", " ")
    assert np.isnan(ParagraphLength().measure(analyse([flattened]))).all()


PIECES = st.sampled_from([*"aAžž1 .,!?-—:;)(\"'’\n\t…😀中", "🇨", "the ", "\u0301", "\n\n", "www"])


@given(st.lists(st.lists(PIECES, max_size=25).map("".join), min_size=1, max_size=4))
def test_any_text_measures_the_same_alone_and_in_a_batch(texts):
    analysis = analyse(texts)
    for family in measures(file_habits=True):
        together = family.fit(analyse(["the a ž"])).measure(analysis)
        assert not np.isinf(together).any()
        for text, row in zip(texts, together, strict=True):
            np.testing.assert_allclose(
                family.measure(analyse([text]))[0], row, atol=1e-6, err_msg=family.name
            )


def test_places_point_into_the_right_text():
    analysis = analyse(["No; never.", "", "So; so; the the end."])
    semicolons = Punctuation().places(analysis, 2, Punctuation.names.index("semicolons"))
    assert semicolons == [(2, 3), (6, 7)]
    assert Slips().places(analysis, 2, Slips.names.index("doubled words")) == [(8, 15)]
    assert WordLength().places(analysis, 0, 4) == [(4, 9)]
    assert WordLength().places(analysis, 1, 4) == []


def test_an_added_family_reaches_every_task(monkeypatch):
    class Numbers(Tally):
        name, title, names = "numbers", "Numbers", ("numbers",)

        def find(self, analysis):
            numbers = np.flatnonzero(analysis.kinds == 3)
            return Found.at(analysis, numbers, np.zeros_like(numbers))

    monkeypatch.setattr(catalogue, "FAMILIES", [*catalogue.FAMILIES, Numbers])
    assert "numbers" in [family.name for family in FeatureChoice().families()]
    assert stylome.feature_table(["1 a 2 b"])["numbers: numbers (per 1,000 words)"].item() == 500
