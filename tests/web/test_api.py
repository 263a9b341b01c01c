import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml.html import document_fromstring
from web.asking import read, texts_by, waited
from writers import text_by

from stylome.web import limits
from stylome.web.analyses import ANALYSES
from stylome.web.wording import reworded

AS_JSON = {"Content-Type": "application/json"}
# The command's arguments, and the same as fields of a request.
SAME = {
    "attribute": ("attribute known letter.txt", {"known": "known", "questioned": "letter.txt"}, {}),
    "verify": (
        "verify known letter.txt --author Ann",
        {"known": "known", "questioned": "letter.txt"},
        {"author": "Ann"},
    ),
    "claims": ("verify known new --claimed author", {"known": "known", "questioned": "new"}, {}),
    "cluster": ("cluster known --words 100-1000", {"texts": "known"}, {"consensus": True}),
    "changes": ("changes essay.txt --known known", {"document": "essay.txt", "known": "known"}, {}),
    "describe": ("describe known", {"texts": "known"}, {}),
    "compare": ("compare letter.txt diary.txt", {"a": "letter.txt", "b": "diary.txt"}, {}),
    "profile": ("profile train posts.csv --label label", {"texts": "posts.csv"}, {"label": "label"}),
    "features": ("features known", {"texts": "known"}, {}),
}


@pytest.mark.parametrize("analysis", SAME)
def test_results_are_the_command_lines_json(analysis, api, cli, files, upload, monkeypatch):
    monkeypatch.chdir(files)
    command, sources, options = SAME[analysis]
    expected = cli(*command.split(), "--format", "json").json
    for verdict in expected if analysis in ("verify", "claims") else ():
        del verdict["settings"]["file_sha256"]
    request = {field: upload(files / name) for field, name in sources.items()} | options
    assert api.post(f"/api/{analysis}", json=request).json() == expected


def test_texts_in_a_request_are_cleaned_as_files_are(api):
    letter = text_by("Ann", 100)
    quoting = f"{letter}\n\nOn Monday, Ben wrote:\n> {text_by('Ben', 100, 40)}".replace("\n", "\r\n")
    request = {"known": texts_by("Ann", "Ben", "Cat"), "questioned": [letter, {"id": 7, "text": quoting}, ""]}
    plain, quoted, empty = api.post("/api/attribute", json=request).json()
    assert (plain["id"], plain["author"], quoted["id"], empty["author"]) == ("1", "Ann", "7", None)
    assert quoted["ranking"] == plain["ranking"]


def test_what_was_skipped_is_told_in_a_header(api):
    answer = api.post("/api/corpus", json={"texts": [text_by("Ann"), {"id": "žádný\r\n", "text": ""}]})
    assert json.loads(answer.headers["stylome-notes"]) == ["Left out žádný\r\n: it is empty."]


def test_half_an_emoji_does_no_harm(api):
    request = json.dumps({"known": text_by("Ann"), "questioned": text_by("Ann", 1) + " \ud83d"})
    for format in ("json", "html"):
        answer = api.post(f"/api/verify?format={format}", content=request, headers=AS_JSON)
        assert "the same author" in answer.text


def test_a_download_cannot_run_in_a_spreadsheet(api):
    request = {"texts": [{"id": "=1+1", "author": "@SUM(A1)", "text": text_by("Ann")}]}
    assert "'=1+1,'@SUM(A1)" in api.post("/api/features?format=csv", json=request).text


def test_a_library_is_kept_asked_and_deleted(api):
    name, library = "Fórum 1", {"library": "Fórum 1"}
    added = api.post("/api/add", json=library | {"texts": texts_by("Ann", "Ben", "a/../b?&") * 2}).json()
    assert (added["added"], added["duplicates"], added["total"]) == (9, 9, 3)
    assert {"name": name, "authors": 3, "documents": 9, "words": 3600} in api.get("/api/libraries").json()
    [answer] = api.post("/api/attribute", json={"known": library, "questioned": text_by("Ben", 100)}).json()
    assert answer["author"] == "Ben"
    claim = {"known": library, "author": "Ben", "questioned": text_by("Ben", 100)}
    assert api.post("/api/verify", json=claim).json()[0]["log10_lr"] > 0

    api.delete(f"/api/libraries/{name}/authors", params={"author": "a/../b?&"}).raise_for_status()
    assert [one["author"] for one in api.get(f"/api/libraries/{name}").json()] == ["Ann", "Ben"]
    mistake = api.delete(f"/api/libraries/{name}/authors", params={"author": "Zoe"}).json()["error"]
    assert "Zoe" in mistake
    assert str(api.libraries) not in mistake
    api.delete(f"/api/libraries/{name}").raise_for_status()
    assert api.get(f"/api/libraries/{name}").status_code == 404
    assert not list(api.libraries.glob(".*"))


def test_no_text_is_lost_while_others_ask_and_add(api):
    library = {"library": "busy"}
    api.post("/api/add", json=library | {"texts": texts_by("Ann", "Ben")})

    def client(number):
        api.post("/api/add", json=library | {"texts": texts_by(f"New {number}", each=1)}).raise_for_status()
        request = {"known": library, "questioned": text_by("Ann", 100 + number), "evidence": False}
        return api.post("/api/attribute", json=request).json()[0]["ranking"][0]["author"]

    with ThreadPoolExecutor(6) as clients:
        assert list(clients.map(client, range(6))) == ["Ann"] * 6
    assert sum(one["documents"] for one in api.get("/api/libraries/busy").json()) == 12


@pytest.mark.parametrize(
    ("request_", "status", "told"),
    [
        ({"known": "Some text."}, 422, "questioned: Field required"),
        ({"known": [{"author": "Ann"}], "questioned": "x"}, 422, "known.0.text: Field required"),
        ({"known": 5, "questioned": "x"}, 422, "known: Give a text"),
        ({"known": "x", "questioned": "x", "treshold": 1}, 422, "treshold"),
        ({"known": [{"text": "x", "author": "\ud800"}], "questioned": "x"}, 422, "known.0.author"),
        ({"known": [], "questioned": "x"}, 400, "no known texts"),
        ({"known": ["No name."], "questioned": "x"}, 400, "has no author"),
        ({"known": [{"text": "x", "date": "soon"}], "questioned": "x"}, 400, "soon"),
        ({"known": {"library": "none"}, "questioned": "x"}, 404, "no library named 'none'"),
        ({"known": {"upload": "gone"}, "questioned": "x"}, 404, "Add them again"),
        ([], 422, "application/json"),
    ],
)
def test_a_bad_request_is_told_its_cause(request_, status, told, api):
    answer = api.post("/api/attribute", content=json.dumps(request_), headers=AS_JSON)
    assert answer.status_code == status
    assert told in answer.json()["error"]


def test_openapi_has_every_analysis(api):
    paths = api.get("/openapi.json").json()["paths"]
    for name in ANALYSES:
        assert (
            paths[f"/api/{name}"]["post"]["requestBody"] == paths[f"/api/jobs/{name}"]["post"]["requestBody"]
        )


def test_authors_are_corrected_and_bad_files_explained(api, upload):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for author in ("Ann", "Ben", "Cat"):
            packed.writestr(f"{author}/letter.txt", text_by(author))
    source = upload(named={"all.zip": archive.getvalue(), "Dan_broken.docx": b"no"})
    shown = read(api, source)
    ann, ben, _ = shown["documents"]
    assert (ann["id"], ann["author"], ann["words"]) == ("all.zip/Ann/letter.txt", "Ann", 400)
    [notice] = shown["notices"]
    assert (notice["source"], notice["message"][:28]) == ("Dan_broken.docx", "Cannot read Dan_broken.docx:")

    address = f"/api/uploads/{source['upload']}"
    api.patch(address, json={"authors": {ann["key"]: " Anna "}, "remove": [ben["key"]]})
    api.post(f"{address}/files", files={"files": ("Eve_a.txt", text_by("Eve").encode("utf-16"))})
    api.post(f"{address}/texts", json=[{"text": text_by("Fay"), "author": "Fay"}])
    surveyed = api.post("/api/corpus", json={"texts": source})
    assert [one["author"] for one in surveyed.json()] == ["Anna", "Cat", "Eve", "Fay"]
    assert "stylome-" not in surveyed.text


def test_one_bad_questioned_file_leaves_the_others(api, upload):
    named = {"Ann_a.txt": text_by("Ann").encode(), "b.pdf": b"no", "c.png": b"no", "d.txt": b""}
    shown = read(api, upload(named=named), role="questioned")
    assert [(one["id"], one["author"]) for one in shown["documents"]] == [
        ("Ann_a.txt", None),
        ("d.txt", None),
    ]
    assert {one["source"] for one in shown["notices"]} == {"b.pdf", "c.png"}


def test_a_table_is_read_again_with_other_columns(api, upload):
    source = upload(named={"t.csv": f'author,editor,text\nAnn,Ben,"{text_by("Ann")}"\n'.encode()})
    api.patch(f"/api/uploads/{source['upload']}", json={"reading": {"author_column": "editor"}})
    assert [one["author"] for one in read(api, source)["documents"]] == ["Ben"]


def test_a_job_gives_what_a_direct_call_gives(api):
    request = {"known": text_by("Ann"), "questioned": text_by("Ann", 1)}
    job = api.post("/api/jobs/verify", json=request).json()
    assert waited(api, job)["state"] == "done"
    result = f"/api/jobs/{job['id']}/result"
    # Older numerical libraries differ between processes in the last digits.
    ours = api.get(result).json(parse_float=lambda number: pytest.approx(float(number), abs=1e-4))
    direct = api.post("/api/verify", json=request).json()
    assert ours == direct
    assert api.get(f"{result}?format=csv").content.decode("utf-8-sig").startswith("id,log10_lr")
    api.delete(f"/api/jobs/{job['id']}").raise_for_status()
    assert api.get(result).status_code == 404


def test_a_failed_job_names_the_option_as_a_form_does(api):
    job = api.post("/api/jobs/verify", json={"known": "A text.", "author": "Ann", "questioned": "x"}).json()
    assert "Leave out the option “author”" in waited(api, job)["error"]
    assert api.get(f"/api/jobs/{job['id']}/result").status_code == 409


def test_old_jobs_and_uploads_make_way(api, upload, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_JOBS", 2)
    monkeypatch.setattr(limits, "KEPT_UPLOADS", 2)
    jobs = [waited(api, api.post("/api/jobs/corpus", json={"texts": "A text."}).json()) for _ in range(3)]
    assert api.get("/api/jobs").json() == jobs[:0:-1]
    used, unused = (upload(named={"a.txt": b"A text."}) for _ in range(2))
    read(api, used)
    upload(named={"a.txt": b"A text."})
    assert ("error" in read(api, used), "error" in read(api, unused)) == (False, True)


def test_labelled_copies_are_kept_as_on_the_command_line(api, upload):
    pairs = [(label, text_by("Ann", seed).replace("\n", " ")) for seed in range(6) for label in "ab"]
    listed = [{"label": label, "text": f"{text} {label}"} for label, text in pairs]
    table = "label\ttext\n" + "".join(f"{one['label']}\t{one['text']}\n" for one in listed)
    for texts in (listed, upload(named={"posts.tsv": table.encode()})):
        assert api.post("/api/profile", json={"texts": texts, "label": "label"}).json()["documents"] == 12


def test_verification_does_not_ignore_options_for_attribution(api):
    request = {"texts": texts_by("Ann", "Ben"), "verification": True, "split": "date"}
    assert "Drop the options" in api.post("/api/evaluate", json=request).json()["error"]


@pytest.mark.parametrize("again", [text_by("Ann"), "Corrected. " + text_by("Ann")], ids=["same", "corrected"])
@pytest.mark.parametrize("name", ["Ann_a.txt", "Ben_a.txt"])
def test_a_removed_file_can_be_added_again(api, upload, name, again):
    source = upload(named=dict.fromkeys(["Ann_a.txt", "Ann_copy.txt"], text_by("Ann").encode()))
    address, shown = f"/api/uploads/{source['upload']}", read(api, source)
    assert [one["kind"] for one in shown["notices"]] == ["duplicate"]
    api.patch(address, json={"remove": [shown["documents"][0]["key"]]})
    assert read(api, source)["texts"] == 0
    api.post(f"{address}/files", files={"files": (name, again.encode())})
    surveyed = api.post("/api/corpus", json={"texts": source})
    assert [(one["id"], one["text"]) for one in surveyed.json()] == [(name, again)]
    assert "stylome-notes" not in surveyed.headers


def test_a_corrected_copy_is_used_once_the_first_is_removed(api, upload):
    source = upload(
        named={"Ann_a.txt": text_by("Ann").encode(), "Ann_b.txt": b"Oh. " + text_by("Ann").encode()}
    )
    [first] = read(api, source)["documents"]
    api.patch(f"/api/uploads/{source['upload']}", json={"remove": [first["key"]]})
    assert [one["id"] for one in read(api, source)["documents"]] == ["Ann_b.txt"]


@pytest.mark.parametrize(
    ("analysis", "field", "typed", "meant"),
    [
        ("cluster", "words", "1,500", [1500]),
        ("cluster", "words", "500, 1 500; 10,000", [500, 1500, 10000]),
        ("cluster", "words", "50,100,200", [50, 100, 200]),
        ("cluster", "words", "100-1000", list(range(100, 1001, 100))),
        ("cluster", "words", "500 – 1,500:500", [500, 1000, 1500]),
        ("links", "top", "1,000", 1000),
        *(("attribute", "threshold", typed, 0.8) for typed in ("80", "80 %", "0,8", ".8", 0.8)),
        ("attribute", "prior_other", "1%", 0.01),
    ],
)
def test_numbers_are_read_as_people_type_them(analysis, field, typed, meant):
    texts = {"known": "x", "questioned": "x"} if analysis == "attribute" else {"texts": "x"}
    assert getattr(ANALYSES[analysis](**texts, **{field: typed}), field) == meant


@pytest.mark.parametrize(
    ("analysis", "request_", "field", "told"),
    [
        ("attribute", {"known": ["No name."], "questioned": "x"}, "known", "no author"),
        ("attribute", {"known": "x", "questioned": "x", "threshold": "1.5"}, "threshold", "0.8 or 80%"),
        ("attribute", {"known": "x", "questioned": "x", "prior_other": "100"}, "prior_other", "less than 1"),
        ("attribute", {"known": {"library": "none"}, "questioned": "x"}, "known", "no library"),
        ("cluster", {"texts": "x", "words": "1000-100"}, "words", "100-1000"),
        ("cluster", {"texts": ["x", "y"], "paragraphs": True}, "texts", "one document"),
        ("changes", {"document": ["x", "y"]}, "document", "one document"),
        ("verify", {"known": texts_by(*map(str, range(101)), each=1), "questioned": "x"}, "author", "101"),
        ("claims", {"known": texts_by("Ann"), "questioned": "x"}, "questioned", "Person_Title.txt"),
        ("attribute", {"known": texts_by("Ann"), "questioned": "x", "per": "club"}, "per", "no column"),
        ("links", {"texts": texts_by("Ann"), "since": "lately"}, "since", "2024-03-01"),
        ("rolling", {"known": texts_by("Ann"), "text": ["x", "y"]}, "text", "one document"),
        ("unmask", {"known": texts_by("Ann"), "text": "x", "candidate": "Anne"}, "candidate", "mean Ann?"),
        ("verify", {"known": texts_by("Ann"), "questioned": "x", "author": "Anne"}, "author", "mean Ann?"),
        ("describe", {"texts": texts_by("Ann"), "by": "year"}, "by", "no column"),
        ("profile", {"texts": texts_by("Ann"), "label": "age"}, "label", "no column"),
    ],
)
def test_a_checked_job_is_refused_at_once_with_its_field(api, analysis, request_, field, told):
    refusal = api.post(f"/api/jobs/{analysis}?check=true", json=request_).json()
    assert (refusal["field"], told in refusal["error"]) == (field, True)


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        (
            "No text. Give --encoding, --metadata or --id-column.",
            "No text. Give the option “encoding” or the option “id column”.",
        ),
        ("The tags go unused. Add --tagger to tag them all.", "The tags go unused."),
        ("Too few. For one pair, use `stylome verify`.", "Too few. For one pair, use Verify."),
        (
            "Which? Name the language, as in --language cs.",
            "Which? Name the language, such as cs, in the option “Language”.",
        ),
        ("No such author. See `stylome library list`.", "No such author. See the Libraries page."),
    ],
)
def test_advice_names_only_what_a_form_has(message, worded, tmp_path):
    assert reworded(message, tmp_path) == worded


def test_a_profile_tells_what_was_not_judged_from_what_is_unsure(api, upload, files):
    request = {
        "texts": upload(files / "posts.csv"),
        "label": "label",
        "questioned": ["", text_by("human", 99)],
    }
    report = document_fromstring(api.post("/api/profile?format=html", json=request).content)
    assert report.xpath("(//table)[1]//td[2]/text()") == ["(not judged)", "human"]


def test_clustered_paragraphs_show_their_text(api):
    paragraphs = [
        f"<b>{text_by(author, seed, 150)}".replace("\n\n", " ") for seed in range(4) for author in "AB"
    ]
    request = {"texts": "\n\n".join(paragraphs), "paragraphs": True}
    report = document_fromstring(api.post("/api/cluster?format=html", json=request).content)
    assert [one.text_content() for one in report.cssselect(".passage p")] == paragraphs
