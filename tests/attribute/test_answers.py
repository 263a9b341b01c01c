import random
import re
import textwrap
import unicodedata

import pytest
from writers import known_texts, text_by

import stylome

AUTHORS = ["Ann", "Ben", "Cat", "Dan", "Eve"]
RUSSIAN = (
    "Вчера вечером мы долго гуляли по старому городу и говорили о том, как быстро проходит лето. "
    "Потом начался дождь, и нам пришлось спрятаться в маленьком кафе возле моста."
)
CZECH = "dům řeka ráno dopis zahrada cesta dítě že se na je ale když protože ještě už jsem byl není".split()


def czech(seed, words=300):
    return " ".join(random.Random(seed).choices(CZECH, k=words)) + "."


@pytest.fixture(scope="module")
def model():
    return stylome.Attributor().fit(*known_texts(AUTHORS))


def test_names_candidates_and_declines_outsiders(model):
    answers = model.attribute([text_by(author, 100) for author in [*AUTHORS, *"UVWXYZ"]])
    assert [answer.author for answer in answers] == AUTHORS + [None] * 6
    for answer in answers:
        assert sum(share for _, share in answer.ranking) + answer.other == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "empty"),
        ("🙂🙂 🎉 " * 30, "no words"),
        ("I will be there at five.", "too little text"),
        ("the house " * 200, "repeats a few words"),
        (RUSSIAN, "another language (ru)"),
        (text_by("Ann", 0), "copy of 1"),
    ],
)
def test_unusable_text_gets_no_name_even_in_a_closed_set(text, reason):
    model = stylome.Attributor(closed=True, threshold=0).fit(*known_texts(AUTHORS[:2]))
    [answer] = model.attribute([text])
    assert (answer.author, answer.ranking) == (None, [])
    assert reason in answer.reason
    assert model.predict([text])[0] in AUTHORS


def test_a_pasted_passage_makes_no_name(model):
    [answer] = model.attribute([text_by("Ann", 1)[:1200] + "\n\n" + text_by("Ben", 100, 200)])
    assert answer.ranking[0][0] == "Ben"
    assert answer.evidence.shared[0][0] == 0
    assert "not weighed" in answer.cautions[0]


def test_a_rare_language_makes_no_name():
    texts, authors = known_texts(AUTHORS)
    model = stylome.Attributor().fit(texts + [czech(seed) for seed in range(4)], authors + ["Jan"] * 4)
    [answer] = model.attribute([czech(9)])
    assert answer.author is None
    assert "only one candidate writes" in answer.reason

    both = stylome.Attributor().fit(texts + [czech(seed) for seed in range(8)], authors + ["Jan", "Eva"] * 4)
    [answer] = both.attribute([czech(9)])
    assert answer.author is None
    assert {name for name, _ in answer.ranking} == {"Jan", "Eva"}


def test_file_habits_change_nothing(model):
    def resaved(text):
        wrapped = "\n\n".join(textwrap.fill(paragraph, 66) for paragraph in text.split("\n\n"))
        return "\ufeff" + unicodedata.normalize("NFD", wrapped).replace("\n", "\r\n")

    texts, authors = known_texts(AUTHORS)
    other = stylome.Attributor().fit(
        [resaved(text) if author == "Ben" else text for text, author in zip(texts, authors, strict=True)],
        authors,
    )
    asked = [text_by("Ann", 100, 80), text_by("Zed", 100)]
    assert other.predict_proba([resaved(text) for text in asked]) == pytest.approx(
        model.predict_proba(asked), abs=0.02
    )


def test_the_prior_and_the_closed_set(model):
    text = [text_by("Zed", 100, 100)]
    [usual], [likely] = (
        model.attribute(text),
        stylome.Attributor(prior_other=0.9).fit(*known_texts(AUTHORS)).attribute(text),
    )
    assert likely.other / (1 - likely.other) == pytest.approx(9 * usual.other / (1 - usual.other))
    assert stylome.Attributor(closed=True).fit(*known_texts(AUTHORS)).attribute(text)[0].other == 0
    assert "50%" in model.attribute(text).summary()[-1]


def test_evidence_points_at_the_text(model):
    [answer] = model.attribute([text_by("Cat", 100, 2000)])
    evidence = answer.evidence
    assert (evidence.candidate, evidence.runner_up) == (answer.ranking[0][0], answer.ranking[1][0])
    assert sum(evidence.families.values()) > 0 < sum(stretch.weight for stretch in evidence.passages)
    words = [habit for habit in evidence.weightiest(20, in_favour=True) if habit.family in ("Word", "Phrase")]
    assert words
    for habit in words:
        assert answer.text[slice(*habit.places[0])] == habit.lines[0].match
        found = [habit.feature, habit.lines[0].match, habit.examples[0][slice(*habit.marks[0])]]
        assert len({tuple(re.findall(r"\w+", one.lower())) for one in found}) == 1


def test_a_short_text_is_less_sure_and_says_why(model):
    long, short = model.attribute([text_by("Dan", 100), text_by("Dan", 100, 30)])
    assert short.ranking[0][1] < long.ranking[0][1]
    assert "shorter" in short.cautions[0]


def test_one_file_an_author_and_authors_with_nothing():
    model = stylome.Attributor().fit(
        [text_by(author, 0, 900) for author in AUTHORS] + ["", "Hi."], [*AUTHORS, "Nil", "Few"]
    )
    assert model.predict([text_by(author, 100) for author in AUTHORS]).tolist() == AUTHORS


def test_a_prolific_author_is_still_named():
    names = ["Ann", "Cat", "Dan", "Eve", "Fay"]
    model = stylome.Attributor().fit(
        [text_by(name, 0, 150_000 if name == "Ann" else 1500) for name in names], names
    )
    answers = model.attribute([text_by(name, 100, 800) for name in (*names, "Gus")])
    assert [answer.ranking[0][0] for answer in answers[:-1]] == names
    assert (answers[0].author, answers[-1].author) == ("Ann", None)


def test_a_sole_candidate_needs_a_reference():
    texts, authors = known_texts(["Ann"])
    with pytest.raises(stylome.StylomeError, match="only one candidate"):
        stylome.Attributor().fit(texts, authors)
    population = [text_by(f"outsider {number}", 0, 900) for number in range(20)]
    model = stylome.Attributor(reference=population + texts).fit(texts, authors)
    assert [answer.author for answer in model.attribute([text_by("Ann", 100), text_by("Zed", 100)])] == [
        "Ann",
        None,
    ]


def test_style_only_leaves_the_words_out():
    [answer] = stylome.Attributor(style_only=True).fit(*known_texts(AUTHORS)).attribute([text_by("Ben", 100)])
    assert answer.ranking[0][0] == "Ben"
    assert not {"Words and word pairs", "Character sequences"} & answer.evidence.families.keys()


@pytest.mark.parametrize("options", [{"prior_other": 1}, {"threshold": 80}])
def test_impossible_terms_are_refused(options):
    with pytest.raises(stylome.StylomeError, match="Give a probability"):
        stylome.Attributor(**options).fit(*known_texts(AUTHORS[:2]))
