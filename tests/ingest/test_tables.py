import datetime
import io
import json

import pytest
import xlsxwriter

from stylome import StylomeError
from stylome.ingest.dates import iso_date


@pytest.mark.parametrize(
    "content",
    [
        'author,text\n007,"One, two."\nBen,Three.\n',
        "\ufeffAUTHOR;Text\r\n007;One, two.\r\n;\r\n\r\nBen ;Three.\r\n",
        'Posts, by author;\nExported today;\n\n Author ; Text \n007;One, two.\nBen;"Three."',
        "sep=;\nautor;texto\n007;One, two.\nBen;Three.",
        "text\tuser name\t\nOne, two.\t007\t\nThree.\tBen\t",
        'author,text\r007,"One, two."\rauthor,text\rBen,Three.\r',
    ],
)
def test_csv_as_people_save_it(read, content):
    corpus = read("posts_2024.csv", content)
    assert (corpus.authors, corpus.texts) == (["007", "Ben"], ["One, two.", "Three."])


def test_names_that_differ_in_unicode_form_are_one_author(read):
    assert set(read("a.csv", "author,text\nJose\u0301,One.\n José,Two.").authors) == {"José"}


def test_unclear_columns_are_asked_for(read):
    with pytest.raises(StylomeError, match=r"a\.csv.*--text-column: who, what"):
        read("a.csv", "who,what\nAnn,One.")
    with pytest.raises(StylomeError, match="'body' or 'comment'"):
        read("a.csv", "author,body,comment\nAnn,One.,Two.")
    corpus = read("a.csv", "who,What,text\nAnn,One.,x", text_column="what", author_column="WHO")
    assert (corpus.authors, corpus.texts, corpus.column("text_")) == (["Ann"], ["One."], ["x"])


def test_a_questioned_table_needs_no_author_column(read):
    assert read("a.csv", "text\nOne.", author_column="who", questioned=True).texts == ["One."]


def test_a_bad_row_is_named_and_the_rest_go_on(read):
    for name, content in {
        "a.csv": "author,text\nAnn,One.\nBen,Two, three.\nCat,Four.",
        "a.jsonl": '{"text": "One."}\n\n{"text": \n{"text": "Four."}',
    }.items():
        corpus = read(name, content)
        assert corpus.texts == ["One.", "Four."]
        assert f"{name}:3" in corpus.notices[0].message
        with pytest.raises(StylomeError, match=f"{name}:3"):
            read(name, content, questioned=True)


def test_an_open_quotation_mark_never_hands_one_author_the_next_rows(read):
    with pytest.raises(StylomeError, match="line 2"):
        read("a.csv", 'author,text\nAnn,"One\nBen,Two\nCat,Three')
    assert read("a.tsv", 'author\ttext\nAnn\t"One\nBen\t"Two" too').texts == ['"One', '"Two" too']


def test_a_workbook_with_a_title_notes_and_typed_cells(read):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.add_worksheet("About").write(0, 0, "Collected in spring")
        sheet = book.add_worksheet("Posts")
        sheet.write(0, 0, "All posts")
        sheet.write_row(2, 0, ["Author", "Text", "Date"])
        sheet.write_row(3, 0, ["007", "One."])
        sheet.write_datetime(3, 2, datetime.date(2024, 2, 1), book.add_format({"num_format": "dd/mm/yy"}))
        sheet.write_row(5, 0, [42, "Two."])
    corpus = read("a.xlsx", out.getvalue())
    assert (corpus.authors, corpus.column("date")) == (["007", "42"], ["2024-02-01", None])
    assert "'About'" in corpus.notices[0].message


def test_nested_json_and_the_users_own_columns(read):
    rows = [{"id": 7, "user": {"name": "Ann"}, "body": "<p>One <b>two</b>.</p>", "Age": 31, "lang": "pt-BR"}]
    corpus = read("a.json", json.dumps({"count": 1, "posts": rows}))
    assert (corpus.ids, corpus.authors, corpus.texts) == (["7"], ["Ann"], ["One two."])
    assert [corpus.column(name) for name in ("age", "language", "bold")] == [[31], ["pt"], [1]]


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2024-03-25", "2024-03-25"),
        ("2024-03-25 09:30", "2024-03-25T09:30:00"),
        ("2024/03/05", "2024-03-05"),
        ("1. 2. 2024", "2024-02-01"),
        ("25/03/2024 9:30", "2024-03-25T09:30:00"),
        ("03/25/2024", "2024-03-25"),
        ("25 March 2024", "2024-03-25"),
        ("25-Mar-24", "2024-03-25"),
        ("March 2024", "2024-03"),
        ("1813", "1813"),
        ("1711359000", "2024-03-25T09:30:00+00:00"),
        ("01/02/2024", None),
        ("soon", None),
    ],
)
def test_dates(written, iso):
    assert iso_date(written) == iso


def test_day_and_month_come_from_the_column_or_the_option_and_are_never_guessed(read):
    content = "text,date\nOne.,01/02/2024\n"
    assert read("a.csv", content + "Two.,25/02/2024").column("date") == ["2024-02-01", "2024-02-25"]
    assert read("a.csv", content, date_order="mdy").column("date") == ["2024-01-02"]
    corpus = read("a.csv", content)
    assert (corpus.column("date"), corpus.column("date_as_written")) == ([None], ["01/02/2024"])
    assert "--date-order" in corpus.notices[0].message


def test_a_table_or_array_under_another_suffix(read):
    assert read("a.txt", "Author\tText\r\nAnn\xa0Lee\tOne.\r\n".encode("utf-16")).authors == ["Ann Lee"]
    assert read("a.jsonl", '[\n{"text": "One."}\n]').texts == ["One."]
    assert read("a.txt", "Author, text, reader\nAn essay.").texts == ["Author, text, reader\nAn essay."]


def test_a_stray_cell_far_away_is_refused_quickly(read):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "One."])
        sheet.write("XFD1048576", "x")
    with pytest.raises(StylomeError, match="stray cells"):
        read("a.xlsx", out.getvalue())


@pytest.mark.parametrize("header", ["Author Name;Post Text", "Autor(a);Mensagem", "Uživatel;Příspěvek"])
def test_headers_as_people_write_them(read, header):
    corpus = read("a.csv", f"sep=;\r\n{header}\r\nNA;Yes, it is.\r\n")
    assert (corpus.authors, corpus.texts) == (["NA"], ["Yes, it is."])


def test_one_column_keeps_its_commas(read):
    assert read("a.csv", "Text\r\nYes, it is.\r\nNo.\r\n").texts == ["Yes, it is.", "No."]


def test_a_row_of_data_is_not_taken_for_the_header(read):
    table = "who,words,kind\nAnn,One.,reply\nBen,Two.,comment\nCat,Three.,reply\n"
    with pytest.raises(StylomeError, match="--text-column: who, words, kind"):
        read("a.csv", table)
    assert read("a.csv", table, text_column="words").texts == ["One.", "Two.", "Three."]


def test_a_table_of_empty_texts_is_named_with_a_remedy(read):
    with pytest.raises(StylomeError, match=r"(?s)1 in a\.csv: it is empty.*--text-column"):
        read("a.csv", "id,author,text\n1,Ann,\n")


def test_a_csv_that_ends_inside_a_cell_may_be_cut_short(read):
    corpus = read("a.csv", "author,text\n" + "Ann,One.\n" * 3000 + 'Ben,"Two, and')
    assert "row at line 3002. It may be cut short" in corpus.notices[-1].message
