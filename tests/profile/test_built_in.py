import csv
import io
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers import known_texts, text_by

import stylome
from stylome import Profiler, StylomeError
from stylome.encoder.model import load_encoder
from stylome.tasks.profile.built_in.features import passages, pieces
from stylome.tasks.profile.built_in.listing import KINDS
from stylome.tasks.profile.built_in.machine import machine_parts, machine_warning, machine_written
from stylome.tasks.profile.built_in.model import stored
from stylome.text.analysis import analyse

# A language model wrote these, in its usual manner.
BY_MACHINE = [
    "In today's rapidly evolving world, community gardens play a crucial role in fostering connection and "
    "promoting sustainability. These vibrant spaces not only provide access to fresh produce but also serve "
    "as a testament to the power of collective action. By bringing together individuals from diverse "
    "backgrounds, they cultivate a profound sense of belonging, ultimately enhancing the well-being of the "
    "entire neighborhood. Moreover, they offer valuable opportunities for education, allowing residents to "
    "delve into the intricacies of the natural world.",
    "However, it is essential to acknowledge the challenges that these initiatives face. Limited funding and "
    "competing demands for land can pose significant obstacles, highlighting the need for innovative "
    "solutions. Additionally, ensuring equitable access remains a pivotal concern. In conclusion, community "
    "gardens are a beacon of hope, underscoring the importance of collaboration and resilience. By embracing "
    "these spaces, we can pave the way for a more inclusive and sustainable future for generations to come.",
]
ESSAY = "\n\n".join(BY_MACHINE)
# And these, when asked for another manner.
CASUAL = (
    "so we finally went to that taco place and honestly it was just ok? we stood outside for ages and my "
    "brother would not stop whining. the chips were good, I'll give them that, but my burrito was cold in "
    "the middle and I had to send it back, which I hate doing. anyway we got donuts after so I'm not even "
    "mad. I'll probably go again because I never learn and it's right by my house."
)
SPEECH = (
    "Tonight I ask this Congress to join me in the work that lies ahead. Our economy is growing, and our "
    "businesses have created two million jobs. But too many Americans still cannot find work, and too many "
    "families cannot afford health care. We must reduce the deficit, and we must keep our promise to those "
    "who served this country. So I will send you a budget that cuts taxes for working families and invests "
    "in our schools. The American people expect us to act, and we will not let them down. Abroad, our "
    "forces have stood with our allies against aggression, and the United States will continue to lead. "
    "Last year we signed agreements that opened new markets to our farmers and manufacturers. This year the "
    "Federal Government should return more authority to the States, where decisions are made closer to the "
    "people. I have directed the Secretary of the Treasury to report by June on a simpler tax code, and I "
    "urge members of both parties to pass that legislation before the end of this session."
)
GERMAN = "Gestern bin ich mit dem Zug nach Bremen gefahren, weil meine Schwester dort jetzt wohnt. " * 9
CZECH = "Včera jsem byla v Brně. Potom jsem šla domů a uvařila jsem večeři. Ráno jsem vstala brzy."


def corpus_table(shared, name):
    return pl.read_parquet(shared / "corpora" / f"{name}.parquet")


def labels(name, texts):
    return [one.label for one in Profiler.built_in(name).profile(texts)]


@pytest.mark.parametrize("name", KINDS)
def test_the_weights_were_made_with_this_encoder(name):
    assert stored(name).get("encoder", str) == load_encoder().digest


@pytest.mark.parametrize("name", KINDS)
def test_outside_its_languages_lengths_and_kinds_it_does_not_judge(name):
    code = "\n".join(
        f"for (int i{n} = 0; i{n} < size; i{n}++) {{ sum{n} += grid[i{n}]; }}" for n in range(30)
    )
    model = Profiler.built_in(name)
    profiles = model.profile(["", "Thanks, see you on Monday.", GERMAN, "spam " * 300, code])
    assert {(one.label, one.likeliest) for one in profiles} == {(None, None)}
    assert "too short" in profiles[1].reason and "another language (de)" in profiles[2].reason
    assert np.allclose(model.predict_proba(["", GERMAN]), 1 / len(model.classes_))
    assert len(model.profile([])) == len(model.predict_proba([])) == 0
    assert "Track record" not in profiles.to_html()


def test_layout_and_company_do_not_change_the_answer():
    model = Profiler.built_in("machine-written")
    dressed = "## " + ESSAY.replace("crucial role", "**crucial role**").replace("'", "’").replace(". ", ".  ")
    together = model.decision_function([text_by("Ann"), dressed, ESSAY.replace("\n\n", " ")])
    assert together[1:] == pytest.approx(model.decision_function([ESSAY])[0], abs=1e-4)
    assert labels("machine-written", [ESSAY, (ESSAY + "\n\n") * 500]) == ["machine"] * 2


@given(st.lists(st.text(max_size=300), max_size=4))
def test_any_texts_get_passages_and_an_answer(texts):
    parts, bounds = passages(texts, 20)
    assert bounds[-1] == len(parts) and all(1 <= count <= 6 for count in np.diff(bounds))
    assert machine_written(texts).tolist() == [False] * len(texts)
    assert "".join(pieces(whole := "".join(texts) * 3)) == whole


def test_learners_are_not_called_machines(shared):
    scripts = corpus_table(shared, "learners_exam")["text"].sample(300, seed=1)
    for name in ("machine-written", "machine-translated"):
        assert labels(name, scripts).count("machine") <= 6
    profiles = Profiler.built_in("machine-written").profile(scripts)
    assert sum(one.reason.startswith("No sign of a machine") for one in profiles) > 200


def test_the_quick_check_agrees_with_the_profile(shared):
    texts = corpus_table(shared, "machine_written")["text"].sample(300, seed=0)
    found = machine_written(analyse(texts.to_list()))
    for one, is_found in zip(Profiler.built_in("machine-written").profile(texts), found, strict=True):
        assert is_found == (one.label == "machine") or one.reason.startswith("Part of it")
    assert found.sum() > 60


def test_the_quick_check_imports_no_scikit_learn():
    code = (
        "import sys; from stylome.tasks.profile.built_in.machine import machine_written; "
        "print(machine_written([sys.argv[1]]), {'sklearn', 'scipy.sparse', 'polars'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code, ESSAY], capture_output=True, text=True, check=True)
    assert run.stdout == "[ True] set()\n"


def test_a_warning_needs_more_texts_than_chance_gives():
    assert machine_warning(np.array([True]), "questioned text").startswith("The questioned text reads as")
    assert machine_warning(np.arange(9) < 2, "known text", "Ann").startswith(
        "2 of the 9 known texts of Ann read "
    )
    assert machine_warning(np.arange(100) < 2, "known text") is None
    assert machine_warning(np.zeros(0, bool), "known text") is None


@pytest.mark.parametrize("language", ["cs", "en"])
def test_machine_translations_are_found_more_often_than_peoples(shared, language):
    test = corpus_table(shared, f"translation_{language}").filter(split="test")
    found, wrong = (
        labels("machine-translated", test.filter(label=label)["text"].sample(80, seed=0)).count("machine")
        for label in ("machine", "human")
    )
    assert found >= 10 and wrong <= 4


def test_bloggers_get_mostly_right_labels_and_novels_none(shared):
    posts = corpus_table(shared, "blogs").filter(split="test").sample(200, seed=0)
    bands = posts["age"].cut([19, 29], labels=["teens", "twenties", "older"])
    for name, truth in (("gender", posts["gender"]), ("age", bands)):
        right = [said == own for said, own in zip(labels(name, posts["text"]), truth, strict=True) if said]
        assert len(right) > 50 and np.mean(right) > 0.82
    assert set(labels("gender", corpus_table(shared, "federalist")["text"][:10])) == {None}


def test_czech_gender_comes_from_grammar(shared, cli, tmp_path):
    (ad := tmp_path / "ad.txt").write_text(CZECH, "utf-8")
    [answer] = cli("profile", "predict", "gender", ad, "--format", "json").json["documents"]
    assert answer["label"] is None and "stylome models install cs" in answer["reason"]

    tagger = shared / "taggers" / "cs.udpipe"
    assert "Written as female" in cli("profile", "predict", "gender", ad, "--tagger", tagger).out
    texts = [CZECH, CZECH, "Včera jsem byla v Brně a dnes tam prší.", "Vlak do Brna dnes přijede později."]
    profiles = Profiler.built_in("gender", tagger=tagger).profile(texts, ["female", "male", "male", "male"])
    assert [(one.label, one.flagged) for one in profiles] == [
        ("female", False),
        ("female", True),
        (None, False),
        (None, None),
    ]
    assert "Včera jsem byla v Brně." in profiles.to_html() and "by its grammar" in profiles.to_html()


def test_the_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "essay.txt").write_text(ESSAY)
    (tmp_path / "machine-written").mkdir()
    answer = cli("profile", "predict", "machine-written", "essay.txt", "--format", "json").json
    assert answer["documents"][0]["label"] == "machine" and "worst genre" in answer["notes"][0]
    listed = cli("profile", "list", "--format", "json", "--report", "list.html").json
    assert {one["name"] for one in listed} == set(KINDS) and all("%" in one["error_rates"] for one in listed)
    for arguments, cause in [
        (["sex", "essay.txt"], "machine-written, machine-translated, gender, age"),
        (["age", "essay.txt", "--tagger", "cs"], "uses no tagger"),
        (["age", "essay.txt", "--as-trained"], "Leave out --as-trained"),
        (["age", "essay.txt", "--threshold", "2"], "Give a probability"),
    ]:
        run = cli("profile", "predict", *arguments)
        assert run.code == 2 and cause in run.err


def test_a_saved_model_goes_before_the_built_in_of_its_name(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Profiler().fit([text_by("ab"[seed % 2], seed, 80) for seed in range(12)], list("ab" * 6)).save("age")
    (tmp_path / "new.txt").write_text(text_by("a", 100, 80))
    record = cli("profile", "predict", "age", "new.txt", "--format", "json").json["validation"]
    assert record["documents"] == 12


def test_a_built_in_profile_is_neither_trained_nor_saved(tmp_path):
    model = Profiler.built_in("age")
    for refused, cause in [
        (lambda: model.fit(["a"], ["b"]), "trained already"),
        (lambda: model.save(tmp_path / "model"), "needs no saving"),
        (lambda: Profiler.built_in("../age"), "no built-in profile"),
    ]:
        with pytest.raises(StylomeError, match=cause):
            refused()


def test_changes_shows_the_machine_written_paragraphs(shared):
    own = corpus_table(shared, "learners_exam").filter(pl.col("text").str.len_chars() > 900)["text"][:4]
    paragraphs = [" ".join(text.split()) for text in own]
    assert stylome.ChangeDetector().detect(paragraphs).machine_written == []
    result = stylome.ChangeDetector().detect([*paragraphs[:2], " ".join(BY_MACHINE), *paragraphs[2:]])
    assert result.data()["machine_written"] == [{"first": 3, "last": 3}]
    assert result.summary()[1].startswith("Paragraph 3 reads as machine-written")
    rows = csv.DictReader(io.StringIO(result.table().to_csv()))
    assert [row["machine_written"] for row in rows] == ["False", "False", "True", "False", "False"]
    assert result.to_html().count("<mark>reads as machine-written") == 1


@pytest.fixture(scope="module")
def by_people(shared):
    """A long document's paragraphs."""
    texts = corpus_table(shared, "news_en").filter(split="test")["text"][:80]
    return [" ".join(text.split()[:100]) for text in texts]


@pytest.mark.parametrize("size", [10, 40, 80])
def test_a_strong_passage_is_found_in_a_document_of_any_length(by_people, size):
    own, at = by_people[:size], size // 2
    mixed, model = [*own[:at], *BY_MACHINE, *own[at:]], Profiler.built_in("machine-written")
    assert stylome.ChangeDetector().detect(own).machine_written == []
    assert stylome.ChangeDetector().detect(mixed).machine_written == [(at, at + 2)]
    texts = ["\n\n".join(own), "\n\n".join(mixed)]
    human, partly = model.profile(texts)
    assert (human.label, partly.label) == ("human", None) and "`stylome changes`" in partly.reason
    assert model.predict(texts).tolist() == [human.likeliest, partly.likeliest] == ["human", "machine"]


def test_the_quick_check_finds_a_large_part_but_not_a_small_one(by_people):
    texts = ["\n\n".join([*by_people[:size], ESSAY]) for size in (2, 30)]
    assert machine_written(texts).tolist() == [True, False]


def test_peoples_long_texts_have_no_machine_written_part(shared):
    texts = [
        *corpus_table(shared, "federalist")["text"],
        *corpus_table(shared, "fanfic_closed")["text"][:100],
    ]
    assert len(machine_parts(texts)) <= 1


def test_human_claims_no_more_than_the_misses_allow():
    model = Profiler.built_in("machine-written")
    [profile] = model.profile([CASUAL])
    assert profile.label == "human" and 0.5 < profile.probability < 0.75
    assert model.predict_proba([CASUAL])[0, 0] == pytest.approx(profile.probability)


def test_old_and_formal_prose_is_not_judged(shared):
    essays = corpus_table(shared, "federalist")["text"]
    parts = [" ".join(text.split()[200:350]) for text in essays]
    assert (
        sum(one.likeliest is not None for one in Profiler.built_in("machine-translated").profile(parts)) <= 2
    )
    for name in ("gender", "age"):
        [profile] = Profiler.built_in(name).profile([SPEECH])
        assert profile.likeliest is None and "formal prose" in profile.reason


def test_an_age_comes_with_its_years():
    [profile] = Profiler.built_in("age").profile([CASUAL])
    years = {"teens": "13 to 17", "twenties": "23 to 27", "older": "33 to 48"}
    assert years[profile.likeliest] in profile.reason


def test_each_rate_names_its_language(shared):
    texts = [
        text for code in ("en", "cs") for text in corpus_table(shared, f"translation_{code}")["text"][:9]
    ]
    english, czech, accuracy = Profiler.built_in("machine-translated").profile(texts).notes
    assert english.startswith("English: ") and czech.startswith("Czech: ") and "English and Czech" in accuracy


def test_attribution_and_verification_say_so_first():
    texts, authors = known_texts(["Ann", "Ben"])
    [answer] = stylome.Attributor().fit(texts, authors).attribute([ESSAY])
    assert answer.cautions[0].startswith("The questioned text reads as machine-written")
    assert (
        stylome.Verifier().verify(ESSAY, texts[0]).cautions[0].startswith("The known text reads as machine")
    )


def test_each_of_several_verdicts_has_its_own_warnings():
    texts = known_texts(["Ann"])[0]
    for known, asked in ((ESSAY, texts[:2]), (texts[0], [ESSAY, texts[1]]), (texts[0], ["", ESSAY])):
        together = stylome.Verifier().verify_each(known, asked)
        alone = [stylome.Verifier().verify(known, text) for text in asked]
        assert [one.cautions for one in together] == [one.cautions for one in alone]
