import pytest
from writers import text_by

from stylome.ingest import duplicates, limits
from stylome.ingest.batches import corpus_of
from stylome.ingest.document import Document

OWN = "I will come on Monday.\n\nBring the keys."
HEADERS = "From: Ann <ann@example.org>\nContent-Type: text/plain; charset=utf-8\n\n"


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 25 Mar 2024 at 09:30, Ben <ben@example.org> wrote:\n> Will you come?\n>\n>> Older.",
        "On Mon, 25 Mar 2024 at 09:30, Benjamin Longname <\nben@example.org> wrote:\n\n> Will you come?",
        "Dne 25. 3. 2024 v 9:30 Jan Novák napsal(a):\n> Přijdeš?",
        "po 25. 3. 2024 v 9:30 odesílatel Jana <jana@example.org> napsal:\n\nPřijdeš?",
        "Em seg., 25 de mar. de 2024 às 09:30, João <j@example.org> escreveu:\n> Você vem?",
        "-----Original Message-----\nFrom: Ben\nWill you come?",
        "---------- Původní e-mail ----------\nOd: Jan\nPřijdeš?",
        "-------- Mensagem original --------\nVocê vem?",
        "________________\nDe: João <j@example.org>\nEnviado: 25 de março\nPara: Ana\n\nVocê vem?",
        "Od: Jan\nOdesláno: pondělí 25. března 2024 9:30\nKomu: Anna\n\nPřijdeš?",
        "-- \nAnn Lee\nA witty motto that she found somewhere and puts under all her mail.",
        "--\nAnn Lee\n+420 123 456 789",
        "______________\n> Od: Jan <j@example.org>\n> Komu: Anna\n> Datum: 25.03.2024 09:30\n>\nPřijdeš?",
        "João <j@example.org> escreveu no dia segunda, 25/03/2024\nà(s) 09:30:\n\n> Vens?",
        "Sent from my iPhone",
        "Odesláno z iPhonu",
        "Enviado do meu iPhone\n\n> Em 25 de mar., João escreveu:\n> Você vem?",
    ],
)
def test_replies_and_signatures_go(read, tail):
    assert read("a.eml", f"{HEADERS}{OWN}\n\n{tail}\n").texts == [OWN]


@pytest.mark.parametrize("farewell", ["Best regards,", "S pozdravem", "Atenciosamente,"])
def test_a_farewell_and_a_postscript_stay_and_the_name_goes(read, farewell):
    letter = f"{OWN}\n\n{farewell}\nIng. Ann de Lee\nHead of Keys\nann@example.org\n\nP.S. And the map."
    expected = [f"{OWN}\n\n{farewell}\n\nP.S. And the map."]
    assert read("a.eml", HEADERS + letter).texts == read("a.txt", letter).texts == expected


def test_a_name_beside_the_farewell_goes(read):
    assert read("a.txt", f"{OWN}\n\nS pozdravem Jana Nováková").texts == [f"{OWN}\n\nS pozdravem"]


def test_a_postscript_below_the_signature_stays(read):
    assert read("a.eml", f"{HEADERS}{OWN}\n\n-- \nAnn\n\nP.S. Soon.").texts == [f"{OWN}\n\nP.S. Soon."]


def test_an_answer_below_the_older_message_stays(read):
    older = "---------- Původní e-mail ----------\nOd: Jan\nDatum: 25. 3. 2024 9:30\n\n> Přijdeš?"
    for name, start in (("a.eml", HEADERS), ("a.txt", "")):
        assert read(name, f"{start}{older}\n\n{OWN}").texts == [OWN]


def test_arrows_quote_only_where_something_shows_it(read):
    assert read("a.txt", f"> When?\n>\n> And where?\n\n{OWN}").texts == [OWN]
    assert "kept as bullets" in read("a.txt", f"> When?\n\n{OWN}").notices[0].message


def test_answers_between_quotations_stay(read):
    body = "Ben wrote:\n> When?\n\nI will come on Monday.\n\n> And then?\nBring the keys."
    assert read("a.eml", HEADERS + body).texts == read("a.txt", body).texts == [OWN]


@pytest.mark.parametrize(
    "text",
    [
        "By the River\n\nWe sat there.",
        "By Monday, all of it was gone.\n\nWe sat there.",
        "On Monday at 9:30 she wrote:\n\nI am not coming, and that is that.",
        "That hurt.\n>.< really\n>_< so much\n>:(",
        "First part.\n\n--\n\nSecond part.",
        "He came in.\n\nThanks.\n\nJohn\n\nThat was all the note said, and we never heard more.",
        "I read it on Project Gutenberg.\nIt was long.",
        "Use <p> for paragraphs and end with </p>",
        "My plan:\n> buy milk\n> call Ben\n>> before noon\n\nThat is all.",
        "My plan:\n> buy milk\n>\n\nThat is all.",
        ">be me\n>go home\nso sad",
        "By Babylon\nWe sat and wept\nAnd there we slept",
        "By Saint George, I will not go\nWe sat and wept\nPor Deus, que dor",
        "What is it that I feel\nLove\nSweet Mary\nThe night is long",
        "I will come.\n\nLove,\nEve\n\nBring the keys.",
        "It works.\n\nThanks, Ben",
        "From: the top of the hill\nTo: the sea\nDate: never",
    ],
)
def test_the_writers_own_words_stay(read, text):
    assert read("Ann_a.txt", text).texts == [text]


@pytest.mark.parametrize(
    "byline", ["By Ann Lee", "by Ann Lee, 25 March 2024", "Autor: Jan Novák", "Por João da Silva"]
)
def test_bylines_go_from_known_and_questioned_texts_alike(read, byline):
    for questioned in (False, True):
        assert read("a.txt", f"Keys\n\n{byline}\n\n{OWN}", questioned=questioned).texts == [f"Keys\n\n{OWN}"]


def test_gutenberg_wrapper(read):
    corpus = read(
        "pg1.txt",
        "The Project Gutenberg eBook of Keys\r\nTitle: Keys\r\nAuthor: Ann Lee\r\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK KEYS ***\r\n\r\nProduced by Some Volunteers\r\n\r\n"
        f"{OWN}\r\n\r\nEnd of Project Gutenberg's Keys\r\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK ***\r\nLicence",
    )
    assert (corpus.texts, corpus.authors, corpus.column("title")) == ([OWN], ["Ann Lee"], ["Keys"])


@pytest.mark.parametrize(
    ("text", "narration"),
    [
        ('"Go home," she said. "Now." He went.', "she said. He went."),
        ("‘I don’t know,’ said the boys’ aunt.", "said the boys’ aunt."),
        ("„Pojď sem,“ řekla.", "řekla."),
        ("— Vem cá — disse ela. — Agora.\n\nEle foi.", "disse ela.\n\nEle foi."),
        ("It's a 12\" record and the dog's 7\" one.", "It's a 12\" record and the dog's 7\" one."),
    ],
)
def test_quoted_speech_goes_only_when_asked(read, text, narration):
    assert read("a.txt", text).texts == [text]
    assert read("a.txt", text, without_speech=True).texts == [narration]


def corpus_by(*pairs, **options):
    return corpus_of([Document(text, author, str(at)) for at, (author, text) in enumerate(pairs)], **options)


@pytest.mark.parametrize("batch", [1, 2, 100])
def test_duplicates(monkeypatch, batch):
    monkeypatch.setattr(limits, "BATCH_DOCUMENTS", batch)
    text = text_by("Ann")
    edited = "A new start. " + text.upper().replace("RIVER", "SEA", 2)
    half = text[: len(text) // 2] + text_by("Ann", 1, words=200)
    pairs = [("Ann", text), ("Ben", text), ("Ann", edited), ("Ann", half), ("Ben", text)]
    pairs += [("Ann", "Thanks, that works!")] * 2
    corpus = corpus_by(*pairs)
    assert corpus.ids == ["0", "1", "3", "5", "6"]
    assert [(n.kind, n.source) for n in corpus.notices] == [
        ("shared", "1"),
        ("duplicate", "2"),
        ("duplicate", "4"),
    ]
    assert len(corpus_by(*pairs, keep_duplicates=True)) == len(pairs)


def test_past_its_memory_the_search_forgets_and_drops_nothing_wrongly(monkeypatch):
    monkeypatch.setattr(duplicates, "_REMEMBERED", 8)
    monkeypatch.setattr(limits, "BATCH_DOCUMENTS", 3)
    texts = [text_by("Ann", seed % 7, words=60) for seed in range(21)]
    corpus = corpus_by(*[("Ann", text) for text in [*texts, texts[-1]]])
    assert set(corpus.texts) == set(texts)
    assert corpus.notices[-1].source == "21"


def test_groups_of_copies():
    one, two = text_by("Ann"), text_by("Ben")
    groups = duplicates.duplicate_groups([one, two, one + " Goodbye.", "Hi.", "Hi.", "Well. " + one, "Ho."])
    assert [groups.index(group) for group in groups] == [0, 1, 0, 3, 3, 0, 6]


def test_a_message_saved_as_text_loses_its_headers(read):
    assert read("a.txt", f"Message-ID: <1>\nFrom: ann@example.org\nTo: Ben\n\n{OWN}").texts == [OWN]


def test_one_forwarded_message_does_not_end_a_long_collection(read):
    later = text_by("Ann", words=5000)
    assert read("a.txt", f"{OWN}\n\n-----Original Message-----\n\n{later}").texts[0].endswith(later)
    assert (
        "over half"
        in read("a.txt", f"{OWN}\n\n-----Original Message-----\n\n{later[:900]}").notices[0].message
    )


def test_several_gutenberg_books_in_one_file(read):
    book = "Header\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n{}\n"
    book += "*** END OF THE PROJECT GUTENBERG EBOOK ***\n"
    assert read("a.txt", book.format("One.") + book.format("Two.")).texts == ["One.\n\nTwo."]
