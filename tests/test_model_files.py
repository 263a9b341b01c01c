"""What a model file may hold, and what becomes of one that is damaged."""

import io
import json
import pickle
import random
import shutil
import zipfile

import numpy as np
import pytest
from save_models import ASKED, MODELS, numbers
from writers import known_texts

import stylome
from stylome.features import catalogue
from stylome.features.family import Measures
from stylome.saving import files
from stylome.text.vocabulary import Vocabulary

KNOWN = known_texts(["Ann", "Ben"], each=6, words=60)
ODD_VALUES = [None, -1, 0, 2, 10**9, 10**400, 0.5, float("nan"), "", "x", "../x", [], [1], ["x"], {}, True]


def members_of(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist()}


def written(path, members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", method) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def with_manifest(path, change):
    members = members_of(path)
    change(manifest := json.loads(members["model.json"]))
    return members | {"model.json": json.dumps(manifest)}


def with_array(path, name, change):
    members, buffer = members_of(path), io.BytesIO()
    np.save(buffer, change(np.load(io.BytesIO(members[name]))))
    return members | {name: buffer.getvalue()}


def damage_value(tree, draw):
    """Walks down by chance, so that a short field is hit as often as a long list."""
    key = draw.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if tree[key] and isinstance(tree[key], dict | list) and draw.random() < 0.85:
        damage_value(tree[key], draw)
    elif draw.random() < 0.3:
        del tree[key]
    else:
        tree[key] = draw.choice(ODD_VALUES)


def damage_array(array, draw):
    if array.size and draw.random() < 0.5:
        extremes = [np.nan, np.inf, -1, 0] if array.dtype.kind == "f" else [-1, 0, 2**31 - 1]
        array.flat[draw.randrange(array.size)] = np.array(draw.choice(extremes)).astype(array.dtype)
        return array
    changes = [array[:-1], array[:0], array[..., :-1], array[::-1], array[None], np.concatenate([array] * 2)]
    return draw.choice([*changes, array.astype(str), array > 0, array.astype(object), np.array(1)])


def damaged(path, target, draw):
    arrays = [name for name in members_of(path) if name.endswith(".npy")]
    match draw.choice(["value", "value", "array", "array", "bytes"]):
        case "value":
            return written(target, with_manifest(path, lambda manifest: damage_value(manifest, draw)))
        case "array":
            return written(target, with_array(path, draw.choice(arrays), lambda one: damage_array(one, draw)))
    content = bytearray(path.read_bytes())
    content[draw.randrange(len(content))] ^= 1 << draw.randrange(8)
    target.write_bytes(content[: draw.choice([None, None, draw.randrange(len(content))])])
    return target


@pytest.mark.parametrize(
    "path",
    [path.with_suffix(".model") for path in sorted(MODELS.glob("format*/*.json"))],
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_a_damaged_file_is_refused_or_gives_finite_numbers(path, tmp_path):
    refused = 0
    for seed in range(ROUNDS := 40):
        try:
            model = stylome.load(damaged(path, tmp_path / "model", random.Random(f"{path.stem} {seed}")))
            if model.__sklearn_is_fitted__():
                assert np.isfinite(numbers(path.stem, model)).all(), seed
        except stylome.StylomeError:
            refused += 1
    assert refused > ROUNDS / 3


@pytest.mark.parametrize(
    ("model", "name", "change"),
    [
        ("FuzzyFingerprint", "state/fingerprints/offsets", lambda offsets: offsets * 1000),
        ("ChangeDetector-trained", "state/population/shapes/offsets", lambda offsets: offsets[::-1]),
        ("ChangeDetector-trained", "state/population/shapes/keys", lambda keys: keys * 0),
        ("ChangeDetector-trained", "state/space/families/0/scaling/idf", lambda idf: idf[:-1]),
        ("Delta", "state/firsts", lambda firsts: firsts + 100),
        ("Delta", "state/profiles", lambda profiles: profiles * np.nan),
        ("Profiler", "state/learners/0/keys", lambda keys: keys.astype(np.int64)),
    ],
)
def test_an_array_out_of_shape_or_range_is_named(tmp_path, model, name, change):
    members = with_array(MODELS / "format2" / f"{model}.model", f"{name}.npy", change)
    with pytest.raises(stylome.StylomeError, match=f"damaged.*{name}"):
        stylome.load(written(tmp_path / "model", members))


def test_format_1_postings_out_of_range_are_refused(tmp_path):
    path = MODELS / "format1" / "ChangeDetector-trained.model"
    manifest = members_of(path)["model.json"].decode()
    number = manifest.partition('"holders": {"array": ')[2].partition("}")[0]
    with pytest.raises(stylome.StylomeError, match="damaged"):
        stylome.load(
            written(tmp_path / "model", with_array(path, f"{number}.npy", lambda rows: rows + 10**6))
        )


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"format": 99, "stylome": "9.0"}, "newer"),
        ({"format": 2, "kind": "subprocess:Popen", "parameters": {}, "state": None}, "damaged"),
        ({"format": 2, "kind": "delta", "parameters": {"words": "many"}, "state": None}, "parameters/words"),
        ({"format": 1, "model": {"class": ["subprocess", "Popen"], "state": {}}}, "damaged"),
        ({"format": 1, "model": {"array": 7}}, "damaged"),
        ([], "damaged"),
    ],
)
def test_a_newer_or_foreign_file_is_refused(tmp_path, manifest, cause):
    with pytest.raises(stylome.StylomeError, match=cause):
        stylome.load(written(tmp_path / "model", {"model.json": json.dumps(manifest)}))


def test_an_array_cannot_claim_more_than_it_holds(tmp_path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<i8", "fortran_order": False, "shape": (10**13,)})
    members = members_of(MODELS / "format2" / "Clusterer.model") | {"state/labels.npy": header.getvalue()}
    with pytest.raises(stylome.StylomeError, match="damaged"):
        stylome.load(written(tmp_path / "model", members))


def test_the_unpacked_size_is_limited_but_never_for_what_save_wrote(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_FREE_BYTES", 0)
    model = stylome.Clusterer()
    model.labels_ = np.zeros(100_000, int)
    model.save(tmp_path / "model")
    assert len(stylome.load(tmp_path / "model").labels_) == 100_000
    packed = written(tmp_path / "packed", members_of(tmp_path / "model"), zipfile.ZIP_DEFLATED)
    with pytest.raises(stylome.StylomeError, match="over the limit"):
        stylome.load(packed)
    assert len(stylome.load(packed, max_bytes=10**6).labels_) == 100_000


def test_a_file_holds_no_module_or_class():
    for path in MODELS.glob("format2/*.model"):
        manifest = members_of(path)["model.json"].decode()
        assert "stylome." not in manifest
        assert f'"{path.stem.partition("-")[0]}"' not in manifest


def test_a_tagger_is_kept_as_its_digest_and_named_by_the_user(tmp_path):
    (tagger := tmp_path / "private.udpipe").write_text("one")
    (other := tmp_path / "other.udpipe").write_text("another")
    stylome.Profiler(tagger=tagger).save(path := tmp_path / "model")
    assert str(tmp_path) not in members_of(path)["model.json"].decode()
    with pytest.raises(stylome.StylomeError, match=r"private\.udpipe.*--tagger"):
        stylome.load(path)
    with pytest.raises(stylome.StylomeError, match="SHA-256"):
        stylome.load(path, tagger=other)
    moved = shutil.move(tagger, tmp_path / "moved")
    assert stylome.load(path, tagger=moved).tagger == moved


def test_a_language_code_needs_no_file_and_a_needless_file_is_refused(tmp_path):
    stylome.Profiler(tagger="pt-BR").save(tmp_path / "model")
    assert stylome.load(tmp_path / "model").tagger == "pt-BR"
    with pytest.raises(stylome.StylomeError, match="no tagger"):
        stylome.load(MODELS / "format2" / "Profiler.model", tagger="cs")


@pytest.mark.parametrize("format", [1, 2])
def test_a_path_in_a_file_is_never_opened(tmp_path, cli, format):
    (text := tmp_path / "letter.txt").write_text(ASKED[0])

    def name_a_tagger(manifest):
        choice = (
            manifest["state"]["features"] if format == 2 else manifest["model"]["state"]["choice_"]["state"]
        )
        choice["tagger"] = str(text)

    path = written(
        tmp_path / "model", with_manifest(MODELS / f"format{format}" / "Profiler.model", name_a_tagger)
    )
    run = cli("profile", "predict", path, text)
    assert run.code
    assert "--tagger" in run.err
    assert stylome.load(path, tagger="cs").choice_.tagger == "cs"


def test_a_word_list_travels_in_the_model(tmp_path):
    (wordlist := tmp_path / "words.txt").write_text("the\nof\nand\nto\nin\n")
    stylome.Delta(wordlist=wordlist).fit(*KNOWN).save(tmp_path / "model")
    wordlist.unlink()
    for path in (tmp_path / "model", MODELS / "format1" / "Delta-wordlist.model"):
        assert stylome.load(path).fit(*KNOWN).lexicon_.words == ["the", "of", "and", "to", "in"]


class Openings(Measures):
    """A user's family that learns values of several types."""

    name = "openings"
    title = "Openings"

    def fit(self, analysis):
        self.firsts = Vocabulary.of(analysis.hashes[analysis.offsets[:-1]])[0]
        self.names, self.scales = ("known opening", "length"), {(1, 2): np.array([0.5])}
        return self

    def measure(self, analysis):
        is_known = self.firsts.columns(analysis.hashes[analysis.offsets[:-1]]) >= 0
        return np.column_stack([is_known, analysis.words * self.scales[1, 2]])


@pytest.mark.parametrize(
    ("kind", "method"), [("Profiler", "predict_proba"), ("FeatureTransformer", "transform")]
)
def test_a_model_keeps_its_own_families_whatever_the_catalogue(tmp_path, monkeypatch, kind, method):
    built_in = list(catalogue.FAMILIES)
    before = getattr(stylome, kind)().fit(*KNOWN)
    before.save(tmp_path / "before")
    monkeypatch.setattr(catalogue, "FAMILIES", [Openings, *built_in])
    after = getattr(stylome, kind)().fit(*KNOWN)
    after.save(tmp_path / "after")
    for name, model in (("before", before), ("after", after)):
        assert getattr(stylome.load(tmp_path / name), method)(ASKED) == pytest.approx(
            getattr(model, method)(ASKED)
        )
    monkeypatch.setattr(catalogue, "FAMILIES", built_in)
    with pytest.raises(stylome.StylomeError, match="'openings', which is not loaded"):
        stylome.load(tmp_path / "after")


def test_options_are_saved_before_fitting_if_they_can_be_read_back(tmp_path):
    stylome.Clusterer(np.int64(3), "eder", range(100, 300, 100)).save(tmp_path / "model")
    assert repr(stylome.load(tmp_path / "model")) == "Clusterer(authors=3, distance='eder', words=[100, 200])"
    with pytest.raises(stylome.StylomeError, match="words='many'"):
        stylome.Delta(words="many").save(tmp_path / "model")


def test_a_loaded_attributor_waits_to_be_asked_before_it_learns(tmp_path):
    model = stylome.Attributor().fit(*KNOWN)
    model.save(tmp_path / "model")
    loaded = stylome.load(tmp_path / "model")
    assert loaded.classes_.tolist() == ["Ann", "Ben"]
    assert len(pickle.dumps(loaded)) < 2 * sum(map(len, KNOWN[0]))
    assert np.array_equal(loaded.predict_proba(ASKED), model.predict_proba(ASKED))
