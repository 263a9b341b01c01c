"""Figures on paper and in files."""

import re

import numpy as np
import pypdfium2
import pytest
from browsing import watched_page
from lxml import etree
from lxml.html import document_fromstring
from writers import known_texts, text_by

import stylome
from stylome.corpus import Corpus, as_known
from stylome.tasks.labels import labels_of

A4_TEXT_WIDTH = 658  # In pixels.


def novels(count):
    authors = [f"Writer{row % 9}" for row in range(count)]
    ids = [f"books.zip/folder/{author}_Novel{row}_1923.txt" for row, author in enumerate(authors)]
    return Corpus(ids, [text_by(author, row, 100) for row, author in enumerate(authors)], authors)


def lettering(page, name):
    chart = page.xpath(f"//figure[@data-name='{name}']//svg")[0]
    return {text.text_content(): text.get("fill") for text in chart.iter("text")}


@pytest.mark.parametrize(
    ("name", "author", "title", "label"),
    [
        ("archive.zip/folder/Conrad_Rover_1923.txt", "Conrad", "Rover_1923", "Conrad_Rover_1923"),
        ("Conrad/Rover.txt#2", "Conrad", "Rover", "Conrad_Rover#2"),
        ("novels.csv:2", "Conrad", "The Rover", "Conrad: The Rover"),
        ("data/novels.csv:2", None, None, "novels:2"),
        ("Vol. 2", None, None, "Vol. 2"),
    ],
)
def test_labels(name, author, title, label):
    assert labels_of(Corpus([name], [""], [author], {"title": [title]})) == [label]


def test_texts_that_would_share_a_label_keep_their_ids():
    ids = ["a/letter.txt", "b/letter.txt", "b/note.txt"]
    assert labels_of(Corpus(ids, [""] * 3, [None] * 3)) == [*ids[:2], "note"]


def test_every_text_is_labelled_in_its_authors_colour():
    corpus = novels(27)
    page = document_fromstring(stylome.Clusterer(pca="correlation").cluster(corpus).to_html())
    tree = lettering(page, "dendrogram")
    pairs = {(author, tree[label]) for author, label in zip(corpus.authors, labels_of(corpus), strict=True)}
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values())) == 9
    for name in ("map", "pca"):
        assert all(lettering(page, name)[label] == tree[label] for label in labels_of(corpus))


def test_99_texts_print_at_seven_points_or_more(program, tmp_path):
    result = stylome.Clusterer().cluster(novels(99))
    (file := tmp_path / "report.html").write_text(result.to_html(), encoding="utf-8")
    with watched_page(program("chromium"), tmp_path.as_uri()) as page:
        page.goto(file.as_uri())
        page.emulate_media(media="print")
        page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 986})
        texts = page.locator("svg:visible text").evaluate_all(
            """all => all.filter(one => one.textContent).map(one => {
                const box = one.getBoundingClientRect(), frame = one.closest("svg").getBoundingClientRect();
                const scale = Math.hypot(one.getScreenCTM().a, one.getScreenCTM().b);
                const room = [box.left - frame.left, frame.right - box.right, frame.bottom - box.bottom];
                return [0.75 * scale * parseFloat(one.getAttribute("font-size")), Math.min(...room)];
            })"""
        )
        printed = page.locator(".sheet:visible text", has_text="Novel").all_text_contents()
    assert (np.min(texts, axis=0) >= [7, 0]).all()
    assert sorted(printed) == sorted(result.labels)
    pdf = pypdfium2.PdfDocument(stylome.save_figures(result, tmp_path)[0])
    assert len(pdf) == 2 and all(sheet.get_width() < 500 and sheet.get_height() < 700 for sheet in pdf)


@pytest.mark.parametrize("command", ["cluster", "rolling"])
def test_greyscale_figures_are_saved_without_any_colour(cli, tmp_path, command):
    as_known(*known_texts(["Ann", "Ben", "Cat"], 3)).table.write_csv(known := tmp_path / "known.csv")
    (text := tmp_path / "text.txt").write_text(text_by("Ann", 100) + " " + text_by("Ben", 100))
    options = ["--figures", tmp_path / "new", "--greyscale", "--report", tmp_path / "report.html"]
    assert cli(command, known, *[text] * (command == "rolling"), *options).code == 0
    page = document_fromstring((tmp_path / "report.html").read_text())
    names = [figure.get("data-name") for figure in page.iter("figure")]
    assert sorted(path.stem for path in (tmp_path / "new").iterdir()) == sorted(names) != []
    assert all(
        len(set(bytes.fromhex(one))) == 1 for one in re.findall("#(\\w{6}) ", " ".join(page.xpath("//@fill")))
    )
    for name in names:
        pixels = pypdfium2.PdfDocument(tmp_path / f"new/{name}.pdf")[0].render().to_numpy()[..., :3]
        assert np.ptp(pixels, axis=2).max() <= 1 and pixels.min() < 100


def test_figures_are_saved_as_svg_and_png(tmp_path):
    result = stylome.pca(novels(12))
    svg, png = (stylome.save_figures(result, tmp_path, format)[0] for format in ("svg", "png"))
    width = int(etree.parse(svg).getroot().get("width"))
    assert int.from_bytes(png.read_bytes()[16:20]) == pytest.approx(width * 300 / 96, abs=2)
    with pytest.raises(stylome.StylomeError, match="pdf, svg, png"):
        stylome.save_figures(result, tmp_path, "jpg")
