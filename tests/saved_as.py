"""One text as each format holds it. Every writer takes paragraphs and an author, and returns bytes."""

import csv
import gzip
import io
import json
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape

import zstandard


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _written(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def txt(paragraphs, author):
    return "\n\n".join(paragraphs).encode()


def md(paragraphs, author):
    return f"---\nauthor: {author}\n---\n".encode() + txt(paragraphs, author)


def _tagged(paragraphs):
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)


def html(paragraphs, author):
    return f'<!doctype html><meta name="author" content="{author}"><body>{_tagged(paragraphs)}'.encode()


def xml(paragraphs, author):
    header = f"<teiHeader><fileDesc><titleStmt><author>{author}</author></titleStmt></fileDesc></teiHeader>"
    text = f"<text><body>{_tagged(paragraphs)}</body></text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>'.encode()


def epub(paragraphs, author):
    chapters = {f"book/{at}.xhtml": f"<html>{_tagged([text])}</html>" for at, text in enumerate(paragraphs)}
    numbers = range(len(paragraphs))
    items = "".join(
        f'<item id="{at}" href="{at}.xhtml" media-type="application/xhtml+xml"/>' for at in numbers
    )
    spine = "".join(f'<itemref idref="{at}"/>' for at in numbers)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/index.opf"/></container>',
            "book/index.opf": f"<package><creator>{author}</creator>{items}{spine}</package>",
            **dict(reversed(chapters.items())),
        }
    )


def docx(paragraphs, author):
    from docx import Document

    document = Document()
    document.core_properties.author = author
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return _written(document.save)


def odt(paragraphs, author):
    from odfdo import Document, Paragraph

    document = Document("text")
    document.body.clear()
    document.meta.initial_creator = author
    for paragraph in paragraphs:
        document.body.append(Paragraph(paragraph))
    return _written(document.save)


def rtf(paragraphs, author):
    body = "\\par\n".join("".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text) for text in paragraphs)
    return ("{\\rtf1\\ansi\\ansicpg1252{\\info{\\author " + author + "}}\\pard " + body + "}").encode()


def pdf_pages(pages, author=""):
    """Pages of (x, y, line) in Helvetica."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    objects.append(f"<</Author({author})>>")
    for at, lines in enumerate(pages):
        drawn = "\n".join(
            f"BT /F 11 Tf {x} {y} Td <{line.encode('cp1252').hex()}> Tj ET" for x, y, line in lines
        )
        page = f"/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents {5 + 2 * at} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream"]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode()


def pdf(paragraphs, author):
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 70), ""]]
    pages = [
        [(72, 800, "A Running Head")]
        + [(72, 760 - 14 * row, line) for row, line in enumerate(lines[at : at + 15]) if line]
        + [(290, 40, str(at // 15 + 1))]
        for at in range(0, len(lines), 15)
    ]
    return pdf_pages(pages, author)


def eml(paragraphs, author):
    message = EmailMessage()
    message["From"], message["Date"] = f"{author} <someone@example.org>", "Mon, 25 Mar 2024 09:30:00 +0100"
    message.set_content("\n\n".join(paragraphs))
    return bytes(message)


def mbox(paragraphs, author):
    return b"From someone@example.org Mon Mar 25 09:30:00 2024\n" + eml(paragraphs, author)


def mhtml(paragraphs, author):
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.set_content(html(paragraphs, author).decode(), subtype="html", cte="quoted-printable")
    message.add_related("<p>A frame with an advertisement.</p>", subtype="html")
    message.set_boundary("part")
    return bytes(message)


def msg(paragraphs, author):
    from msgforge import Message

    return Message(text_body="\r\n\r\n".join(paragraphs), sender=("someone@example.org", author)).as_bytes()


def xls(paragraphs, author):
    from xlwt import Workbook

    sheet = (book := Workbook()).add_sheet("posts")
    for column, (header, value) in enumerate(_row(paragraphs, author).items()):
        sheet.write(0, column, header)
        sheet.write(1, column, value)
    return _written(book.save)


def ods_rows(rows):
    """A spreadsheet of rows given as XML."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="posts">{rows}</table:table></office:spreadsheet>'
    content = (
        f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def ods(paragraphs, author):
    def cell(text):
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    rows = zip(*_row(paragraphs, author).items(), strict=True)
    return ods_rows("".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows))


def _row(paragraphs, author):
    return {"author": author, "text": "\n\n".join(paragraphs)}


def _separated(delimiter):
    def write(paragraphs, author):
        out = io.StringIO()
        csv.writer(out, delimiter=delimiter).writerows(zip(*_row(paragraphs, author).items(), strict=True))
        return out.getvalue().encode()

    return write


def _frame(paragraphs, author):
    import polars as pl

    return pl.DataFrame([_row(paragraphs, author)])


WRITERS = {
    **{write.__name__: write for write in (txt, md, html, xml, epub, docx, odt, rtf, pdf, eml, mbox)},
    **{write.__name__: write for write in (mhtml, msg, xls, ods)},
    "csv": _separated(","),
    "tsv": _separated("\t"),
    "json": lambda *text: json.dumps([_row(*text)]).encode(),
    "jsonl": lambda *text: json.dumps(_row(*text)).encode(),
    "jsonl.gz": lambda *text: gzip.compress(json.dumps(_row(*text)).encode(), mtime=0),
    "jsonl.zst": lambda *text: zstandard.compress(json.dumps(_row(*text)).encode()),
    "xlsx": lambda *text: _written(_frame(*text).write_excel),
    "parquet": lambda *text: _written(_frame(*text).write_parquet),
    "zip": lambda paragraphs, author: zipped({f"{author}_x.txt": txt(paragraphs, author)}),
}
