import io
import sys
import textwrap
import unicodedata
from email.message import EmailMessage

import pytest
import saved_as
from saved_as import WRITERS
from writers import text_by

import stylome
from stylome import StylomeError

TEXT = "She said “don’t go” — twice.  Então a lição começou, and " + text_by("Ann")
PARAGRAPHS = TEXT.split("\n\n")
CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy, a šťastní sousedé ho poslouchali až do večera. " * 3
PORTUGUESE = "A lição começou cedo, e ninguém sabia porquê; só à tarde é que o avô explicou a situação. " * 3
FORMATTING = ("bold", "italic", "links", "lists", "headings")


def counts(corpus):
    return [corpus.column(name)[0] for name in FORMATTING]


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_text_and_author(read, suffix):
    corpus = read(
        f"Ann_story.{suffix}" if suffix == "txt" else f"story.{suffix}", WRITERS[suffix](PARAGRAPHS, "Ann")
    )
    # PDFium reports a run of spaces as one.
    assert corpus.texts == [TEXT.replace("  ", " ") if suffix == "pdf" else TEXT]
    assert (corpus.authors, corpus.column("language")) == (["Ann"], ["en"])


@pytest.mark.parametrize("suffix", sorted(WRITERS.keys() - {"zip"}))
def test_standard_input_is_told_by_its_content(monkeypatch, suffix):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(WRITERS[suffix](PARAGRAPHS, "Ann"))))
    corpus = stylome.read("-", input_format="md" if suffix == "md" else None)
    assert corpus.texts[0].split() == TEXT.split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_front_matter_with_any_line_ends(read, line_end):
    corpus = read("a.md", "---\nauthor: Ann\n---\n\nOne.\n\nTwo.".replace("\n", line_end))
    assert (corpus.authors, corpus.texts) == (["Ann"], ["One.\n\nTwo."])


def test_wrapping_line_ends_and_decomposed_accents_change_nothing(read):
    text = TEXT.replace("  ", " ")
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, 72)) for part in text.split("\n\n"))
    assert read("a.txt", unicodedata.normalize("NFD", wrapped)).texts == [text]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ο ήλιος ανατέλλει πάνω από τη θάλασσα κάθε πρωί.", "el"),
        ("Вчера мы долго гуляли по городу и говорили о книгах.", "ru"),
        ("आज सुबह हम सब बाज़ार गए और बहुत सारी सब्ज़ियाँ खरीदीं।", "hi"),
        ("วันนี้อากาศดีมากเราจึงออกไปเดินเล่นที่สวนสาธารณะ", "th"),
        ("今天天气很好，我们一起去公园散步，然后回家吃饭。", "zh"),
        ("Wetin dey happen for dis kontri, dem no sabi how e go be for di pipo.", "en"),
        (CZECH.strip(), "cs"),
        (PORTUGUESE.strip(), "pt"),
        ("😀😀 🎉", None),
        ("ok then", None),
    ],
)
def test_scripts_and_languages(read, text, language):
    corpus = read("a.txt", text)
    assert (corpus.texts, corpus.column("language")) == ([text], [language])


VERSE = [
    "The kettle mutters on the ring,",
    "The cat has claimed the only chair,",
    "And I have not done anything",
]
VERSE += ["But watch the steam climb up the stair", "And vanish where the swallows sing."]


def test_verse_keeps_its_lines(read):
    files = {
        "a.txt": "\n".join(VERSE),
        "a.md": "\n".join(VERSE),
        "a.html": "<p>" + "<br>\n".join(VERSE),
        "a.xml": f"<TEI><text><lg>{''.join(f'<l>{line}</l> ' for line in VERSE)}</lg></text></TEI>",
        "a.docx": saved_as.docx(VERSE, "Ann"),
        "a.pdf": saved_as.pdf_pages([[(72, 700 - 14 * at, line) for at, line in enumerate(VERSE)]]),
    }
    for name, content in files.items():
        assert read(name, content).texts == ["\n".join(VERSE)], name


def test_a_page_gives_its_article_alone(read):
    corpus = read(
        "page.html",
        f"""<html><head><title>Rain</title><meta name=author content="Ann Lee"><script>var x</script>
        <meta property="article:published_time" content="2024-03-25T09:30:00Z"></head>
        <body><nav><a href=/>Home</a></nav><div class="page has-sidebar"><h2>Rain</h2>
        <p class=byline>Posted by Ann</p><p>It <b>rained</b>.  I <em>stayed</em>
           in, <a href=/x>reading</a> .</p><blockquote>Not my words.</blockquote><ul><li>tea<li>toast</ul>
        <p>{PARAGRAPHS[1]}</p><div id=sidebar>Archive</div></div>
        <div id=comments><p>{TEXT}</p></div><footer>Copyright</footer>""",
    )
    assert corpus.texts == [f"Rain\n\nIt rained.  I stayed in, reading .\n\ntea\ntoast\n\n{PARAGRAPHS[1]}"]
    assert (corpus.authors, corpus.column("date")) == (["Ann Lee"], ["2024-03-25T09:30:00+00:00"])
    assert counts(corpus) == [1, 1, 1, 1, 1]


def test_markdown(read):
    corpus = read(
        "a.md",
        "---\ntitle: 'Rain'\ndate: 2024-03-25\n---\n# Rain\n\nIt **rained** on *my* [roof](http://x.org).\n\n"
        "> Not mine.\n\n```\ncode()\n```\n\n    An indented paragraph.\n\n- tea\n- toast\n",
    )
    assert corpus.texts == ["Rain\n\nIt rained on my roof.\n\nAn indented paragraph.\n\ntea\ntoast"]
    assert (corpus.column("title"), corpus.column("date")) == (["Rain"], ["2024-03-25"])
    assert counts(corpus) == [1, 1, 1, 1, 1]
    assert counts(read("a.txt", "It **rained**.")) == [None] * 5


def test_tei_on_one_line_keeps_the_writer_and_drops_the_editor(read):
    corpus = read(
        "CZ001_novel.xml",
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Rain</title>'
        "<author><forename>Ann</forename><surname>Lee</surname></author></titleStmt><sourceDesc>"
        "<date when='1813'/></sourceDesc></fileDesc></teiHeader><text><front><p>Preface</p></front>"
        "<body><p>I <choice><sic>recieved</sic>"
        " <corr>received</corr></choice> a let<lb break='no'/>ter<note>Lost.</note>"
        " to<lb/>read.</p><quote>Not mine.</quote><p>Then <hi>I</hi> left.</p></body></text></TEI>",
    )
    assert corpus.texts == ["I recieved a letter to read.\n\nThen I left."]
    assert (corpus.authors, corpus.column("title"), corpus.column("date")) == (
        ["Ann Lee"],
        ["Rain"],
        ["1813"],
    )


def test_other_xml_with_a_record_for_each_text(read):
    corpus = read(
        "a.xml", "<r><post author='Ann'>One.</post><post><author>Ben</author><t>Two.</t></post></r>"
    )
    assert (corpus.authors, corpus.texts) == (["Ann", "Ben"], ["One.", "Two."])


def test_word_accepts_tracked_changes_and_counts_formatting(read):
    from docx import Document
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = Document()
    document.add_heading("Rain")
    paragraph = document.add_paragraph("It ")
    paragraph.add_run("rai").bold = paragraph.add_run("ned").bold = True
    for change in (
        "<w:del {}><w:r><w:delText>less</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>!</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_paragraph("Not mine.", style="Quote")
    document.add_paragraph("Tea.", style="List Bullet")
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.save(out := io.BytesIO())
    corpus = read("a.docx", out.getvalue())
    assert (corpus.texts, corpus.authors) == (["Rain\n\nIt rained!\n\nTea.\n\nIn a cell."], [None])
    assert counts(corpus) == [1, 0, 0, 1, 1]


def test_rtf_code_pages_links_and_emoji(read):
    link = r'{\field{\*\fldinst{HYPERLINK "http://x.org"}}{\fldrslt here}}'
    corpus = read(
        "a.rtf", r"{\rtf1\ansi\ansicpg1250\pard k\'f9\'f2 {\b b}\line " + link + r" \u-10179?\u-8704?}"
    )
    assert corpus.texts == ["kůň b\nhere 😀"]


def test_pdf_hyphens_go_unless_they_belong_to_the_word(read):
    lines = [
        "The well-known doctor of the village walked over the old stone bridge remem-",
        "bering the winter when the river froze and everybody asked after the well-",
        "known horse that had carried the letters over the mountain to the far station",
        "every morning.",
    ]
    [text] = read(
        "a.pdf", saved_as.pdf_pages([[(72, 700 - 14 * n, line) for n, line in enumerate(lines)]])
    ).texts
    assert text == " ".join(lines).replace("m- b", "mb").replace("l- k", "l-k")


def test_a_scan_says_that_it_has_no_text(read):
    with pytest.raises(StylomeError, match=r"scan\.pdf: it has no text.*OCR"):
        read("scan.pdf", saved_as.pdf_pages([[]]))


def test_a_mailbox_has_a_document_for_each_message(read):
    box = (
        "From a@x.org Mon Mar 25 09:30:00 2024\nFrom: =?utf-8?q?Ji=C5=99=C3=AD?= <A@x.org>\nSubject: Hi\n"
        "Date: Mon, 25 Mar 2024 09:30:00 +0100\n\nFirst.\n\nFrom here it goes on.\n>From there too.\n\n"
        "From a@x.org Mon Mar 25 09:31:00 2024\nFrom: a@x.org\nContent-Type: text/html; charset=utf-8\n\n"
        "<div>On 25/03/24 09:30, Ben wrote:</div><blockquote>Not mine.</blockquote><p>My <b>answer</b>.</p>\n"
    )
    corpus = read("inbox_old.mbox", box)
    assert corpus.texts == ["First.\n\nFrom here it goes on.\nFrom there too.", "My answer."]
    assert corpus.authors == ["Jiří", "Jiří"]
    assert corpus.column("date") == ["2024-03-25T09:30:00+01:00", None]


def test_mail_with_attachments_and_loose_headers(read):
    message = EmailMessage()
    message.set_content("Příliš  mnoho.", charset="iso-8859-2", cte="base64")
    message.add_alternative("<p>Příliš <b>mnoho</b>.</p>", subtype="html")
    message.add_attachment("Somebody else's notes.")
    content = "From: Novák, Jan <Jan@x.org>\n".encode() + bytes(message).replace(b"base64", b"base64 ")
    corpus = read("a.eml", content)
    assert (corpus.texts, corpus.authors) == (["Příliš  mnoho."], ["Novák, Jan"])
    assert (corpus.column("address"), corpus.column("bold")) == (["jan@x.org"], [1])


def test_people_behind_one_list_address_stay_apart(read):
    message = "From l@x.org Mon Mar 25 09:30:00 2024\nFrom: {} <l@x.org>\n\nHello.\n\n"
    assert read("a.mbox", message.format("Ann") + message.format("Ben")).authors == ["Ann", "Ben"]


def test_a_short_post_in_a_wrapper_classed_by_its_author(read):
    page = f"<body><nav>{'Menu entry ' * 30}</nav><div class='post author-ann'><p>Short.</p></div>"
    assert read("a.html", page).texts == ["Short."]


def test_a_play_gives_its_speeches_alone(read):
    speech = "<sp><speaker>A</speaker><l>To be<stage>Exit</stage></l><l>or <note>so</note> not</l></sp>"
    body = f"<div1>{speech}<stage>Enter B.</stage></div1><div1>Caf&eacute; &amp; tea</div1><div1>End</div1>"
    corpus = read("a.xml", f'<!DOCTYPE TEI.2 SYSTEM "tei2.dtd"><TEI.2><text>{body}</text></TEI.2>')
    assert corpus.texts == ["To be\nor not\n\nCafé & tea\n\nEnd"]
    assert "stage directions, 3 words" in " ".join(notice.message for notice in corpus.notices)


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_mail_goes_on_after_a_picture(read, kind):
    parts = [
        f"Content-Type: text/{kind}\n\nLook at this:",
        "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nxx",
        f"Content-Type: text/{kind}\n\nIs it not lovely?",
        "Content-Type: text/plain\nContent-Disposition: attachment\n\nA file.",
    ]
    body = "".join(f"--b\n{part}\n" for part in parts)
    [text] = read("a.eml", f"From: Ann\nContent-Type: multipart/mixed; boundary=b\n\n{body}--b--").texts
    assert text.split() == "Look at this: Is it not lovely?".split()


def test_mail_from_an_old_windows_program(read):
    message = "From: João Gonçalves <j@example.org>\nContent-Type: text/plain; charset={}\n\nIt’s não."
    corpus = read("a.eml", message.format("iso-8859-1").encode("cp1252"))
    assert (corpus.authors, corpus.texts) == (["João Gonçalves"], ["It’s não."])
    assert read("a.eml", message.format("klingon")).texts == ["It’s não."]


def test_text_from_an_old_mac(read):
    text = "Não sei se você já está em casa, mas amanhã vou à reunião com o João e a direção."
    assert read("a.txt", text.encode("mac_roman")).texts == [text]


def test_words_in_a_text_box_are_counted_as_removed(read):
    box = "<pict><txbxContent><p><r><t>In a</t></r><r><t> box</t></r></p></txbxContent></pict>"
    parts = {
        "_rels/.rels": '<Relationships><R Type="x/officeDocument" Target="word/a.xml"/></Relationships>',
        "word/a.xml": f"<document><p><r><t>Mine.</t>{box}{box}</r></p></document>",
    }
    corpus = read("a.docx", saved_as.zipped(parts))
    assert corpus.texts == ["Mine."] and "text boxes, 3 words" in corpus.notices[0].message
