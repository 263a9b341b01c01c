import random
import textwrap

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from writers import known_texts, text_by

import stylome
from stylome.encoder import contrastive
from stylome.encoder.features import feature_symbols, stretch_counts
from stylome.encoder.model import BUILT_IN, load_encoder, unit
from stylome.learn.ratios import auc
from stylome.text.analysis import analyse


@given(st.lists(st.text(max_size=60), max_size=4))
def test_any_texts_give_unit_vectors_whatever_their_batch(texts):
    vectors = stylome.embed(texts)
    assert vectors.shape == (len(texts), 256)
    for text, vector in zip(texts, vectors, strict=True):
        assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-4) or not vector.any()
        assert stylome.embed([text])[0] == pytest.approx(vector, abs=1e-5)


def test_the_kernel_adds_the_unpacked_weights():
    encoder, analysis = load_encoder(), analyse([text_by("Ann"), "Ça va, très bien !"])
    expected, weights = np.zeros((2, 304)), encoder.weights()
    for symbols in feature_symbols(analysis, encoder.common_words, 0, 2):
        counts, bounds = stretch_counts(symbols)
        columns = encoder.vocabulary.columns(counts.keys)
        texts = np.searchsorted(counts.offsets[bounds], np.arange(len(columns)), "right") - 1
        np.add.at(expected, texts, weights[columns] * ((1 + np.log(counts.values)) * (columns >= 0))[:, None])
    assert encoder.sums(analysis) == pytest.approx(expected, abs=1e-3)


def test_how_a_file_was_saved_changes_nothing():
    text = text_by("Ann") + ' "It\'s so," she said.'
    saved = "\r\n\r\n".join(textwrap.fill(part, 66) for part in text.replace("'", "’").split("\n\n"))
    plain, other = stylome.embed([text, "\ufeff" + saved])
    assert plain @ other > 0.99


def test_style_alone_does_not_see_the_subject():
    texts = [f"I left the {word} by the door, and it was gone." for word in ("hammer", "ladder")]
    assert np.array_equal(*stylome.embed(texts, style_only=True))
    assert not np.allclose(*stylome.embed(texts))


def test_it_tells_unseen_bloggers_apart_and_fits_in_the_wheel(shared):
    table = (
        pl.read_parquet(shared / "corpora" / "blogs.parquet")
        .group_by("split", "author")
        .agg(pl.col("text").str.join("\n\n"))
    )
    known, asked = (
        stylome.embed(table.filter(split=split).sort("author")["text"][:200]) for split in ("train", "test")
    )
    assert auc((known @ asked.T).ravel(), np.eye(200, dtype=bool).ravel()) > 0.94
    assert BUILT_IN.stat().st_size < 25e6


def test_the_transformer_serves_in_a_pipeline():
    model = make_pipeline(stylome.StyleEncoder(), LogisticRegression(C=10)).fit(*known_texts("ABC"))
    assert model.predict([text_by(name, 100) for name in "CAB"]).tolist() == list("CAB")
    assert stylome.StyleEncoder().set_output(transform="polars").transform(["A text."]).shape == (1, 256)


def test_the_gradient_is_that_of_the_loss():
    sums = np.random.default_rng(0).normal(size=(8, 5))

    def loss(sums):
        logits = contrastive._INVERSE_TEMPERATURE * unit(sums[:4]) @ unit(sums[4:]).T
        both = sum(np.log(np.exp(logits).sum(axis)).sum() for axis in (0, 1))
        return (both - 2 * logits.trace()) / np.sqrt(4 * contrastive._BATCH)

    steps = 1e-6 * np.eye(40).reshape(40, 8, 5)
    assert contrastive._gradient(sums).ravel() == pytest.approx(
        [(loss(sums + one) - loss(sums - one)) / 2e-6 for one in steps], abs=1e-5
    )


def enciphered(name, seed):
    """In a script that the built-in encoder has never seen."""
    return text_by(name, seed, 120).lower().translate({code: code + 0x500 for code in range(97, 123)})


@pytest.fixture(scope="module")
def posts(tmp_path_factory):
    path = tmp_path_factory.mktemp("encoder") / "site.parquet"
    rows = [(f"user {at}", enciphered(at, seed), "hy") for at in range(200) for seed in range(3)]
    pl.DataFrame(rows, ["author", "text", "language"], orient="row").write_parquet(path)
    return path


@pytest.mark.parametrize("options", [[], ["--adapt"]])
def test_an_own_encoder_learns_a_new_language_and_every_task_takes_it(cli, posts, tmp_path, options):
    path = tmp_path / "site.encoder"
    [row] = cli("encoder", "train", posts, "--out", path, "--steps", 40, "--format", "json", *options).json
    assert row["auc"] > max(0.95, row["built_in_auc"])
    texts, authors = zip(
        *((enciphered(name, seed), name) for name in "ABCDEFG" for seed in range(3)), strict=True
    )
    asked = enciphered("C", 100)
    assert stylome.Attributor(encoder=path).fit(texts, authors).predict([asked]).tolist() == ["C"]
    own, built_in = (stylome.Verifier(encoder=one).verify(texts[:3], asked) for one in (path, None))
    assert own.log10_lr < 0 and own.log10_lr != built_in.log10_lr
    assert len(set(stylome.Clusterer(7, encoder=path).fit_predict(texts)[:3])) == 1
    stylome.Attributor(encoder=path).fit(texts, authors).save(tmp_path / "model")
    with pytest.raises(stylome.StylomeError, match="--encoder"):
        stylome.load(tmp_path / "model")
    assert stylome.load(tmp_path / "model", encoder=path).predict([asked]).tolist() == ["C"]


def test_too_few_writers_are_refused(tmp_path):
    with pytest.raises(stylome.StylomeError, match="needs 100"):
        stylome.train_encoder(stylome.corpus.as_corpus(*known_texts("ABC")), tmp_path / "few.encoder")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("damage", ["missing", "noise", "short table", "newer"])
def test_a_bad_file_is_refused_by_name(tmp_path, damage):
    path, arrays = tmp_path / "bad.npz", dict(np.load(BUILT_IN))
    if damage == "noise":
        path.write_bytes(random.Random(0).randbytes(999))
    elif damage != "missing":
        np.savez(
            path, **arrays | ({"table": arrays["table"][:9]} if damage == "short table" else {"format": 99})
        )
    with pytest.raises(stylome.StylomeError, match=r"bad\.npz"):
        stylome.embed(["A text."], encoder=path)


def test_answers_say_when_the_encoder_is_not_the_calibrated_one(tmp_path):
    load_encoder().save(path := tmp_path / "own.encoder")
    texts, authors = known_texts(["Ann", "Ben"])
    [answer] = stylome.Attributor(encoder=path).fit(texts, authors).attribute([text_by("Ann", 100)])
    verdict = stylome.Verifier(encoder=path).verify(texts[0], texts[1])
    assert all("not this one" in " ".join(one.cautions) for one in (answer, verdict))
