"""What word processors, books and editions hold beside the writer's text; and the formats not read."""

import io
from datetime import date

import pytest
import saved_as
import xlwt
from saved_as import zipped

import stylome
from stylome import StylomeError


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            f"<p>{run('a ')}<r><AlternateContent><Choice><symEx char='1F6A3'/></Choice>"
            f"<Fallback><t>🚣</t></Fallback></AlternateContent></r>{run(' b')}</p>",
            "a 🚣 b",
        ),
        (
            f"<p><AlternateContent><Choice>{run('a')}</Choice><Fallback>{run('a')}</Fallback></AlternateContent></p>",
            "a",
        ),
        (f"<p>{run('a ')}<r><sym font='Wingdings' char='F04A'/></r>{run(' b')}</p>", "a ☺ b"),
        (f"<p><pPr><framePr dropCap='margin'/></pPr>{run('O')}</p><p>{run('ars.')}</p>", "Oars."),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('Two ')}</p><p>{run('oars.')}</p>", "Two oars."),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('The last.')}</p>", "The last."),
        ("<p>" + run("a", "<vanish val='off'/>") + run("b", "<vanish/>") + "</p>", "a"),
    ],
)
def test_docx(read, body, text):
    relations = '<Relationships><R Type="x/officeDocument" Target="word/a.xml"/></Relationships>'
    assert read("a.docx", zipped({"_rels/.rels": relations, "word/a.xml": f"<body>{body}</body>"})).texts == [
        text
    ]


@pytest.mark.parametrize(
    "body",
    [
        r"Two {\deleted\revauthdel1 {\b old}\'e9\u233?\par }oars.",
        r"Two \v secret \v0 oars.",
        r"Two \deleted old \plain oars.",
        r"{\stylesheet{\s1\v Hidden;}}\viewkind4 Two {\revised oars}.",
    ],
)
def test_rtf_loses_deletions_and_hidden_text(read, body):
    assert read("a.rtf", r"{\rtf1\ansi " + body + "}").texts == ["Two oars."]


def test_odt_loses_indentation_and_ruby_and_keeps_typed_spaces(read):
    ruby = "<ruby>\n <ruby-base>舟</ruby-base>\n <ruby-text>ふね</ruby-text>\n</ruby>"
    content = f"<text><p>\n  Two\n  <span> oars.</span> <s/>A {ruby}.\n </p></text>"
    assert read("a.odt", zipped({"content.xml": content})).texts == ["Two oars.  A 舟."]


def epub(metadata, chapter, **more):
    index = (
        f'<package xmlns:opf="x">{metadata}<item id="a" href="a" media-type="text/html"/><itemref idref="a"/>'
    )
    container = '<container><rootfile full-path="index"/></container>'
    return zipped({"META-INF/container.xml": container, "index": f"{index}</package>", "a": chapter} | more)


@pytest.mark.parametrize(
    "metadata",
    [
        '<creator opf:role="ill">Ben</creator><creator opf:role="aut">Ann</creator>',
        '<creator id="b">Ben</creator><meta refines="#b" property="role">trl</meta><creator>Ann</creator>',
    ],
)
def test_epub_names_the_author_and_drops_notes(read, metadata):
    chapter = (
        '<p>Oars<a epub:type="noteref" href="#n">1</a> and<span epub:type="pagebreak"/> rope'
        '<sup><a href="notes#b">2</a></sup>, 9 m<sup>2</sup>.</p><div epub:type="footnote">A note.</div>'
    )
    corpus = read("a.epub", epub(metadata, chapter))
    assert (corpus.authors, corpus.texts) == (["Ann"], ["Oars and rope, 9 m2."])


@pytest.mark.parametrize(
    ("source", "other"),
    [
        (
            "",
            "<standOff><event type='print' when='1720'/><event type='written' notBefore='1701'/></standOff>",
        ),
        ("<bibl type='originalSource'><date>1701</date></bibl>", ""),
        ("<bibl><date>1920</date></bibl><bibl type='firstEdition'><date>1701</date></bibl>", ""),
    ],
)
def test_tei_is_dated_by_its_writing(read, source, other):
    sources = f"<sourceDesc><bibl type='digitalSource'><date when='2019'/>{source}</bibl></sourceDesc>"
    tei = f"<TEI><teiHeader><fileDesc>{sources}</fileDesc></teiHeader>{other}<text>Oars.</text></TEI>"
    assert read("a.xml", tei).column("date") == ["1701"]


def test_conllu_keeps_its_spaces(read):
    words = [
        ("Two", r"SpacesAfter=\s\s"),
        ("oars", "SpaceAfter=No"),
        (".", r"A=b|SpacesAfter=\n\n"),
        ("Go", "_"),
    ]
    rows = (f"{at}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{misc}\n" for at, (form, misc) in enumerate(words, 1))
    assert read("a.conllu", "".join(rows)).texts == ["Two  oars.\n\nGo"]


def compound(stream):
    """Microsoft's container with one stream of this name."""
    workbook = saved_as.xls(["Oars."], "Ann")
    at, name = workbook.index("Workbook".encode("utf-16-le")), f"{stream}\0".encode("utf-16-le")
    return workbook[:at] + name.ljust(64, b"\0") + len(name).to_bytes(2, "little") + workbook[at + 66 :]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", compound("WordDocument"), "old Word file.*Save it as docx"),
        ("a", compound("WordDocument"), "old Word file"),
        ("a.docx", compound("EncryptedPackage"), "password"),
        ("a.xlsx", compound("EncryptedPackage"), "password"),
        ("a.odt", zipped({"content.xml": "x", "META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.epub", epub("", "x", **{"META-INF/encryption.xml": "<e><CipherReference URI='a'/></e>"}), "DRM"),
        ("a.pptx", zipped({"ppt/a": ""}), "presentation"),
        ("a.js", "function row() { return 2; }", "script"),
        ("a.txt", "-----BEGIN PGP MESSAGE-----\n\nhQEMA", "encrypted.*Decrypt"),
        ("a.xls", "<html><table><tr><td>Oars", "html under the suffix"),
        ("a.bin", bytes(range(256)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_named_with_its_remedy(folder, name, content, cause):
    path = folder({name: content})
    with pytest.raises(StylomeError, match=cause) as refusal:
        stylome.read(path / name)
    assert "--encoding" not in str(refusal.value)
    with pytest.raises(StylomeError, match=f"Cannot read .*{name}"):
        stylome.read(path)


def test_xls_numbers_and_dates_read_as_they_are_shown(read):
    sheet = (book := xlwt.Workbook()).add_sheet("posts")
    for column, (header, value) in enumerate(
        {"author": 7, "text": "Oars.", "date": date(2021, 5, 23)}.items()
    ):
        sheet.write(0, column, header)
        sheet.write(1, column, value, xlwt.easyxf(num_format_str="D/M/YY" if header == "date" else "0"))
    book.save(out := io.BytesIO())
    corpus = read("a.xls", out.getvalue())
    assert (corpus.authors, corpus.column("date")) == (["7"], ["2021-05-23"])


def test_an_office_file_under_the_wrong_suffix_is_read(read):
    for name, write in (
        ("a.doc", saved_as.rtf),
        ("b.doc", saved_as.docx),
        ("c.xls", saved_as.WRITERS["tsv"]),
    ):
        assert read(name, write(["Oars."], "Ann")).texts == ["Oars."]
