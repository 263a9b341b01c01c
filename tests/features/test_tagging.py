"""Real UDPipe models, and their download from a server on this machine."""

import hashlib
import sqlite3
import threading
import zlib
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from writers import known_texts, text_by

import stylome
from stylome import parallel, progress
from stylome.features.choice import FeatureChoice
from stylome.features.grammar.gender import first_person
from stylome.text import tagging, udpipe
from stylome.text.tag_cache import cache_file
from stylome.text.taggers import place_of, published

CZECH = "Včera jsem byla v Brně, abych viděla 10 000 lidí.\n\n„Byl jsem tam,“ řekl Petr."


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLOME_HOME", str(tmp_path / "home"))


@pytest.fixture
def model(shared):
    return shared / "taggers" / "cs.udpipe"


def test_tags_stand_at_their_words(model):
    analysis = FeatureChoice(tagger=model).analyse(["", "😀\x00 " + CZECH.replace("10 ", "10\u00a0 "), "?"])
    tags, text = analysis.tags, analysis.texts[1]
    words = [text[tags.starts[word] : tags.ends[word]] for word in range(*tags.offsets[1:3])]
    assert words[:9] == ["😀", "Včera", "jsem", "byla", "v", "Brně", ",", "abych", "abych"]
    assert words[-3:] == ["řekl", "Petr", "."]
    assert [[statement.gender for statement in own] for own in first_person(analysis)] == [[], ["female"], []]


def test_a_repeat_run_does_no_tagging(model, monkeypatch, cli):
    first = FeatureChoice(tagger=model).analyse([CZECH]).tags
    monkeypatch.delattr(udpipe.Pipeline, "tag")
    resaved = CZECH.replace("„", '"').replace("“", '"').replace("\n\n", "\r\n")
    np.testing.assert_array_equal(
        FeatureChoice(tagger=model).analyse([resaved]).tags.features, first.features
    )
    assert cli("models", "clear-cache").code == 0
    assert not cache_file().exists()


def test_the_cache_cannot_be_read_without_the_text(model):
    FeatureChoice(tagger=model).analyse([CZECH])
    with closing(sqlite3.connect(cache_file())) as database:
        [(sealed,)] = database.execute("SELECT annotation FROM tags")
    assert b"Petr" not in cache_file().read_bytes()
    with pytest.raises(zlib.error):
        zlib.decompress(sealed)


def test_a_damaged_cache_costs_only_time(model):
    cache_file().parent.mkdir(parents=True)
    cache_file().write_bytes(b"not a database" * 100)
    assert first_person(FeatureChoice(tagger=model).analyse([CZECH]))[0]


@pytest.fixture
def two_processes(monkeypatch):
    monkeypatch.setattr(tagging, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(parallel, "cores", lambda: 2)


def test_processes_tag_as_one_does(model, request):
    texts = [CZECH, text_by("Ann", words=1200)]
    alone = FeatureChoice(tagger=model).analyse(texts).tags
    cache_file().unlink()
    request.getfixturevalue("two_processes")
    spread = FeatureChoice(tagger=model).analyse(texts).tags
    for name in ("starts", "features", "heads"):
        np.testing.assert_array_equal(getattr(spread, name), getattr(alone, name))
    assert (alone.ends > alone.starts).all()


def test_cancelling_stops_the_tagging(model):
    class Cancelling(progress.Watcher):
        def advance(self, handle, steps):
            raise InterruptedError

    with progress.watched_by(Cancelling()), pytest.raises(InterruptedError):
        FeatureChoice(tagger=model).analyse([CZECH])


@pytest.mark.parametrize("spread", [False, True])
def test_a_file_that_is_no_model_is_named(tmp_path, request, spread):
    if spread:
        request.getfixturevalue("two_processes")
    (tmp_path / "junk.udpipe").write_text("<html>Not Found</html>")
    with pytest.raises(stylome.StylomeError, match=r"junk\.udpipe is not a UDPipe 1 model"):
        FeatureChoice(tagger=tmp_path / "junk.udpipe").analyse(["One.", "Two."])


@pytest.mark.parametrize(
    ("tagger", "message"), [("cs", "models install cs"), ("no/such.udpipe", "neither a file")]
)
def test_an_absent_tagger_is_an_error(tagger, message):
    with pytest.raises(stylome.StylomeError, match=message):
        stylome.feature_table(["Text."], tagger=tagger)


def test_a_tagged_model_is_saved_and_loaded(model, tmp_path):
    texts, _ = known_texts(["Ann", "Ben"], each=2, words=60)
    transformer = stylome.FeatureTransformer(tagger=model).fit(texts)
    transformer.save(tmp_path / "model")
    np.testing.assert_array_equal(
        stylome.load(tmp_path / "model", tagger=model).transform([CZECH]), transformer.transform([CZECH])
    )
    assert any(name.startswith("tag_patterns") for name in transformer.get_feature_names_out())


def test_describe_quotes_first_person_sentences(model):
    [portrait] = stylome.describe([CZECH], tagger=model).authors
    assert portrait.first_person == {"female": [CZECH.partition("\n")[0]]}


@pytest.fixture
def mirror():
    """A server on the loopback address that answers with `.status`, `.body` and `.promised` bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.send_header("Content-Length", str(server.promised or len(server.body)))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *arguments):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.status, server.promised = [], 200, None
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_an_installed_model_is_listed_and_used(cli, mirror, model):
    mirror.body = model.read_bytes()
    digest = hashlib.sha256(mirror.body).hexdigest()
    run = cli("models", "install", "cs", "--mirror", mirror.url, "--sha256", digest)
    assert run.code == 0 and "CC BY-NC-SA" in run.err and digest in run.err
    assert mirror.asked == [f"/{published()['cs'].path}"]
    assert mirror.asked[0].endswith("/inst/udpipe-ud-2.5-191206/czech-pdt-ud-2.5-191206.udpipe")
    assert [row["language"] for row in cli("models", "--format", "json").json if row["installed"]] == ["cs"]
    assert FeatureChoice(language="cs").analyse([CZECH]).tags is not None
    assert FeatureChoice().analyse([CZECH]).tags is None


@pytest.mark.parametrize(
    ("answer", "options", "message"),
    [
        ({"status": 404}, [], "404"),
        ({}, [], "did not give a working model"),
        ({"promised": 1000}, [], "broke off"),
        ({"promised": 10**10}, [], "which no model is"),
        ({}, ["--sha256", "00", "--commercial"], "not the one you gave"),
    ],
)
def test_a_bad_download_keeps_the_earlier_model(cli, mirror, answer, options, message):
    place_of("cs").parent.mkdir(parents=True)
    place_of("cs").write_bytes(b"earlier")
    vars(mirror).update(answer, body=b"<html>Sign in</html>")
    run = cli("models", "install", "cs", "--mirror", mirror.url, *options)
    assert run.code == 2 and message in run.err
    assert [file.read_bytes() for file in place_of("cs").parent.iterdir()] == [b"earlier"]


def test_an_unknown_language_downloads_nothing(cli, mirror):
    run = cli("models", "install", "klingon", "--mirror", mirror.url)
    assert run.code == 2 and "Choose one of" in run.err and not mirror.asked
