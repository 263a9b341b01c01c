import csv
import random
import zipfile

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from writers import text_by

import stylome
from stylome import Corpus, Profiler, StylomeError
from stylome.tasks.profile import claims
from stylome.tasks.profile.ridge import FOLDS, CrossValidatedRidge
from stylome.tasks.profile.unigrams import Unigrams
from stylome.text.analysis import analyse
from stylome.text.ngrams import ngram_keys

MARKS = {"plain": "indeed thus hence", "lively": "wow gosh yay", "formal": "hereby whereas thereof"}


def marked(author, seed, label, words=120):
    """An author's own style, with a few words that all writers of one label use."""
    draw = random.Random(f"{author} {seed}")
    parts = text_by(author, seed, words).split(" ")
    return " ".join(draw.choice(MARKS[label].split()) if draw.random() < 0.06 else part for part in parts)


def population(labels, authors=24, each=3, first=0):
    rows = [
        (f"w{at}", seed, labels[at % len(labels)])
        for at in range(first, first + authors)
        for seed in range(each)
    ]
    ids, texts = [f"{row[0]}-{row[1]}" for row in rows], [marked(*row) for row in rows]
    return Corpus(ids, texts, [row[0] for row in rows], {"kind": [row[2] for row in rows]})


KNOWN, UNSEEN = population(["plain", "lively"], 40), population(["plain", "lively"], 30, 1, first=100)


@pytest.fixture(scope="module")
def model():
    return Profiler().fit(KNOWN, "kind")


def test_it_labels_unseen_authors(model):
    profiles = model.profile(UNSEEN)
    assert model.score(UNSEEN.texts, UNSEEN.column("kind")) > 0.9
    assert sum(one.label == kind for one, kind in zip(profiles, UNSEEN.column("kind"), strict=True)) > 24
    assert (profiles.validation.groups, profiles.validation.documents) == (40, 120)
    assert np.allclose(model.predict_proba(UNSEEN).sum(axis=1), 1)


def test_three_labels():
    known, unseen = population(list(MARKS), 30), population(list(MARKS), 21, 1, first=100)
    assert Profiler(style_only=True).fit(known, "kind").score(unseen.texts, unseen.column("kind")) > 0.85


def test_knowing_the_authors_does_not_pass_for_knowing_the_label():
    corpus = population(["plain"], 30, 5)
    labels = [int(author[1:]) % 2 for author in corpus.authors]
    assert Profiler().fit(corpus.texts, labels).validation_.balanced_accuracy.value > 0.85
    grouped = Profiler().fit(corpus, labels)
    assert "no better than guessing" in grouped.validation_.headline
    assert {one.label for one in grouped.profile(corpus)} == {None}


def test_order_batch_spelling_and_saving_change_nothing(model, tmp_path):
    other = KNOWN.select(range(len(KNOWN))[::-1])
    other.columns["kind"][0] = " LIVELY"
    Profiler().fit(other, "Kind").save(tmp_path / "model")
    assert all(name.endswith((".npy", ".json")) for name in zipfile.ZipFile(tmp_path / "model").namelist())
    loaded = stylome.load(tmp_path / "model")
    assert np.allclose(loaded.predict_proba(UNSEEN.texts[3:4]), model.predict_proba(UNSEEN)[3], atol=1e-5)
    assert loaded.validation_.labels == model.validation_.labels


def test_what_it_cannot_judge_gets_no_label_and_no_flag(model):
    czech = "Včera jsem byla v Brně a viděla jsem tam starý dům, ve kterém bydlela moje babička. " * 9
    texts = ["", "wow gosh yay", czech]
    profiles = model.profile(texts, claimed=["plain"] * 3)
    assert {(one.label, one.likeliest, one.flagged) for one in profiles} == {(None, None, None)}
    assert "another language" in profiles[2].reason
    assert np.allclose(model.predict_proba([""]), 0.5)
    assert len(model.profile([])) == 0


def test_false_claims_are_flagged(model):
    claimed = [kind.upper() for kind in UNSEEN.column("kind")]
    claimed[:10] = [*claimed[1:9], "other", None]
    profiles = model.profile(UNSEEN, claimed)
    assert len(profiles.flagged) >= 4 and {one.id for one in profiles.flagged} <= set(UNSEEN.ids[:8])
    assert profiles.wrong_flags == pytest.approx(0.28 / len(profiles.flagged))
    assert profiles.notes == ["2 documents were not checked: they declare none of the model's labels."]


@pytest.mark.parametrize("size", [12, 100, 200, 3000])
def test_true_claims_are_flagged_at_most_once_in_a_hundred(size):
    draw = np.random.default_rng(size)
    limits = [claims.limit_for(draw.normal(-1, 2, size), size).below for _ in range(200)]
    assert np.mean(draw.normal(-1, 2, 5000)[:, None] < limits) < claims.FALSE_ALARMS


@pytest.mark.parametrize("is_dense", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_the_solver_is_weighted_ridge_without_each_fold(is_dense, seed, monkeypatch):
    monkeypatch.setattr("stylome.tasks.profile.ridge._EPOCHS", 300)
    vectors = np.random.default_rng(seed).random((40, 6), np.float32)
    ridge = CrossValidatedRidge((np.arange(40) % 3 == 0).astype(int), np.arange(40) // 2)
    weights, _, held_out = (
        ridge.solve_dense(vectors, 1)[0]
        if is_dense
        else ridge.solve(sparse.csr_array(vectors), ridge.targets[0], np.float32(1))
    )
    fits = [Ridge(ridge.penalty).fit(vectors, ridge.labels, column) for column in ridge.weights.T]
    assert np.allclose(weights, fits[FOLDS].coef_, atol=1e-3)
    expected = np.array([fit.predict(vectors) for fit in fits]).T - ridge.mean(ridge.targets[0])
    assert np.allclose(held_out, expected[np.arange(40), ridge.folds], atol=1e-3)


def test_a_document_without_weight_is_scored_but_teaches_nothing():
    vectors, labels = (
        sparse.csr_array(np.random.default_rng(0).random((40, 6), np.float32)),
        np.arange(40) % 2,
    )
    solutions = []
    for last in ([0, 1], [1, 0]):
        ridge = CrossValidatedRidge(np.append(labels[:38], last), np.arange(40), np.arange(40) % FOLDS)
        ridge.reweigh(np.arange(40) < 38)
        solutions.append(ridge.solve(vectors, ridge.targets[0], np.float32(1), hinge=True)[2])
    assert np.array_equal(*solutions) and solutions[0][38:].all()


def test_another_kind_of_text_is_not_judged(model, tmp_path):
    lease = (
        "The tenant shall pay the rent monthly in advance, and shall keep the premises in good repair. "
        "Neither party may assign this lease without the written consent of the other. Any notice must be "
        "served at the address given above, and takes effect two working days later. Wow, gosh, yay."
    )
    model.save(tmp_path / "model")
    for one in (model, stylome.load(tmp_path / "model")):
        profiles = one.profile([lease, *UNSEEN.texts], claimed=["plain", *UNSEEN.column("kind")])
        assert "another kind of text" in profiles[0].reason and profiles[0].flagged is None
        assert sum(profile.likeliest is None for profile in profiles) <= 4


def test_evidence_counts_for_less_as_a_text_leaves_the_trained_kind(model):
    foreign = [f"zq{letter}{other}" for letter in "abcdefghijkl" for other in "abcdefghij"]
    own = [marked(f"w{at}", 0, "lively").split(" ") for at in range(200, 210)]
    texts = [" ".join(words[count:] + foreign[:count]) for count in range(0, 40, 2) for words in own]
    profiles, unchecked = model.profile(texts), model.predict_proba(texts).max(axis=1)
    sureness = np.array([max(one.probabilities.values(), default=0.5) for one in profiles])
    assert (sureness <= unchecked + 1e-9).all() and np.isclose(sureness, unchecked)[:10].any()
    doubted = [at for at, one in enumerate(profiles) if "unusual for the kind" in one.reason]
    assert (unchecked[doubted] > 0.8).any() and {profiles[at].label for at in doubted} == {None}
    assert {one.likeliest for one in profiles[-10:]} == {None}


@pytest.mark.parametrize("languages", [[], ["en", "cs"]])
def test_held_out_signs_are_near_those_of_a_fit_without_the_group(languages):
    groups = np.unique(KNOWN.authors, return_inverse=True)[1]
    whole, signs = Unigrams.fitted(analyse(KNOWN.texts), groups, groups >= 0, languages, 2)
    rest, asked = (analyse(np.array(KNOWN.texts)[rows].tolist()) for rows in (groups > 0, groups == 0))
    without = Unigrams.fitted(rest, groups[groups > 0], np.ones(len(rest), bool), languages, 2)[0]
    assert signs[groups == 0] == pytest.approx(without.signs(asked), abs=0.002)
    assert (whole.signs(asked)[:, 1] > signs[groups == 0, 1]).all()


def test_the_scope_keeps_no_word_of_one_group_nor_their_order():
    texts = ["the secret plan", "a secret of the plan", "the open plan"]
    unigrams = Unigrams.fitted(analyse(texts), np.array([0, 0, 1]), np.ones(3, bool), ["en"], 2)[0]
    assert unigrams.vocabulary.keys.tolist() == sorted(ngram_keys(analyse(["the plan"]).hashes, 1))


@pytest.mark.parametrize("words", [45, 80, 2000])
def test_the_same_kind_is_judged_at_other_lengths(model, words):
    texts = [marked(f"w{at}", 0, "lively", words) for at in range(200, 220)]
    assert sum(one.likeliest is not None for one in model.profile(texts)) >= 15


def test_texts_with_nothing_in_common_teach_nothing():
    model = Profiler().fit(list("abcdefgh"), [0, 1] * 4)
    assert model.profile(["a"])[0].label is None


@pytest.mark.parametrize(
    ("labels", "groups", "cause"),
    [
        ("colour", None, "no column 'colour'"),
        ("id", None, "120 different labels"),
        (["x"] * 120, None, "1 different labels"),
        ([None] * 120, None, "No text has a label"),
        ("kind", "kind", "too few authors or groups"),
        ("kind", [1, 2], "2 groups"),
    ],
)
def test_bad_training_data_is_explained(labels, groups, cause):
    with pytest.raises(StylomeError, match=cause):
        Profiler().fit(KNOWN, labels, groups)


def test_first_person_gender_is_separate_evidence(shared):
    [tagger] = (shared / "taggers").glob("c*.udpipe")
    model = Profiler(tagger=tagger).fit(population(["plain", "lively"], 6, 1), "kind")
    [profile] = model.profile(["Včera jsem byla v Brně."])
    assert (profile.label, profile.grammar) == (None, "1 female")


def test_the_commands_train_check_and_filter(cli, tmp_path):
    known, unseen, saved, kept = (tmp_path / name for name in ("known.csv", "new.csv", "model", "kept.csv"))
    KNOWN.table.write_csv(known)
    UNSEEN.table.write_csv(unseen)
    trained = cli("profile", "train", known, "--label", "kind", "--out", saved, "--format", "json").json
    assert trained["groups"] == 40
    assert cli("profile", "predict", saved, unseen, "--format", "json").json["validation"] == trained
    assert "in 0 of 30 documents" in cli("profile", "predict", saved, unseen, "--claimed", "kind").out
    assert (
        "Balanced accuracy" in cli("profile", "predict", saved, unseen, "--keep", "Lively", "--out", kept).out
    )
    rows = list(csv.DictReader(kept.read_text("utf-8-sig").splitlines(keepends=True)))
    assert len(rows) > 12 and {(row["kind"], row["author"][0]) for row in rows} == {("lively", "w")}

    for arguments, cause in [
        (["train", known, "--label", "kind", "--out", known], "will not be overwritten"),
        (["predict", saved, unseen, "--keep", "lively", "--out", unseen], "will not be overwritten"),
        (["predict", saved, unseen, "--keep", "lively"], "go together"),
        (["predict", saved, unseen, "--keep", "dull", "--out", kept], "no label 'dull'"),
        (["predict", saved, unseen, "--claimed", "id"], "No declared label"),
        (["predict", known, unseen], "not a Stylome model"),
    ]:
        run = cli("profile", *arguments)
        assert run.code == 2 and cause in run.err


def test_folders_can_be_the_labels(cli, tmp_path):
    for id, text, kind in zip(UNSEEN.ids, UNSEEN.texts, UNSEEN.column("kind"), strict=True):
        (tmp_path / "texts" / kind).mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / kind / f"{id}.txt").write_text(text)
    assert cli("profile", "train", tmp_path / "texts", "--label", "author", "--out", tmp_path / "m").code == 0
    assert (
        "of 30 documents"
        in cli("profile", "predict", tmp_path / "m", tmp_path / "texts", "--claimed", "author").out
    )


def test_only_the_profiled_texts_can_be_kept():
    profiles = Profiler().fit(KNOWN, "kind").profile(UNSEEN.texts)
    expected = [text for text, one in zip(UNSEEN.texts, profiles, strict=True) if one.likeliest == "lively"]
    assert expected and profiles.keep(UNSEEN.texts, "lively").texts == expected
    with pytest.raises(StylomeError, match="not the texts"):
        profiles.keep(KNOWN, "lively")


def test_unchecked_claims_do_not_pass_for_confirmed():
    few = population(["plain", "lively"], 6, 1)
    assert Profiler().fit(few, "kind").profile(few, "kind").headline == "No declared label could be checked."
