import pytest
from writers import known_texts, text_by

import stylome
from stylome.tasks.attribute.shortlist import MOST_DIRECT

AUTHORS = [f"writer {number:03}" for number in range(MOST_DIRECT + 10)]
ASKED = [text_by(author, 100) for author in (AUTHORS[3], AUTHORS[200], "Zed")]


@pytest.fixture(scope="module")
def known():
    return known_texts(AUTHORS, each=3)


@pytest.fixture(scope="module")
def library(known, tmp_path_factory):
    library = stylome.Library(tmp_path_factory.mktemp("many") / "authors.stylome")
    library.add(*known)
    return library


def test_a_library_shortlists_and_the_model_decides(library):
    answers = library.attribute(ASKED)
    assert [answer.author for answer in answers] == [AUTHORS[3], AUTHORS[200], None]
    assert {"Fingerprint", "Words and word pairs"} <= answers[0].evidence.families.keys()
    assert library.attribute(ASKED[1:2])[0].ranking == answers[1].ranking


def test_a_corpus_takes_the_same_route_and_can_be_saved(known, library, tmp_path):
    stylome.Attributor().fit(*known).save(tmp_path / "model")
    model = stylome.load(tmp_path / "model")
    assert [one.author for one in model.attribute(ASKED)] == [one.author for one in library.attribute(ASKED)]
    assert model.predict_proba(ASKED).sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_copies_and_pasted_passages_make_no_name(library):
    copy, pasted, empty = library.attribute(
        [text_by(AUTHORS[7], 0), text_by(AUTHORS[7], 0)[:1300] + " " + ASKED[0], ""]
    )
    assert "copy" in copy.reason
    assert pasted.ranking[0][0] == AUTHORS[3]
    assert (copy.author, empty.author) == (None, None)


def test_a_library_of_sketches_answers_from_its_fingerprints(tmp_path):
    library = stylome.Library(tmp_path / "sketches", keep_texts=False)
    library.add(*known_texts(AUTHORS[:30]))
    own, outsider = library.attribute([ASKED[0], ASKED[2]])
    assert (own.ranking[0][0], outsider.author) == (AUTHORS[3], None)
    assert own.other < outsider.other
    assert own.evidence.habits[0].places


def test_a_small_library_follows_its_changes(tmp_path):
    library = stylome.Library(tmp_path / "few")
    library.add(*known_texts(AUTHORS[:3]))
    assert library.attribute(ASKED[:1])[0].author is None
    library.add(*known_texts(AUTHORS[3:4]))
    assert library.attribute(ASKED[:1])[0].author == AUTHORS[3]
    assert library.attribute(ASKED[:1], threshold=1)[0].author is None
