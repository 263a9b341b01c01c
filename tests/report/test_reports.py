import base64
import html
import re
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from browsing import PHONE, downloaded, fits_its_window, watched_page
from lxml import etree
from lxml.html import document_fromstring
from writers import known_texts, text_by

import stylome
from stylome.corpus import Corpus, as_corpus, as_known
from stylome.results import Result, Table, percent
from stylome.tasks.attribute.answer import Answers
from stylome.tasks.attribute.classics import ClassicAttributor
from stylome.tasks.verify.verdict import MEANING

CHARTS = {
    "answer": {"candidates", "evidence"},
    "answers": {"candidates", "evidence"},
    "verdict": {"likelihood_ratio", "cases", "tippett", "evidence"},
    "verdicts": {"likelihood_ratio", "evidence"},
    "clustering": {"dendrogram", "consensus", "map", "distances"},
    "changes": {"changes", "rolling"},
    "description": {"word_lengths", "ranges", "fingerprint"},
    "comparison": {"likeness", "word_lengths"},
    "evaluation": {"accuracy", "accuracy_by_length", "accuracy_by_candidates", "accuracy_by_k_words"}
    | {"calibration", "confusions"},
    "verification_scores": {"tippett_fused", "tippett_single"},
    "profiler": {"confusions", "calibration", "families"},
    "profiles": {"labels", "confusions"},
    "pca": {"pca", "loadings", "variance"},
    "contrast": {"zeta", "markers"},
    "rolling": {"rolling", "probabilities"},
    "impostors": {"impostors"},
    "unmasking": {"unmasking"},
    "links": set(),
    "survey": set(),
}


def text_of(element):
    return " ".join(element.text_content().split())


@pytest.fixture
def opened(program, tmp_path):
    with watched_page(program("chromium"), tmp_path.as_uri()) as page:

        def open_(report):
            (file := tmp_path / "report.html").write_text(report, encoding="utf-8")
            page.goto(file.as_uri())
            return page

        yield open_


@pytest.mark.parametrize("kind", CHARTS)
def test_a_report_has_its_charts_and_keeps_names_as_text(kind, report):
    page = document_fromstring(report(kind))
    assert {figure.get("data-name") for figure in page.iter("figure")} >= CHARTS[kind]
    assert [text_of(heading)[-1] for heading in page.iter("h1")] == ["."]
    assert text_of(page.findall(".//h2")[-1]) == "Provenance"
    assert len(page.findall(".//script")) == 1
    assert not page.xpath("//img | //@onerror | //@style")
    assert not re.search("[\x07\u202e]", report(kind))
    for chart in re.findall("<svg.*?</svg>", report(kind), re.DOTALL):
        assert etree.fromstring(chart).findall(".//{*}text")
        assert not re.search(r"NaN|>undefined<", re.sub('href="[^"]*"', "", chart))


@pytest.mark.parametrize("kind", CHARTS)
def test_a_report_opens_offline_and_fits_a_phone(kind, report, opened):
    page = opened(report(kind))
    assert page.evaluate("getComputedStyle(document.body).margin") == "0px"
    page.set_viewport_size(PHONE)
    assert fits_its_window(page)


def test_attribution_shows_the_answer_someone_else_and_the_whole_text(result, report, names):
    answer, page = result("answer"), document_fromstring(report("answer"))
    assert text_of(page.find(".//h1")) == answer.reason
    labels = [text_of(label) for label in page.xpath("//figure[@data-name='candidates']//text")]
    assert {names[0], "Someone else", percent(answer.other)} <= set(labels)
    [text] = page.find_class("text")
    assert text_of(text) == " ".join(answer.text.split())
    assert text.find_class("for3")
    assert any(all(column.findall(".//mark") for column in row[1:]) for row in page.find_class("habit")[1:])


@pytest.mark.parametrize("kind", ["verdict", "verdicts"])
def test_a_ratio_is_never_worded_as_odds_of_authorship(kind, report):
    said = text_of(document_fromstring(report(kind)).find(".//main"))
    assert MEANING in said
    assert not re.search("odds|probab|chance", said.replace(MEANING, ""), re.IGNORECASE)


def test_charts_are_saved_as_svg_png_and_pdf(report, opened):
    page = opened(report("clustering"))
    for name in ("dendrogram", "distances"):
        figure = page.locator(f"figure[data-name={name}]")
        svg, png, pdf = (
            downloaded(page, figure.get_by_text(kind, exact=True)) for kind in ("SVG", "PNG", "PDF")
        )
        drawing = etree.fromstring(svg)
        assert "__proto___10" in "".join(drawing.itertext())
        assert png.startswith(b"\x89PNG")
        assert int.from_bytes(png[16:20]) == 3 * int(drawing.get("width"))
        printed = pypdfium2.PdfDocument(pdf)[0]
        assert "proto" in "".join(printed.get_textpage().get_text_range().split())
    assert any(part.type == pypdfium2.raw.FPDF_PAGEOBJ_IMAGE for part in printed.get_objects())


def test_a_dendrogram_of_100_texts_has_every_long_label_whole(opened):
    ids = [
        f"Writer{row % 10}_The_Long_and_Strange_History_of_the_House_by_the_River_{row}.txt"
        for row in range(100)
    ]
    corpus = Corpus(ids, [text_by(row % 10, row, 200) for row in range(100)], [None] * 100)
    page = opened(stylome.Clusterer().cluster(corpus).to_html())
    chart = page.locator("figure[data-name=dendrogram] svg").first
    labels = chart.locator("text", has_text="Writer")
    assert sorted(labels.all_text_contents()) == sorted(name.removesuffix(".txt") for name in ids)
    boxes, frame = (
        labels.evaluate_all("all => all.map(one => one.getBoundingClientRect())"),
        chart.bounding_box(),
    )
    assert max(box["right"] for box in boxes) <= frame["x"] + frame["width"]
    assert (np.diff([box["top"] for box in boxes]) >= boxes[0]["height"]).all()


def test_a_tree_of_many_texts_is_drawn_to_its_main_branches():
    texts = [text_by(row % 20, row, 60) for row in range(400)]
    page = document_fromstring(stylome.Clusterer().cluster(texts).to_html())
    chart = page.xpath("//figure[@data-name='dendrogram']//svg")[0]
    more = [int(count) for count in re.findall(r" and (\d+) more", " ".join(chart.itertext()))]
    assert sum(more) == 400 - 250


def test_a_long_text_and_many_candidates_make_a_small_report(result):
    answer = result("answer")
    ranking = [(f"Author {number}", 1 / 8000) for number in range(4000)]
    text = answer.text + "\n\n" + text_by("Ann", 0, 1000) * 100
    report = replace(answer, text=text, ranking=ranking, other=0.5).to_html()
    assert len(text) < len(report.encode()) < 1_000_000
    assert "All other candidates" in report


def test_many_answers_are_all_listed_and_the_first_explained(result):
    page = document_fromstring(Answers([result("answer")] * 60).to_html())
    assert (len(page.find(".//tbody")), len(page.find_class("case"))) == (60, 50)
    assert {link.get("href")[1:] for link in page.findall(".//td/a")} == set(page.xpath("//div/@id"))


@pytest.mark.parametrize(
    "analysis",
    [
        lambda text: Answers(),
        lambda text: stylome.Clusterer().cluster([text]),
        lambda text: stylome.Clusterer().cluster([text, text, ""]),
        lambda text: stylome.ChangeDetector().detect(text[:200]),
        lambda text: stylome.describe(["Yes."]),
        lambda text: stylome.compare("Yes.", "Ναι"),
        lambda text: stylome.Verifier().verify(text, "Too short."),
    ],
)
def test_next_to_nothing_still_gets_a_report(analysis):
    assert text_of(document_fromstring(analysis(text_by("Ann")).to_html()).find(".//h1"))


def test_a_result_of_your_own_is_reported_from_its_summary():
    class Count(Result):
        data = table = None

        def summary(self):
            return [
                "There are <b>two</b> cats. Or so.",
                Table("Cats", ["Name"], [["Tom"]]),
                "Warning: claws.",
            ]

    page = document_fromstring(Count().to_html())
    assert text_of(page.find(".//h1")) == "There are <b>two</b> cats."
    assert [text_of(page.find_class(name)[0]) for name in ("lede", "caution")] == ["Or so.", "claws."]
    assert text_of(page.find(".//td")) == "Tom"


def test_a_notebook_gets_the_report_in_a_frame(result, opened):
    framed = result("answers")._repr_html_()
    assert "<style" not in framed
    assert "default-src 'none'" in html.unescape(html.unescape(framed))
    frame = opened(f'<link rel="icon" href="data:,">{framed}').frame_locator("iframe")
    frame.locator("td a").last.click()
    assert frame.locator("h1").text_content().endswith("3 texts got a name.")


def test_the_heat_map_is_darkest_on_its_diagonal(report):
    [pdf] = document_fromstring(report("clustering")).xpath("//a[@download='distances.pdf']/@href")
    page = pypdfium2.PdfDocument(base64.b64decode(pdf.partition(",")[2]))[0]
    [picture] = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    shades = picture.get_bitmap().to_numpy()[..., :3].mean(axis=2)
    assert shades.diagonal().max() == shades.min() < shades.mean()


def test_an_attribution_report_says_what_was_weighed(report):
    known, letter = as_known(*known_texts(["Ann", "Ben"], 3)), as_corpus([text_by("Ann", 100)])
    assert "Words about the topic count too" in report("answer")
    assert "On style alone, without any subject word" in report("answer")
    assert "topic were left out" in stylome.Attributor(style_only=True).fit(known).attribute(letter).to_html()
    classic = ClassicAttributor("eder", {}).fit(known).attribute(letter).to_html()
    assert "The eder method ranks" in classic and "are not weighed" not in classic


def test_an_answer_without_a_text_gets_no_hash(result):
    assert "SHA-256" in result("answer").to_html()
    assert "SHA-256" not in replace(result("answers")[-1], text="", materials=None).to_html()
