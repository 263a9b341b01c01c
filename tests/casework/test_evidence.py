import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml.html import document_fromstring
from writers import text_by

import stylome
from stylome.corpus import Corpus
from stylome.engine.concordance import Concordance, Side, levels_of
from stylome.engine.habits import cited
from stylome.report.pages.casework import plain
from stylome.tasks.links import find_links
from stylome.tasks.verify.claims import verify_claim
from stylome.text.analysis import analyse

PHRASE = "come hell or high water"
WRITERS = ["Ann", *(f"Writer{number}" for number in range(7))]


def planted(author, seed):
    text = text_by(author, seed, 250)
    if author != "Ann":
        return text
    return text.replace(" ", f" {PHRASE} ", 1) + " The zeppelin is not definately a zeppelin."


KNOWN = Corpus(
    [f"{author}_{seed}.txt" for author in WRITERS for seed in range(4)],
    [planted(author, seed) for author in WRITERS for seed in range(4)],
    [author for author in WRITERS for _ in range(4)],
)
LETTER = Corpus(["letter.txt"], [planted("Ann", 100).replace("not definately a", "definately no")], [None])


def side(*texts, writers=None):
    return Side.of(Concordance(analyse(list(texts)), [f"{at}.txt" for at in range(len(texts))], writers))


@pytest.fixture(scope="module")
def results():
    accounts = Corpus(KNOWN.ids + LETTER.ids, KNOWN.texts + LETTER.texts, [*KNOWN.authors, "new"])
    return {
        "attribution": stylome.Attributor().fit(KNOWN).attribute(LETTER)[0],
        "verification": verify_claim(KNOWN, "Ann", LETTER)[0],
        "links": find_links(accounts, top=1, only="new"),
    }


@pytest.mark.parametrize("task", ["attribution", "verification", "links"])
def test_a_planted_phrase_leads_with_its_lines_and_files(results, task):
    result = results[task]
    evidence = (result.links[0] if task == "links" else result).evidence
    [habit] = [one for one in evidence.habits[:3] if PHRASE in one.feature]
    assert (habit.count, habit.known_count, habit.known_texts, habit.others_with) == (1, 4, 4, 0)
    assert sorted(line.file for line in habit.known_lines) == KNOWN.ids[:4]
    for line in habit.lines + habit.known_lines:
        text = dict(zip(KNOWN.ids + LETTER.ids, KNOWN.texts + LETTER.texts, strict=True))[line.file]
        assert text[line.start :].startswith(line.match)
    assert "Ann does 4 times, in 4 of 4 texts. None of 7 other writers does." in habit.sentence
    assert "“definately”" in [one.feature for one in evidence.habits if one.family == "Spelling"]
    assert any("zeppelin" in one.feature for one in evidence.subject)
    assert not any("zeppelin" in one.feature for one in evidence.habits)
    assert evidence.style_alone.agrees and 0 < evidence.unworded < 1


@pytest.mark.parametrize("task", ["attribution", "verification", "links"])
def test_a_report_is_for_a_reader(results, task):
    said = " ".join(document_fromstring(results[task].to_html()).find(".//main").text_content().split())
    assert all(part in said for part in (PHRASE, "Ann_2.txt", "letter.txt", "On style alone", "SHA-256"))
    assert not re.search(r"log-odds| --[a-z]|`|stylome [a-z]", said)


def test_the_ratio_on_style_alone_is_that_of_the_option(results):
    [blind] = verify_claim(KNOWN, "Ann", LETTER, style_only=True)
    assert results["verification"].evidence.style_alone.log10_lr == pytest.approx(blind.log10_lr)
    assert blind.evidence.style_alone is None


def test_what_the_writer_usually_does_and_the_text_does_not():
    usual = [text_by("Ann", seed).replace(",", ";") for seed in range(3)]
    evidence = cited("Ann", side(text_by("Ann", 9).replace(";", ",")), side(*usual), None)
    [habit] = [one for one in evidence.absent if one.feature == "semicolons"]
    assert (habit.count, habit.known_count) == (0, "".join(usual).count(";"))
    assert habit.sentence.startswith("The text never uses semicolons.")


sentences = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=9), min_size=1, max_size=4)


@given(sentences, sentences, sentences)
def test_sequences_are_counted_as_a_search_would(asked, known, others):
    sides = [side("! ".join(map(" ".join, own)) + "!") for own in (asked, known, others)]
    found = {}
    for level in levels_of(sides):
        for at, item in zip(*level.hits[0], strict=True) if level.size > 1 else ():
            words = tuple(word for sentence in asked for word in sentence)[at : at + level.size]
            found[words] = level.totals[:, item].tolist()
    runs = [
        [tuple(one[start:end]) for one in own for end in range(len(one) + 1) for start in range(end - 1)]
        for own in (asked, known, others)
    ]
    assert found == {run: [own.count(run) for own in runs] for run in set(runs[0]) & set(runs[1])}


def test_a_phrase_that_many_have_is_not_listed():
    others = side(*(f"{text_by(name)} It is {PHRASE}." for name in range(8)), writers=np.arange(8))
    evidence = cited("Ann", side(*LETTER.texts), side(*KNOWN.texts[:4]), others)
    assert not any(one.feature == f"“{PHRASE}”" for one in evidence.habits + evidence.subject)


def test_a_reader_gets_languages_by_name_and_no_advice():
    message = "The languages differ: the case is in cs, and the reference mostly in en. Give a reference."
    assert (
        plain(message) == "The languages differ: the case is in Czech, and the reference mostly in English."
    )
    assert (
        plain("Only one writes its language (pt). Add --tagger.")
        == "Only one writes its language (Portuguese)."
    )


def test_a_text_against_itself_is_a_copy():
    assert "is copied whole from a known text" in stylome.Verifier().verify(LETTER, LETTER).reason


def test_names_that_differ_in_case_get_a_question():
    model = stylome.Attributor().fit(KNOWN.texts[:8], ["Ann", "Ann", "ann", "ann", *KNOWN.authors[4:8]])
    assert any("Are “Ann” and “ann” one person?" in one for one in model.attribute(LETTER)[0].cautions)
