import math
import zlib

import pytest
from writers import known_texts, text_by

import stylome
from stylome.tasks.attribute import attributor
from stylome.tasks.attribute.routes import MOST_DIRECT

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


@pytest.mark.parametrize("options", [{}, {"file_habits": True}])
def test_the_index_decides_or_for_other_features_a_model_of_its_best_matches(library, options):
    answers = library.attribute(ASKED, **options)
    assert [answer.author for answer in answers] == [AUTHORS[3], AUTHORS[200], None]
    assert {"Fingerprint", "Words and word pairs"} <= answers[0].evidence.families.keys()
    assert library.attribute(ASKED[1:2], **options)[0].ranking == answers[1].ranking
    evidence, (first, second) = answers[0].evidence, answers[0].ranking[:2]
    assert sum(evidence.families.values()) == pytest.approx(math.log(first[1] / second[1]), abs=0.01)
    assert evidence.habits[0].known_lines and evidence.searched.others == 11 and evidence.style_alone.agrees
    assert sum(passage.weight for passage in evidence.passages) > 0


def test_a_library_in_several_parts_answers_as_one(known, library, tmp_path):
    grown = stylome.Library(tmp_path / "grown")
    for rows in (slice(30, None), slice(0, 30)):
        grown.add(known[0][rows], known[1][rows])
    assert len(grown.snapshot().index.segments) == 2
    for one, other in zip(grown.attribute(ASKED), library.attribute(ASKED), strict=True):
        assert one.author == other.author and one.other == pytest.approx(other.other, abs=0.05)


def test_the_only_writer_of_a_language_is_not_named_for_it(known):
    czech = "Ten dopis jsem včera večer našla na stole, ale nevím, kdo ho tam nechal a proč právě u nás. "
    other = "Když přišla zima, zůstávali jsme raději doma a četli si knihy, které nám půjčil soused odvedle. "
    model = stylome.Attributor().fit([*known[0], czech + other], [*known[1], "Jana"])
    [answer] = model.attribute([" ".join((czech + other).split()[::-1])])
    assert answer.author is None and "a language is not a style" in answer.reason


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


def test_a_copy_is_found_in_all_that_a_prolific_author_wrote(known, tmp_path, monkeypatch):
    essays = [text_by("Prolific", seed, 500) for seed in range(50)]
    many = stylome.Library(tmp_path / "many")
    many.add(known[0] + essays, known[1] + ["Prolific"] * 50)
    monkeypatch.setattr(attributor, "_LIBRARY_WORDS", 6000)
    few = stylome.Library(tmp_path / "few")
    few.add(known[0][:6] + essays, known[1][:6] + ["Prolific"] * 50)
    for library in (many, few):
        assert all("copy" in answer.reason for answer in library.attribute(essays[::7]))


def test_renaming_the_authors_changes_no_answer(known, library, tmp_path):
    names = {name: f"{zlib.crc32(name.encode())}" for name in AUTHORS}
    renamed = stylome.Library(tmp_path / "renamed")
    renamed.add(known[0], [names[name] for name in known[1]])
    asked = [text_by(author, 100, 40) for author in AUTHORS[:5]]
    few = [
        stylome.Attributor().fit(known[0][:24], own[:24])
        for own in (known[1], [names[one] for one in known[1]])
    ]
    for before, after in ((library, renamed), few):
        for one, other in zip(before.attribute(asked), after.attribute(asked), strict=True):
            assert names[one.ranking[0][0]] == other.ranking[0][0]
            assert (one.ranking[0][1], one.other) == pytest.approx(
                (other.ranking[0][1], other.other), abs=1e-3
            )


@pytest.mark.parametrize("count", [6, len(AUTHORS)])
def test_one_form_filled_in_by_two_people_is_not_weighed(known, count):
    form = (
        "Loading the required package now, which reads every table that the station keeps on its own disk. "
        "Runtime version {} was released on {} by the maintainers. Shared files are under the folder {} and "
        "belong to user {} on this host. Linking to projection library {} with network access {} for grids."
    )
    hers, his = (
        form.format(*slots.split()) for slots in ("2.1 May opt ann 4.9 off", "3.0 June usr bo 6.2 on")
    )
    texts, authors = (own[: 3 * count] for own in known)
    model = stylome.Attributor().fit([f"{texts[0]} {hers}", *texts[1:]], authors)
    [answer] = model.attribute([f"{text_by(AUTHORS[0], 100)} {his}"])
    [(start, end)] = answer.evidence.shared
    assert answer.text[start:end].startswith("Loading") and "projection library" in answer.text[start:end]
