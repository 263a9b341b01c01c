import json
import random

import pytest

import stylome
from stylome import StylomeError
from stylome.ingest.decoding import AmbiguousEncoding, decoded

TEXTS = {
    "cs": "Příliš žluťoučký kůň úpěl ďábelské ódy, a šťastní sousedé ho poslouchali až do večera.",
    "pt": "A lição começou cedo, e ninguém sabia porquê; só à tarde é que o avô explicou a situação.",
    "en": "She said that she wouldn’t come before the evening, and so we all waited.",
    "ru": "Вчера мы долго гуляли по городу и говорили о книгах, которые читали в детстве.",
    "ja": "今日は天気がとても良かったので、友達と一緒に公園まで歩いて行きました。",
    "zh": "今天天气很好，我们一起去公园散步，然后回家吃饭，晚上还看了一部电影。",
}
LEGACY = [
    ("cs", "cp1250"),
    ("cs", "iso8859-2"),
    ("pt", "cp1252"),
    ("en", "cp1252"),
    ("ru", "cp1251"),
    ("ru", "koi8-r"),
    ("ja", "shift_jis"),
    ("zh", "gbk"),
]
UNICODE = [
    (language, name) for language in ("cs", "ru") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")
]
FILES = {
    "a.txt": "\n{}",
    "marked.txt": "\ufeff\n{}",
    "a.md": "\n{}",
    "a.html": "<html>\n<p>{}",
    "a.csv": 'author;text\r\nAnn;"{}"\r\n',
    "a.json": '[{{"author": "Ann",\n"text": "{}"}}]',
    "a.jsonl": '\n{{"author": "Ann", "text": "{}"}}',
    "chat.txt": "13/02/2024, 09:30 - Ann created group\n13/02/2024, 09:31 - Ann: {}",
    "result.json": '{{"name": "Us", "type": "personal_chat", "id": 1, "messages": [{{"id": 1,\n'
    '"type": "message", "date": "2024-02-13T09:30:00", "from": "Ann", "from_id": "user1", '
    '"text": "{}", "text_entities": []}}]}}',
}


def damaged(text):
    """As UTF-8, with cp1252's apostrophe for each `#`."""
    return text.encode().replace(b"#", b"\x92")


@pytest.mark.parametrize("times", [1, 300])
@pytest.mark.parametrize(("language", "encoding"), LEGACY + UNICODE)
def test_an_undeclared_encoding_is_read(read, language, encoding, times):
    text = " ".join([TEXTS[language]] * times)
    for name in ("a.txt", "a.csv"):
        assert read(name, FILES[name].format(text).encode(encoding)).texts == [text]


def test_a_given_encoding_wins_and_a_wrong_one_is_named(read):
    assert read("a.txt", "žluť".encode("cp852"), encoding="cp852").texts == ["žluť"]
    with pytest.raises(StylomeError, match=r"a\.txt.*not valid utf-8, at a byte 0xF8.*--encoding"):
        read("a.txt", TEXTS["cs"].encode("cp1250"), encoding="utf-8")
    with pytest.raises(StylomeError, match="no encoding 'klingon'"):
        read("a.txt", "text", encoding="klingon")


@pytest.mark.parametrize("name", FILES)
def test_a_bad_byte_in_undeclared_utf8_is_named_and_the_remedy_works(read, name):
    data = damaged(FILES[name].format(TEXTS["cs"] + " It#s so."))
    with pytest.raises(StylomeError, match=rf"{name}: it looks like UTF-8.*0x92 on line 2\. .*--encoding"):
        read(name, data)
    corpus = read(name, data, encoding="utf-8")
    assert corpus.texts == [TEXTS["cs"] + " It\ufffds so."]
    assert "could not be decoded" in corpus.notices[0].message


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.html", "<meta charset=UTF-8><p>{}"),
        ("a.xml", "<?xml version='1.0' encoding='utf-8'?><p>{}</p>"),
        ("a.eml", "From: ann@example.org\nContent-Type: text/plain; charset=utf-8\n\n{}"),
    ],
)
def test_a_bad_byte_in_declared_utf8_costs_one_character(read, name, form):
    assert read(name, damaged(form.format(TEXTS["cs"] + " It#s"))).texts == [TEXTS["cs"] + " It\ufffds"]


def test_a_byte_order_mark_is_not_taken_for_letters(read):
    with pytest.raises(StylomeError, match="looks like UTF-8"):
        read("a.csv", damaged("\ufeffauthor,text\nAnn,It#s late and she#s gone."))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_cut_last_character_costs_only_itself(read, encoding):
    assert read("a.txt", TEXTS["ja"].encode(encoding)[:-1]).texts == [TEXTS["ja"][:-1] + "\ufffd"]


@pytest.mark.parametrize("language", TEXTS)
def test_no_lost_or_stray_byte_garbles_the_rest(language):
    rng, data = random.Random(0), (TEXTS[language] * 5).encode()
    for _ in range(60):
        at = rng.randrange(len(data))
        stray = bytes([rng.randrange(0x80, 0x100)])
        for broken in (data[:at] + data[at + 1 :], data[:at] + stray + data[at:], data[at:], data[: at + 1]):
            sound = broken.decode(errors="ignore")
            if sound.isascii() or len(sound) < 3:  # Too little is left to tell.
                continue
            try:
                assert decoded(broken, None) == broken.decode(errors="replace")
            except AmbiguousEncoding:
                assert "\ufffd" in broken.decode(errors="replace")


def test_a_damaged_file_costs_no_other_and_a_damaged_name_is_told(folder, read):
    corpus = stylome.read(folder({"Ann_a.txt": damaged(TEXTS["pt"] + "# #"), "Ben_a.txt": TEXTS["pt"]}))
    assert corpus.authors == ["Ben"] and "0x92 on line 1, and 1 more" in corpus.notices[0].message
    row = damaged(json.dumps({"author": "O#Neil", "text": "One."}))
    assert "could not be decoded" in read("a.jsonl", row, encoding="utf-8").notices[0].message


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXTS["ru"] * 2, "cp866"),
        ("I don’t know where it might be, the cons", "cp1252"),
    ],
)
def test_a_rare_encoding_is_read_and_takes_nothing_from_a_common_one(read, text, encoding):
    assert read("a.txt", text.encode(encoding)).texts == [text]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "chat.txt"])
@pytest.mark.parametrize(
    ("language", "encoding", "stray"),
    [("ru", "cp1251", b"\x98"), ("zh", "gbk", b"\xd6"), ("ja", "euc_jp", b"\xa4")],
)
def test_a_bad_byte_in_a_legacy_encoding_is_refused_and_the_remedy_works(
    read, name, language, encoding, stray
):
    half = " ".join([TEXTS[language]] * 3)
    data = FILES[name].format(f"{half}# {half}").encode(encoding).replace(b"# ", stray + b" ")
    with pytest.raises(StylomeError, match=r"no common encoding fits.*--encoding"):
        read(name, data)
    assert read(name, data, encoding=encoding).texts[0].count(half) == 2


@pytest.mark.parametrize("form", ["<meta charset={}><p>{}", "<?xml version='1.0' encoding='{}'?><p>{}</p>"])
@pytest.mark.parametrize(
    ("language", "label"), [("ru", "windows-1251"), ("zh", "gb2312"), ("ja", "EUC-JP"), ("ja", "iso-2022-jp")]
)
def test_any_declared_charset_is_honoured_unless_the_page_is_now_utf8(read, form, language, label):
    name, text = "a.xml" if "xml" in form else "a.html", TEXTS[language]
    data = form.format(label, f"{text} ## {text}").encode(label).replace(b"##", b"\x98")
    corpus = read(name, data)
    assert corpus.texts == [f"{text} \ufffd {text}"] and "could not be decoded" in corpus.notices[0].message
    assert read(name, form.format(label, text)).texts == [text]


def test_a_declaration_in_a_comment_is_none(read):
    page = "<!-- <meta charset=koi8-r> --><meta charset=iso-8859-15><p>Un cœur à 5 €."
    assert read("a.html", page.encode("iso8859-15")).texts == ["Un cœur à 5 €."]
